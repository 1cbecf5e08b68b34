using System.Collections.Generic;
using System.Linq;

namespace Tickbox.Tests
{
    internal static class ReconnectingTests
    {
        public static void ResumesAfterACut(Rig rig) => ResumeAfterACut(rig, "", new ClientOptions());

        public static void PatienceCanBeEndless(Rig rig) =>
            ResumeAfterACut(rig, "", new ClientOptions { ReconnectMs = double.PositiveInfinity });

        public static void ResumesAfterACutOverTls(Rig rig)
        {
            string flags = rig.Tls();
            ResumeAfterACut(rig, flags, new ClientOptions { ValidateCertificate = rig.Pinned() });
        }

        public static void ResumesOnAServerThatHasRecovered(Rig rig)
        {
            string arguments = $"{rig.Duel("world")} --record {rig.Folder}/records --record-sync 0 --grace 60";
            Server server = rig.Serve(arguments);
            Client ann = rig.Join(server.Address, new ClientOptions { Predict = true });
            Rig.Press(ann, "fire");
            rig.Until(() => ann.Entity?.Vars["shots"].AsInt() == 1);
            server.Kill();
            rig.Until(() => ann.Status == ClientStatus.Reconnecting);
            Rig.Press(ann, "fire");

            rig.Serve(arguments, server.Port);
            rig.Until(() => ann.Status == ClientStatus.Connected && ann.Entity?.Vars["shots"].AsInt() == 2);
            Check.True(ann.Welcome.Resumed && ann.Prediction == PredictionLevel.World, "she is back, and predicts");
        }

        public static void JoinsAnewOnAServerThatHasForgotten(Rig rig)
        {
            Server server = rig.Serve(Rig.Yard + Rig.Lockstep);
            Client ann = rig.Join(server.Address);
            ann.SetInput("move", 1, 0);
            rig.Advance(30, ann);
            Welcome first = ann.Welcome;
            server.Kill();
            rig.Serve(Rig.Yard + Rig.Lockstep, server.Port);
            rig.Until(() => ann.Welcome != first);
            Check.True(!ann.Welcome.Resumed && ann.State.Tick == 0, "it is a new match");

            ann.SetInput("move", 1, 0); // no change to the game, but news to this server
            rig.Advance(30, ann);
            Check.True(ann.Entity.Value.X > 1, "she moves");
        }

        public static void GivesUpAfterReconnectMs(Rig rig)
        {
            Server server = rig.Serve(Rig.Yard);
            Client ann = rig.Join(server.Address, new ClientOptions { ReconnectMs = 200 });
            var statuses = new List<ClientStatus>();
            ann.StatusChanged += statuses.Add;
            server.Kill();
            rig.Until(() => ann.CloseReason != null);
            Check.Items("Reconnecting Closed", statuses);
            Check.Equal("unreachable", ann.CloseReason.Code);
        }

        public static void AnotherClientCanTakeTheSeat(Rig rig)
        {
            string address = rig.Serve(Rig.Yard).Address;
            Client first = rig.Join(address);
            Client second = rig.Join(address, new ClientOptions { Resume = first.Welcome.Resume });
            rig.Until(() => first.CloseReason != null);
            Check.Equal("replaced", first.CloseReason.Code);
            Check.Equal(first.Welcome.Player, second.Welcome.Player);
            second.SetInput("move", 1, 0);
            rig.Until(() => second.Entity?.X > 1);
        }

        private static void ResumeAfterACut(Rig rig, string flags, ClientOptions options)
        {
            Proxy proxy = rig.Own(new Proxy(rig.Serve(Rig.Yard + Rig.Lockstep + " --grace 60" + flags)));
            Client ann = rig.Join(proxy.Address, options);
            var statuses = new List<ClientStatus>();
            ann.StatusChanged += statuses.Add;
            List<GameEvent> echoes = Rig.Events(ann, "custom");
            ann.SetInput("move", 1, 0);
            rig.Advance(30, ann);
            float before = ann.Entity.Value.X;

            proxy.Cut();
            rig.Until(() => ann.Status == ClientStatus.Reconnecting);
            Rig.Press(ann, "fire");
            ann.Message("echo", "queued");
            rig.Advance(60, ann);

            Check.Items("Reconnecting Connected", statuses);
            Check.True(ann.Welcome.Resumed && ann.Welcome.Player == 1, "she has her seat");
            Check.True(ann.Entity.Value.X > before + 2, "she still holds the move");
            Check.Equal(1, ann.State.Player(1)["score"].AsInt());
            Check.Equal("queued", echoes.Single()["data"].AsString());
        }
    }
}
