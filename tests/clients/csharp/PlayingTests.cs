using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;

namespace Tickbox.Tests
{
    internal static class PlayingTests
    {
        public static void EveryFormOfSnapshotShowsWhatTheSimulationHas(Rig rig)
        {
            string address = rig.Serve(Rig.Yard + Rig.Lockstep + " --seed 5").Address;
            foreach (SnapshotForm form in new[] { SnapshotForm.Full, SnapshotForm.Delta, SnapshotForm.Motion })
            {
                Client ann =
                    rig.Join(address, new ClientOptions { Name = "ann", Room = form.ToString(), Snapshots = form });
                Simulation twin = rig.Own(Simulation.Load(Rig.Yard, seed: 5));
                ann.SetInput("move", 0.5f, 0);
                var move = new Dictionary<string, object> { { "move", new[] { 0.5, 0 } } };
                twin.Step(Command.Join(1, "ann"), Command.Input(1, move, seen: 0));
                for (int tick = 11; tick < 200; tick += 10)
                {
                    rig.Advance(tick, ann);
                    twin.Run(10);
                    CheckSame(twin, ann.State, form == SnapshotForm.Motion ? 0.02 : 0);
                    CheckSame(twin, ann.Frame(), 0.02);
                }
            }
        }

        public static void ReadsBodiesSceneryAndVersions(Rig rig)
        {
            Client ann = rig.Join(rig.Serve(Rig.Yard + Rig.Lockstep).Address);
            rig.Advance(2, ann);
            Entity hero = ann.Entity.Value;
            Check.True(
                hero.Prefab == "hero" && hero.Owner == 1 && hero.HasTag("hero") && !hero.HasTag("he"), "it is hers");
            Check.Equal("character", hero.Description["body"].AsString());
            Check.Equal(hero.Id, ann.Frame().Own.Value.Key);
            Check.Items("chain box", ann.State.Scenery.Select(ShapeOf));
            Check.Equal("day", ann.State.Match["state"].AsString());
            Entity fountain = ann.State.Bodies.Find("fountain").Value.Entity;
            Check.True(fountain.IsStatic && !hero.IsStatic && ann.State.Bodies.Find("well") == null, "flags and names");
            uint scenery = ann.State.SceneryVersion, match = ann.State.MatchVersion, players = ann.State.PlayersVersion;

            rig.Advance(20, ann); // a ball has come, so the scenery's texts have other places
            Check.Items("chain box", ann.State.Scenery.Select(ShapeOf));
            Check.True(scenery == ann.State.SceneryVersion && match == ann.State.MatchVersion, "those are the same");
            Check.Equal(hero.StatusVersion, ann.Entity.Value.StatusVersion);
            Check.True(fountain.StatusVersion != ann.State.Bodies.Find(fountain.Id).Value.Entity.StatusVersion, "vars");

            Rig.Press(ann, "fire");
            rig.Advance(50, ann);
            Check.Items("chain circle", ann.State.Scenery.Select(ShapeOf));
            Check.True(scenery != ann.State.SceneryVersion && match != ann.State.MatchVersion, "night has come");
            Check.True(players != ann.State.PlayersVersion && ann.State.Player(1)["score"].AsInt() == 1, "she scored");
        }

        public static void ShowsChangedTilesAtEveryLevel(Rig rig)
        {
            foreach (string level in new[] { "controller", "own", "world" })
            {
                Client ann =
                    rig.Join(rig.Serve(rig.Duel(level) + Rig.Lockstep).Address, new ClientOptions { Predict = true });
                uint version = ann.Frame().TilesVersion;
                Check.Equal(0, ann.Frame().Tiles.Count);
                ann.Message("dig", 2);
                rig.Advance(3, ann);
                Check.True(ann.Frame().TilesVersion != version, "the version has changed");
                Check.Equal("Floor", ann.State.Tiles[0]["layer"].AsString());
                Check.Equal("[[2,0,1,0]]", ann.Frame().Tiles[0]["cells"].ToString());
            }
        }

        public static void WhatWasLentThrowsAfterwardsAndACloneLasts(Rig rig)
        {
            Client ann = rig.Join(rig.Serve(Rig.Yard + Rig.Lockstep).Address);
            GameEvent lent = default(GameEvent);
            ann.Cue += cue => lent = cue;
            rig.Advance(2, ann);
            Entity fountain = ann.State.Bodies.Find("fountain").Value.Entity;
            JsonValue vars = fountain.Vars, kept = vars.Clone();
            Entity drawn = ann.Frame().Own.Value.Entity;

            rig.Advance(40, ann);
            Check.Holds("Update", Check.Throws<InvalidOperationException>(() => vars["balls"].AsInt()).Message);
            Check.Throws<InvalidOperationException>(() => fountain.HasTag("wet"));
            Check.Throws<InvalidOperationException>(() => lent.Clone());
            Check.True(kept["balls"].AsInt(-1) == 0 && fountain.X == -5 && drawn.Prefab == "hero", "copies last");
            ann.Frame();
            Check.Holds("Frame", Check.Throws<InvalidOperationException>(() => drawn.HasTag("hero")).Message);
        }

        public static void OnlyChangesAreSentAndNoPressIsLost(Rig rig)
        {
            Client ann = rig.Join(rig.Serve(Rig.Yard + Rig.Lockstep).Address);
            var acks = new List<Ack>();
            ann.Acked += acks.Add;
            for (int frame = 0; frame < 100; frame++)
            {
                ann.SetInput("move", 1, 0);
                ann.SetInput("fire", false);
                ann.Frame();
            }
            rig.Advance(1, ann);
            Check.Equal(1, acks.Count);

            for (int tick = 2; tick <= 4; tick++)
            {
                Rig.Press(ann, "fire");
                rig.Advance(tick, ann);
            }
            Check.Equal(3, ann.State.Player(1)["score"].AsInt());

            ann.SetInput("fire", true);
            long seq = ann.SendInputs(tick: 9);
            rig.Advance(12, ann);
            Check.True(
                acks.Last().Seq == seq && acks.Last().Tick == 9 && acks.Last().Margin == 4, "it was applied in 9");
        }

        public static void SeenReachesTheRules(Rig rig)
        {
            Client ann = rig.Join(rig.Serve("tests/clients/range.json" + Rig.Lockstep).Address);
            List<GameEvent> seen = Rig.Events(ann, "custom");
            rig.Advance(30, ann);
            ann.SetInput("fire", true);
            ann.SendInputs(seen: 21);
            rig.Advance(31, ann);
            Check.Equal(21, seen.Single()["data"].AsInt());
        }

        public static void AMistypedInputThrowsAndChangesNothing(Rig rig)
        {
            Client ann = rig.Join(rig.Serve(Rig.Yard).Address);
            Check.Holds("move", Check.Throws<ArgumentException>(() => ann.SetInput("mvoe", 1, 0)).Message);
            Check.Holds("button", Check.Throws<ArgumentException>(() => ann.SetInput("fire", 1)).Message);
            Check.Throws<ArgumentException>(() => ann.SetInput("move", float.NaN, 0));
            Check.Refused("bad_input", () => ann.SendInputs(tick: -1));
            Check.Refused("not_lockstep", () => ann.Advance(5));
            ann.SetInput("move", 1e-7f, -1);
            rig.Until(() => ann.Entity?.Y < -1); // with no Frame, Update sends it
        }

        public static void EachAdvanceIsAnsweredWithItsOwnState(Rig rig)
        {
            string address = rig.Serve(Rig.Yard + Rig.Lockstep).Address;
            Client ann = rig.Join(address), bob = rig.Join(address);
            var ticks = new List<long>();
            ann.Advanced += state => ticks.Add(state.Tick);
            foreach (long to in new[] { 7, 8, 20 }) ann.Advance(to);
            rig.Advance(20, bob);
            rig.Until(() => ticks.Count == 3);
            Check.Items("7 8 20", ticks);
            Check.Equal(ann.State.Hash, bob.State.Hash);
        }

        public static void AMessagesTextStaysText(Rig rig)
        {
            const string Text = "\"},\n{\\ \t\u0001\u001f é 🎲";
            Client ann = rig.Join(rig.Serve(Rig.Yard + Rig.Lockstep).Address, new ClientOptions { Name = Text });
            List<GameEvent> echoes = Rig.Events(ann, "custom");
            ann.Message("echo", new Dictionary<string, object> { { Text, new object[] { Text, 1.5, -3, true } } });
            rig.Advance(1, ann);
            JsonValue list = echoes.Single()["data"][Text];
            Check.True(
                list[0].Is(Text) && list[1].AsDouble() == 1.5 && list[2].AsInt() == -3 && list[3].AsBool(), "echo");
            Check.Equal(Text, ann.State.Player(1)["name"].AsString());
        }

        public static void ItCarriesOnAfterAnError(Rig rig)
        {
            string game = rig.Duel("controller");
            Client ann = rig.Join(rig.Serve(game + " --watch").Address);
            var errors = new List<string>();
            ann.Error += error => errors.Add(error.Code);
            File.WriteAllText(game, "{");
            rig.Until(() => errors.Count > 0);
            Check.Equal("reload_failed", errors[0]);
            ann.SetInput("turn", -0.5f);
            ann.Message("turn?");
            List<GameEvent> answers = Rig.Events(ann, "custom");
            rig.Until(() => answers.Count > 0);
            Check.Equal(-0.5, answers[0]["data"].AsDouble());
        }

        public static void AKickOrAnEndCloses(Rig rig)
        {
            string address = rig.Serve(Rig.Yard).Address;
            Client ann = rig.Join(address, new ClientOptions { Name = "ann" }), bob = rig.Join(address);
            var closes = new List<string>();
            bob.Closed += reason => closes.Add($"{reason.Code}:{reason.Message}");
            bob.Message("kick");
            rig.Until(() => bob.Status == ClientStatus.Closed);
            Check.Items("kicked:rude", closes);
            Check.Refused("kicked", () => bob.SetInput("fire", true));

            List<GameEvent> ends = Rig.Events(ann, "end");
            ann.Message("finish");
            rig.Until(() => ann.Status == ClientStatus.Closed);
            Check.Equal("finished", ann.CloseReason.Code);
            Check.Equal("ann", ends.Single()["result"]["winner"].AsString());
            Check.Equal(ends.Single().Tick, ann.State.Tick);
        }

        public static void SubscribeChangesTheEvents(Rig rig)
        {
            Client ann = rig.Join(
                rig.Serve(Rig.Yard + Rig.Lockstep).Address, new ClientOptions { Events = new[] { "score" } });
            var types = new List<string>();
            ann.EventConfirmed += happened => types.Add(happened.Type);
            Rig.Press(ann, "fire");
            rig.Advance(20, ann);
            ann.Subscribe(new[] { "spawn" });
            rig.Advance(35, ann);
            Check.Items("score spawn", types);
            Check.True(ann.Welcome.Resumed, "she has resumed");
        }

        public static void AListenerThatThrowsLosesNoOtherNotice(Rig rig)
        {
            Client ann = rig.Join(
                rig.Serve(Rig.Yard + Rig.Lockstep).Address, new ClientOptions { Events = new[] { "custom" } });
            var heard = new List<int>();
            ann.Cue += cue =>
            {
                heard.Add(cue["data"].AsInt());
                if (heard.Count == 1) ann.Update();
            };
            for (int i = 1; i <= 3; i++) ann.Message("echo", i);
            ann.Advance(1);
            Check.Holds("listener", Check.Throws<InvalidOperationException>(() => rig.Until(() => false)).Message);
            rig.Until(() => heard.Count == 3);
            Check.Items("1 2 3", heard);
        }

        public static void AListenerThatAlwaysThrowsHoldsNothingUp(Rig rig)
        {
            Client ann = rig.Join(
                rig.Serve(Rig.Yard + Rig.Lockstep).Address, new ClientOptions { Events = new[] { "custom" } });
            int cues = 0;
            ann.EventConfirmed += happened => { throw new FormatException(happened["data"].ToString()); };
            ann.Cue += cue => cues++;
            for (int i = 1; i <= 5; i++) ann.Message("echo", i);
            ann.Advance(1);
            Thread.Sleep(300); // so that one Update gets several
            Check.Equal("1", Check.Throws<FormatException>(() => rig.Until(() => false)).Message);
            Check.True(cues > 0, "the event's cue is still given");

            while (cues < 5)
            {
                Check.True(ann.State.Tick == 0, "no event is left over once its state has come");
                Check.Throws<FormatException>(() => rig.Until(() => false));
            }
        }

        public static void MoreThanTheInboxHoldsArrivesWhole(Rig rig)
        {
            Client ann = rig.Join(rig.Serve(Rig.Yard + Rig.Lockstep).Address);
            string text = new string('x', 50000);
            int echoes = 0;
            ann.Cue += cue => echoes += cue["data"].Is(text) ? 1 : 0;
            for (int tick = 1; tick <= 16; tick++)
            {
                ann.Message("echo", text);
                ann.Advance(tick);
            }
            Thread.Sleep(500); // a long frame, in which it fills
            rig.Until(() => ann.State.Tick == 16);
            Check.Equal(16, echoes);
        }

        private static string ShapeOf(Body body) =>
            new[] { "chain", "box", "circle" }.Single(shape => body.Entity.Description["colliders"][0][shape].HasValue);

        private static void CheckSame(Simulation twin, View view, double tolerance)
        {
            Check.Equal(twin.Tick, view.Tick);
            Check.Equal(twin.Hash, view.Hash);
            JsonValue[] records =
                twin.Snapshot()["entities"].Where(record => view.Scenery.Find(record["id"].AsId()) == null).ToArray();
            Check.Items(
                string.Join(" ", records.Select(record => record["id"])), view.Bodies.Select(body => body.Entity.Id));
            foreach (JsonValue record in records)
            {
                Body body = view.Bodies.Find(record["id"].AsId()).Value;
                Check.Equal(record["prefab"].AsString(), body.Entity.Prefab);
                Check.Equal(record["vars"].ToString(), body.Entity.Vars.ToString());
                float[] shown = { body.X, body.Y, body.Entity.X, body.Entity.Y };
                for (int i = 0; i < shown.Length; i++)
                {
                    Check.True(
                        Math.Abs(record["position"][i % 2].AsFloat() - shown[i]) <= tolerance,
                        $"{record} has {shown[i]}");
                }
                if (tolerance > 0) continue;
                Check.Equal(record["angle"].AsFloat(), body.Angle);
                Check.Equal(record["angle"].AsFloat(), body.Entity.Angle);
                Check.Equal(record["velocity"][0].AsFloat(), body.Entity.VelocityX);
                Check.Equal(record["velocity"][1].AsFloat(), body.Entity.VelocityY);
                Check.Equal(record["angular_velocity"].AsFloat(), body.Entity.AngularVelocity);
            }
        }
    }
}
