#include "tests/server/core/core_test.h"

namespace tickbox {
namespace {

using testing::ContainsRegex;

/// A wall parts the first and third seats from the second. Its entity is 1, and the heroes' 2,
/// 3, 4.
constexpr std::string_view kWalled = R"j({
  "tickbox": 1, "tick_rate": 10, "snapshot_rate": 5, "inputs": {"move": "vector"},
  "layers": [{"name": "default"}, {"name": "wall"}],
  "players": {"prefab": "hero", "spawn_points": [[0, 0], [10, 0], [0, 3]], "sight_blockers": ["wall"]},
  "prefabs": {"hero": {"body": "character", "colliders": [{"circle": 0.5}],
                       "controller": {"type": "top_down", "speed": 10}},
              "shot": {"body": "dynamic", "velocity": [-20, 0], "colliders": [{"circle": 0.1, "restitution": 1}],
                       "machine": {"rules": [{"on": "collision_begin", "do": "self:despawn()"}]}},
              "gun": {"body": "kinematic", "position": [10, 0], "colliders": [{"circle": 0.1, "sensor": true}],
                      "machine": {"rules": [{"if": "not self.parent", "do": "self:despawn()"}]}},
              "ghost": {"body": "kinematic", "colliders": [{"circle": 0.1, "sensor": true}],
                        "machine": {"initial": "a", "states": {
                          "a": {"rules": [{"after": 0.1, "to": "haunting"}]}, "haunting": {}}}}},
  "entities": [{"position": [5, 0], "colliders": [{"box": [1, 40], "layer": "wall"}]}]})j";

class Fog : public CoreTest {
 protected:
  Fog() {
    setup.record = true;
    setup.settings.checkpoint_ticks = 5;
    offer(kWalled);
  }

  void play(const std::string& lua) {
    run_lua("local p, e = world.player, world.find; " + lua);
    server().wait(400ms);
    EXPECT_THAT(server().log(), Not(HasSubstr("script error")));
  }
  static std::string all_sent(const VirtualConnection& connection) {
    std::string text;
    for (const auto& line : connection.lines()) text += line.text + '\n';
    return text;
  }
  std::string news(VirtualConnection& connection) {
    std::string text;
    for (const std::string& line : hear(connection)) text += line + '\n';
    return text;
  }
  std::string keyframe_on_resuming(const VirtualConnection& connection) {
    return join(resuming(connection)).lines().at(1).text;
  }
};

TEST_F(Fog, NothingOfAHiddenEntityIsSentInAnyForm) {
  join();
  join();
  for (const std::string form : {"full", "delta", "motion"}) {
    VirtualConnection& late = join(R"(,"snapshots":")" + form + '"');
    play("p(" + welcomed(late, "player") + ").entity.position = vec(-9, 0)");
    hear(late);
    play("world.spawn('ghost', {position = vec(10, 0), lifetime = 0.2})");
    play("world.spawn('ghost', {position = vec(10, 0)}):despawn()");
    play("e('player2').vars.hp = tick");
    EXPECT_THAT(news(late), Not(ContainsRegex("ghost|haunting|collision|player2|\"entity\":3|hp")));
    play("e('player2').position = vec(-9, 9)");
    EXPECT_THAT(news(late), ContainsRegex("\"entity\":3.*player2.*colliders"));
    play("e('player2').position = vec(10, 0)");
  }
}

TEST_F(Fog, ATeamIsInTheRosterAndSharesWhatItSees) {
  VirtualConnection& ann = join(R"(,"snapshots":"delta")");
  VirtualConnection& bob = join(R"(,"snapshots":"delta")");
  VirtualConnection& cat = join(R"(,"snapshots":"delta")");
  play("world.spawn('ghost', {position = vec(20, 0)})");
  EXPECT_THAT(all_sent(ann), Not(HasSubstr("ghost")));
  play(
      "p(1).team = 'red'; p(2).team = 'red'; world.spawn(nil, {name = 'hand', owner = p(2), "
      "visible_to = 'owner'})");
  EXPECT_THAT(news(ann), ContainsRegex(R"("team":"red","entity":3.*ghost)"));
  EXPECT_THAT(news(bob), HasSubstr(R"("visible_to":"owner")"));
  play("p(2).team = 'blue'");
  EXPECT_THAT(news(ann), HasSubstr(R"("removed":[3,5])"));
  EXPECT_THAT(all_sent(ann), Not(HasSubstr("hand")));
  EXPECT_THAT(all_sent(cat), Not(ContainsRegex("ghost|hand|player2")));
}

TEST_F(Fog, TheTickThatHidesAnEntityTellsNothingOfIt) {
  VirtualConnection& ann = join();
  play(
      "world.spawn('ghost', {name = 'a', position = vec(1, 1)}); world.spawn(nil, {tags = "
      "{'rock'}})");
  hear(ann);
  play(
      "for _, it in ipairs({e('a'), world.tagged('rock')[1]}) do it.visible_to = 'owner'; "
      "it:despawn() end");
  EXPECT_THAT(news(ann), Not(HasSubstr("despawn")));
}

TEST_F(Fog, ABulletThatEndsInsideAWallIsSeenToGo) {
  VirtualConnection& ann = join();
  VirtualConnection& bob = join();
  play("world.spawn('ghost', {position = vec(2.9, 1), velocity = vec(10, 0), lifetime = 0.1})");
  EXPECT_THAT(news(ann), HasSubstr("despawn"));
  EXPECT_THAT(news(bob), Not(HasSubstr("ghost")));
}

TEST_F(Fog, AShotThatBouncesOffTheFarSideOfAWallIsNotSeen) {
  VirtualConnection& ann = join();
  VirtualConnection& bob = join();
  for (int shot = 0; shot < 10; ++shot) {
    play("world.spawn('shot', {position = vec(9 + " + std::to_string(shot) + " / 5, 3)})");
  }
  // This one has no past at all.
  play("world.spawn('shot', {position = vec(6, 3), velocity = vec(120, 0)}):despawn()");
  EXPECT_THAT(news(ann), Not(ContainsRegex("\"shot|collision")));
  EXPECT_THAT(news(bob), ContainsRegex("collision_begin.*despawn"));
}

TEST_F(Fog, WhatAHiddenEntityCarriesDespawnsUnseen) {
  VirtualConnection& ann = join();
  join();
  VirtualConnection& cat = join();
  play("p(3).entity.position = vec(20, 3)");
  const std::string arm = "world.spawn('gun', {name = 'gun'}):attach(p(2).entity, vec(-9, 9))";
  for (const std::string end : {"; e('gun'):despawn()", ""}) {
    // Once with a snapshot in the tick of the death, and once in the next.
    for (int round = 0; round < 2; ++round) {
      play(arm);
      play("p(2).entity:despawn()" + end);
      play("p(2):spawn()");
      server().wait(100ms);
    }
  }
  EXPECT_THAT(all_sent(ann), Not(HasSubstr("gun")));

  play("world.spawn('gun', {name = 'gun'}):attach(p(2).entity, vec(0, 9))");
  hear(cat);
  play("p(2).entity:despawn()");
  EXPECT_THAT(news(cat), ContainsRegex("despawn[^\n]*gun"));
}

TEST_F(Fog, ARadiusThatAJoinRuleSetsAlreadyLimitsTheKeyframe) {
  offer(R"j({"tickbox": 1, "prefabs": {"hero": {"body": "kinematic"}},
    "players": {"prefab": "hero", "spawn_points": [[0, 0], [50, 0], [1, 0]]},
    "match": {"machine": {"rules": [{"on": "join", "do": "player.view = 5"}]}}})j");
  join();
  play("");
  VirtualConnection& far = join();
  VirtualConnection& near = join();
  play("");
  EXPECT_THAT(all_sent(far), testing::AllOf(HasSubstr(R"("name":"player2")"),
                                            Not(HasSubstr(R"("name":"player1")"))));
  EXPECT_THAT(news(near), HasSubstr(R"("name":"player1")"));
}

TEST_F(Fog, AParentIsNamedOnlyWhileItIsSeen) {
  VirtualConnection& ann = join(R"(,"snapshots":"motion")");
  join();
  play("world.spawn('ghost', {name = 'bug', owner = p(1)}):attach(e('player2'), vec(1, 0))");
  EXPECT_THAT(news(ann), testing::AllOf(HasSubstr("bug"), Not(HasSubstr("parent"))));
  play("p(1).team = 'red'; p(2).team = 'red'");
  EXPECT_THAT(news(ann), HasSubstr(R"("parent":3)"));
  play("p(2).team = nil");
  EXPECT_THAT(news(ann), testing::AllOf(HasSubstr("bug"), Not(HasSubstr("parent"))));
}

TEST_F(Fog, APredictingClientIsNotToldWhatHiddenThingItStandsOn) {
  offer(
      R"j({"tickbox": 1, "gravity": [0, -10], "players": {"prefab": "hero", "spawn_points": [[0, 1]]},
    "prefabs": {"hero": {"body": "character", "colliders": [{"box": [1, 1]}], "controller": {"type": "platformer"}}},
    "entities": [{"name": "glass", "colliders": [{"box": [9, 1]}]}]})j");
  VirtualConnection& ann = join(R"(,"predict":true)");
  play("");
  EXPECT_THAT(hear(ann).back(), HasSubstr(R"("ground":1)"));
  play("e('glass').visible_to = 'owner'");
  EXPECT_THAT(hear(ann).back(), HasSubstr(R"("ground":0)"));
}

TEST_F(Fog, ADeadPlayerKeepsItsViewpointThroughResumesAndCrashes) {
  VirtualConnection& ann = join();
  join();
  join();
  play("p(1).entity.position = vec(20, 0); p(1).entity:despawn()");
  for (int round = 0; round < 3; ++round) {
    EXPECT_THAT(keyframe_on_resuming(ann),
                testing::AllOf(HasSubstr("player2"), Not(HasSubstr("player3"))));
    server().crash();
    server().wait(600ms);
  }
}

TEST_F(Fog, SpectatorsAreKeptOutByEveryWayOfHiding) {
  offer(kDuel);
  for (const std::string members :
       {R"("layers": [{"name": "wall"}], "players": {"sight_blockers": ["wall"]})",
        R"("prefabs": {"spy": {"visible_to": "team"}})",
        R"("entities": [{"visible_to": "owner", "scope": "b"}],
           "match": {"machine": {"initial": "a", "states": {"a": {}, "b": {}}}})"}) {
    const std::string start =
        R"({"tickbox": 1, "name": "g)" + std::to_string(setup.games.size()) + "\",";
    setup.games.push_back(std::make_shared<const LoadedGame>(
        load_game_text(std::string(start).append(members).append("}"))));
  }
  for (const std::string name : {"g1", "g2", "g3"}) {
    std::string join = R"(,"spectate":true,"room":")" + name;
    join.append(R"(","game":")").append(name).append("\"");
    EXPECT_THAT(outline(try_join(join)), ElementsAre("error no_spectators"));
  }

  VirtualConnection& watcher = join(R"(,"spectate":true)");
  play("world.spawn(nil, {name = 'spy', visible_to = 'team'}):despawn()");
  EXPECT_THAT(outline(watcher), ElementsAre("error no_spectators"));
}

class SeatedBots : public CoreTest {
 protected:
  SeatedBots() {
    setup.record = true;
    std::string game(kDuel);
    offer(game.insert(game.find(R"("max")"), R"("bots": {"count": 2},)"));
  }

  std::string room(std::string_view key) {
    return member_of(admin("GET", "/rooms/main").json, key);
  }
};

TEST_F(SeatedBots, GiveWayToPeopleAndComeBack) {
  VirtualConnection& ann = join();
  server().wait(200ms);
  EXPECT_THAT(hear(ann).back(), HasSubstr(R"("bot":true)"));
  EXPECT_EQ(room("players") + room("bots") + room("seats_for_people"), "112");
  VirtualConnection& bob = join();
  EXPECT_THAT(outline(try_join()), ElementsAre("error room_full"));
  server().wait(200ms);
  EXPECT_EQ(welcomed(bob, "player"), "2");
  EXPECT_THAT(hear(bob).back(), Not(HasSubstr(R"("bot":true)")));

  ask(bob, R"({"type":"leave"})");
  server().wait(200ms);
  server().crash();
  EXPECT_EQ(welcomed(join(resuming(ann)), "player"), "1");
  EXPECT_EQ(room("bots"), "1");
  EXPECT_EQ(welcomed(join(), "player"), "3");
}

TEST_F(SeatedBots, ThatDoNotYieldFillARoomUntilTheyAreKicked) {
  VirtualConnection& ann = join();
  server().wait(100ms);
  run_lua("world.players()[2]:kick(''); world.add_bot{name = 'boss', team = 'red'}");
  server().wait(200ms);
  EXPECT_THAT(outline(try_join()), ElementsAre("error room_full"));
  run_lua("world.players()[2]:kick('')");
  server().wait(200ms);
  EXPECT_EQ(welcomed(join(), "player"), "2");
  EXPECT_FALSE(ann.closed());
}

TEST_F(SeatedBots, KeepNoRoomAliveAndAreInItsResult) {
  setup.settings.room_idle = 1s;
  VirtualConnection& ann = join();
  server().wait(100ms);
  run_lua("world.players()[2].team = 'red'");
  server().wait(200ms);
  ask(ann, R"({"type":"leave"})");
  server().wait(2s);
  EXPECT_EQ(room("reason"), R"("idle")");
  EXPECT_THAT(room("standings"), ContainsRegex(R"("bot":true[^}]*"team":"red")"));
}

TEST_F(SeatedBots, HoldUpNoLockstep) {
  setup.settings.clock = ClockKind::kLockstep;
  EXPECT_THAT(ask(join(), R"({"type":"advance","to":5})"), Contains("advanced 5"));
}

using SeenTicks = CoreTest;

TEST_F(SeenTicks, AreRecordedOnlyIfTheGameRewindsAndOutlastAResume) {
  setup.record = true;
  std::string game(kDuel);
  game.replace(game.find("duel"), 5, R"(past", "rewind": 1)");
  setup.games.insert(setup.games.begin(), std::make_shared<const LoadedGame>(load_game_text(game)));
  VirtualConnection& ann = join();
  VirtualConnection& bob = join(R"(,"room":"other","game":"duel")");
  server().wait(500ms);
  for (auto* each : {&ann, &bob}) ask(*each, R"({"type":"input","seen":2,"input":{"fire":true}})");
  server().wait(200ms);
  EXPECT_THAT(server().files().at(0).bytes, HasSubstr(R"("seen":2)"));
  EXPECT_THAT(server().files().at(1).bytes, Not(HasSubstr(R"("seen")")));

  server().crash();
  VirtualConnection& again = join(resuming(ann));
  ask(again, R"({"type":"input","input":{"fire":true}})");
  run_lua("world.emit('delay', tick - world.player(1).seen)");
  server().wait(200ms);
  EXPECT_THAT(hear(again), Contains(HasSubstr(R"("name":"delay","data":4)")));
}

}  // namespace
}  // namespace tickbox
