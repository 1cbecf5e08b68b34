using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Tickbox.Tests
{
    internal static class SimulationTests
    {
        private const string Coins = "examples/coins/coins.json";

        public static void StepsWithEveryCommand(Rig rig)
        {
            Simulation match = rig.Own(Simulation.Load(Rig.Yard));
            var fire = new Dictionary<string, bool> { { "fire", true } };
            Check.Holds(
                "join", Types(match.Step(Command.Join(1, "ann", new Dictionary<string, int> { { "rank", 3 } }))));
            Check.Equal(3, match.Snapshot()["players"][0]["vars"]["rank"].AsInt());
            Check.Equal("score", Types(match.Step(Command.Input(1, fire))));
            Check.Equal("disconnect reconnect", Types(match.Step(Command.Disconnect(1), Command.Reconnect(1))));
            Check.Equal("custom", Types(match.Step(Command.Do("world.emit('hi')"))));
            Check.Equal("error", Types(match.Step(Command.Leave(2))));
            Check.Equal("", Types(match.Step()));
            GameEvent end = match.Step(Command.Message(1, "finish")).Single();
            Check.Equal("ann", end["result"]["winner"].AsString());
            Check.True(match.Ended && match.Tick == 7 && Types(match.Events()) == "end", "it has ended");
        }

        public static void GoesBackByMarksAndSavedStates(Rig rig)
        {
            Simulation match = rig.Own(Simulation.Load(Rig.Yard, seed: ulong.MaxValue));
            match.Run(30);
            Mark mark = rig.Own(match.Mark());
            byte[] saved = match.Save();
            match.Run(60);
            ulong hash = match.Hash;
            match.Rewind(mark);
            Check.Equal(30, match.Tick);
            match.Run(60);
            Check.Equal(hash, match.Hash);
            Check.Equal(mark, match.Mark(mark));

            Simulation other = rig.Own(Simulation.Load(Rig.Yard, seed: 2));
            other.Run(90);
            Check.True(other.Hash != hash, "the seed matters");
            other.Restore(saved);
            other.Run(60);
            Check.Equal(hash, other.Hash);
            Check.Refused("bad_argument", () => other.Rewind(mark));
        }

        public static void PosesAreTheSnapshots(Rig rig)
        {
            Simulation match = rig.Own(Simulation.Load(Rig.Yard));
            List<EntityPose> poses = match.Poses();
            match.Run(50);
            Check.Equal(poses, match.Poses(poses));
            Check.Items(
                string.Join(" ", match.Snapshot()["entities"].Select(record =>
                    $"{record["id"]}:{record["position"][0].AsFloat()}:"
                    + $"{record["position"][1].AsFloat()}:{record["angle"].AsFloat()}")),
                poses.Select(pose => $"{pose.Id}:{pose.X}:{pose.Y}:{pose.Angle}"));
        }

        public static void LoadsFromMemory(Rig rig)
        {
            var files = new Dictionary<string, byte[]>
            {
                { "é/coins.lua", File.ReadAllBytes("examples/coins/coins.lua") },
                { "é/coins.json", File.ReadAllBytes(Coins) },
            };
            Check.Equal(
                rig.Own(Simulation.Load(Coins, 4)).Hash, rig.Own(Simulation.Load("é/coins.json", files, 4)).Hash);
            Check.Throws<ArgumentException>(() => Simulation.Load("coins.json", files));
            files.Remove("é/coins.lua");
            Check.Holds(
                "coins.lua", Check.Throws<TickboxException>(() => Simulation.Load("é/coins.json", files)).Message);
        }

        public static void BadInputChangesNothing(Rig rig)
        {
            Check.Holds("nöwhere.json", Check.Throws<TickboxException>(() => Simulation.Load("nöwhere.json")).Message);
            Check.Throws<ArgumentException>(() => Simulation.Load(Coins + "\0.txt"));
            Simulation match = rig.Own(Simulation.Load(Coins));
            ulong hash = match.Hash;
            Check.Refused("bad_input", () => match.Step(Command.Join(1), new Command("{\"type\":")));
            Check.Refused("bad_input", () => match.Restore(new byte[] { 1, 2, 3 }));
            Check.Throws<ArgumentOutOfRangeException>(() => match.Run(-1));
            Check.Equal(hash, match.Hash);
        }

        public static void WhatIsDisposedOfThrows()
        {
            Simulation match = Simulation.Load(Coins);
            Mark early = match.Mark(), late = match.Mark();
            JsonValue snapshot = match.Snapshot();
            early.Dispose();
            Check.Throws<ObjectDisposedException>(() => match.Rewind(early));
            match.Dispose();
            late.Dispose();
            Check.Throws<ObjectDisposedException>(() => match.Run(1));
            Check.Equal("snapshot", snapshot["type"].AsString());
        }

        private static string Types(IEnumerable<GameEvent> events) =>
            string.Join(" ", events.Select(each => each.Type));
    }
}
