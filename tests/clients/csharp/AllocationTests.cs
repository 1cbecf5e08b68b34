using System;
using System.IO;
using System.Threading;

namespace Tickbox.Tests
{
    internal static class AllocationTests
    {
        private const int WarmUpTicks = 180;
        private const int MeasuredTicks = 120;

        public static void NoneWithSnapshotsOverTcp(Rig rig) => Measure(rig, "controller", tls: false);

        public static void NoneWithOwnOverTcp(Rig rig) => Measure(rig, "own", tls: false);

        public static void NoneWithWorldOverTls(Rig rig) => Measure(rig, "world", tls: true);

        public static void TheCounterSeesASingleObject()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Check.True(GC.GetAllocatedBytesForCurrentThread() > before, "it counts");
        }

        // In the yard, entities and scenery come and go, and vars, scores and states change.
        private static void Measure(Rig rig, string level, bool tls)
        {
            string path = Path.Combine(rig.Folder, "yard.json");
            File.WriteAllText(
                path,
                File.ReadAllText(Rig.Yard).Replace("\"tickbox\": 1,", $"\"tickbox\": 1, \"prediction\": \"{level}\","));
            Server server = rig.Serve(path + (tls ? rig.Tls() : ""));
            var options = new ClientOptions { Predict = true, ValidateCertificate = tls ? rig.Pinned() : null };
            var game = new Game(rig.Join(server.Address, options));

            game.Play(WarmUpTicks);
            int cues = game.Cues, acks = game.Acks;
            long before = GC.GetAllocatedBytesForCurrentThread();
            game.Play(MeasuredTicks);
            Check.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
            Check.True(game.Cues > cues && game.Acks > acks && game.Sum != 0, "the game went on");
            Check.Equal(level, game.Client.Prediction.ToString().ToLowerInvariant());
        }

        /// <summary>Reads all that it can in every frame, and listens to everything.</summary>
        private sealed class Game
        {
            public readonly Client Client;
            public int Cues, Acks;
            public double Sum;
            private int frames;

            public Game(Client client)
            {
                Client = client;
                client.Cue += cue => Cues += cue.Type.Length > 0 ? 1 : 0;
                client.EventConfirmed += happened => Sum += happened.Tick + happened["speed"].AsFloat();
                client.EventPredicted += foreseen => Sum += foreseen.Predicted;
                client.EventCancelled += cancelled => Sum += cancelled.Predicted;
                client.Acked += ack => Acks++;
                client.Corrected += correction => Sum += correction.Distance;
                client.StateChanged += Read;
            }

            // It counts frames as well as ticks, so that a slow machine still does all of this.
            public void Play(int ticks)
            {
                long end = Client.State.Tick + ticks;
                for (int last = frames + ticks; Client.State.Tick < end || frames < last; frames++)
                {
                    Client.Update();
                    Client.SetInput("move", (float)Math.Sin(frames * 0.1), 0);
                    Client.SetInput("fire", frames % 20 < 10);
                    Read(Client.Frame());
                    Sum += Client.RoundTripMs + (Client.Entity?.X ?? 0);
                    Thread.Sleep(10);
                }
            }

            private void Read(View view)
            {
                foreach (Body body in view.Bodies) Read(body);
                foreach (Body body in view.Scenery) Read(body);
                Sum += view.Match["state"].AsString().Length + view.Tiles.Count + (view.Own?.X ?? 0);
                Sum += view.Player(Client.Welcome.Player)["score"].AsInt();
            }

            private void Read(Body body)
            {
                Entity entity = body.Entity;
                Sum += body.Key + body.X + body.Y + body.Angle;
                Sum += (entity.Prefab?.Length ?? 0) + (entity.HasTag("hero") ? 1 : 0);
                foreach (var member in entity.Vars.Members) Sum += member.Key.Length + member.Value.AsDouble();
            }
        }
    }
}
