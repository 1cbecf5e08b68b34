using System.Collections.Generic;
using System.Linq;

namespace Tickbox.Tests
{
    // These hold up what the client sends. So whatever it shows of an input, it has predicted.
    internal static class PredictionTests
    {
        public static void ControllerForeseesAMove(Rig rig) =>
            ForeseeAMove(rig, "controller", PredictionLevel.Controller);

        public static void OwnForeseesAMove(Rig rig) => ForeseeAMove(rig, "own", PredictionLevel.Own);

        public static void WorldForeseesAMove(Rig rig) => ForeseeAMove(rig, "world", PredictionLevel.World);

        public static void OwnForeseesAShotAndTellsItOnce(Rig rig) => ForeseeAShot(rig, "own");

        public static void WorldForeseesAShotAndTellsItOnce(Rig rig) => ForeseeAShot(rig, "world");

        public static void OwnTakesBackWhatAnotherPlayerPrevents(Rig rig) => TakeBack(rig, "own");

        public static void WorldTakesBackWhatAnotherPlayerPrevents(Rig rig) => TakeBack(rig, "world");

        public static void ControllerOnlyCuesAShotWhenItIsConfirmed(Rig rig)
        {
            Proxy proxy;
            Client ann = Join(rig, "world", out proxy, controllerOnly: true);
            var bangs = new Bangs(ann);
            Rig.Press(ann, "fire");
            rig.Until(() => bangs.Confirmed.Count > 0);
            Check.Equal(PredictionLevel.Controller, ann.Prediction);
            Check.Items("0", bangs.Cues);
            Check.Items("", bangs.Predicted);
        }

        private static Client Join(Rig rig, string level, out Proxy proxy, bool controllerOnly = false)
        {
            proxy = rig.Own(new Proxy(rig.Serve(rig.Duel(level))));
            Client ann =
                rig.Start(proxy.Address, new ClientOptions { Predict = true, ControllerOnly = controllerOnly });
            var levels = new List<PredictionLevel>();
            ann.PredictionChanged += levels.Add;
            ann.Error += error => { throw error; };
            rig.Until(() => ann.Welcome != null && ann.Entity != null && ann.Frame().Own?.IsPredicted == true);
            Check.Equal(ann.Prediction, levels.Single());
            return ann;
        }

        private static void ForeseeAMove(Rig rig, string level, PredictionLevel expected)
        {
            Proxy proxy;
            Client ann = Join(rig, level, out proxy);
            Check.Equal(expected, ann.Prediction);
            proxy.Hold();
            ann.SetInput("move", 1, 0);
            rig.Until(() => ann.Frame().Own.Value.X > 0);
            Check.Equal(0, ann.Entity.Value.X);
            proxy.Release();
            rig.Until(() => ann.Entity.Value.X > 1);
        }

        private static void ForeseeAShot(Rig rig, string level)
        {
            Proxy proxy;
            Client ann = Join(rig, level, out proxy);
            var bangs = new Bangs(ann);
            // A stall of the machine can make the client cancel a shot, so it fires until three were foreseen.
            for (int shots = 1; bangs.Confirmed.Count(number => number != 0) < 3; shots++)
            {
                Check.True(shots < 20, "most shots are confirmed as they were predicted");
                int cancelled = bangs.Cancelled.Count;
                proxy.Hold();
                Rig.Press(ann, "fire");
                uint[] keys = null;
                rig.Until(() => (keys = BulletKeys(ann)).Length == shots);
                Check.Equal(shots - 1, ann.Entity.Value.Vars["shots"].AsInt());
                proxy.Release();

                rig.Until(() => bangs.Confirmed.Count >= shots && ann.Entity.Value.Vars["shots"].AsInt() == shots);
                long settled = ann.State.Tick + 20;
                rig.Until(() => ann.State.Tick > settled);
                Check.Equal(shots, bangs.Confirmed.Count);
                Check.Equal(shots, bangs.Cues.Count - bangs.Cancelled.Count);
                if (bangs.Cancelled.Count == cancelled) Check.Items(string.Join(" ", keys), BulletKeys(ann));
            }
            IEnumerable<uint> answered = bangs.Confirmed.Concat(bangs.Cancelled).Where(number => number != 0);
            Check.Items(string.Join(" ", bangs.Predicted), answered.OrderBy(number => number));
        }

        private static void TakeBack(Rig rig, string level)
        {
            Proxy proxy;
            Client ann = Join(rig, level, out proxy);
            var bangs = new Bangs(ann);
            Client bob = rig.Join(proxy.Server.Address);
            float corrected = 0;
            ann.Corrected += correction => corrected += correction.Distance;
            // No correction is measured across a long frame, so a stall of the machine takes another round.
            for (int round = 1; corrected == 0; round++)
            {
                Check.True(round < 20, "the dash is corrected");
                bob.Message("arm", true);
                rig.Until(() => IsArmed(ann) && ann.Frame().Own.Value.X < 0.01);
                int cancelled = bangs.Cancelled.Count;
                proxy.Hold();
                Rig.Press(ann, "fire");
                Rig.Press(ann, "dash");
                long last = ann.SendInputs(), acked = 0;
                ann.Acked += ack => acked = ack.Seq;
                rig.Until(() => ann.Frame().Own.Value.X > 0.6 && bangs.Predicted.Count > cancelled);
                bob.Message("arm", false);
                rig.Until(() => BulletKeys(ann).Length == 0 && !IsArmed(ann));
                proxy.Release();

                rig.Until(() => BulletKeys(ann).Length == 0 && acked == last
                    && bangs.Cancelled.Count == bangs.Predicted.Count);
                Check.Items(string.Join(" ", bangs.Predicted), bangs.Cancelled);
                Check.Items("", bangs.Confirmed);
                Check.Equal(0, ann.Entity.Value.X);
            }
        }

        private static bool IsArmed(Client client) => client.Entity.Value.Vars["armed"].AsBool();

        private static uint[] BulletKeys(Client client) =>
            client.Frame().Bodies.Where(body => body.Entity.Prefab == "bullet").Select(body => body.Key).ToArray();

        /// <summary>The `Predicted` of each bang that each listener has heard.</summary>
        private sealed class Bangs
        {
            public readonly List<uint> Predicted = new List<uint>();
            public readonly List<uint> Confirmed = new List<uint>();
            public readonly List<uint> Cancelled = new List<uint>();
            public readonly List<uint> Cues = new List<uint>();

            public Bangs(Client client)
            {
                client.EventPredicted += heard => Add(Predicted, heard);
                client.EventConfirmed += heard => Add(Confirmed, heard);
                client.EventCancelled += heard => Add(Cancelled, heard);
                client.Cue += heard => Add(Cues, heard);
            }

            private static void Add(List<uint> numbers, GameEvent heard)
            {
                if (heard.Name == "bang") numbers.Add(heard.Predicted);
            }
        }
    }
}
