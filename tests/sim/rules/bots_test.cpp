#include "tests/sim/play.h"

namespace tickbox {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string arena(const std::string& players, const std::string& brain = "") {
  return R"x("inputs": {"fire": "button", "jump": "button", "move": "axis"}, "gravity": [0, -10],
    "players": {"prefab": "hero", "spawn_points": [[0, 0.5], [3, 0.5], [6, 0.5]], )x" +
         players + R"x(},
    "entities": [{"name": "floor", "position": [0, -0.5], "colliders": [{"box": [60, 1]}]}],
    "prefabs": {"hero": {"body": "character", "colliders": [{"box": [1, 1]}],
      "controller": {"type": "platformer", "speed": 6, "jump_speed": 5},
      "machine": {"rules": [{"on": "press", "input": "fire", "do": "world.emit('+' .. player.name)"},
                            {"on": "release", "input": "fire", "do": "world.emit('-' .. player.name)"}]}}},
    "machines": {"brain": {)x" +
         brain + "}}";
}

const char* const kAddAda = "world.add_bot{name = 'ada', machine = 'brain'}";
const char* const kRoster =
    "local all = {} for _, p in ipairs(world.players()) do "
    "all[p.seat] = (p.bot and p.name or p.id) .. (p.team or '') end return all";

TEST(Bots, APressFiresItsRuleInTheSameTick) {
  Play play(
      arena(R"("max": 2)",
            R"("rules": [{"every": 0.05, "do": "player.input.fire = not player.input.fire"}])"));
  EXPECT_THAT(play.run(kAddAda).until(10).said(), ElementsAre("4 +ada", "7 -ada", "10 +ada"));
}

TEST(Bots, APressLateInATickCountsInTheNextEvenAfterARestore) {
  Play play(arena(R"("max": 2)", R"x("rules": [{"on": "collision_begin",
    "do": "player.input = {fire = true, jump = true}; self.input.jump = false"}])x"));
  play.run(kAddAda);
  ASSERT_THAT(play.said(), testing::IsEmpty());
  play.save_and_restore();
  EXPECT_THAT(play.step().said(), ElementsAre("2 +ada"));
  EXPECT_EQ(play.value_of("world.players()[1].entity.velocity.y > 4"), "true");
}

TEST(Bots, AMachineHasItsPlayerAndItsEntityAndKeepsItsStateToItself) {
  Play play(arena(R"("max": 2)", R"x("initial": "calm", "states": {
    "calm": {"rules": [{"on": "signal", "name": "hurt", "do": "world.emit(player.name .. event.data)", "to": "angry"}]},
    "angry": {"enter": "self:despawn()", "rules": [{"after": 0.05, "do": "world.emit(tostring(self))"}]}})x"));
  play.run(kAddAda).run("world.players()[1].entity:send('hurt', 3)").until(8);
  EXPECT_THAT(play.said(), ElementsAre("3 ada3", "6 nil"));
  EXPECT_EQ(play.value_of("world.players()[1].state"), R"("angry")");
  EXPECT_THAT(play.lines_of("state"), testing::IsEmpty());
}

TEST(Bots, OneThatIsKickedByItsOwnRuleStops) {
  Play play(
      arena(R"("max": 2)", R"x("rules": [{"do": "player:kick()"}, {"do": "world.emit('on')"}])x"));
  EXPECT_THAT(play.run(kAddAda).until(5).said(), testing::IsEmpty());
  EXPECT_EQ(play.value_of("#world.players()"), "0");
}

TEST(Bots, TheyPlayInAPauseAndJoinAtTickZero) {
  Play play(R"x("inputs": {"ready": "button"},
    "machines": {"brain": {"rules": [{"after": 0.05, "do": "player.input.ready = true"}]}},
    "match": {"machine": {"simulate": false, "enter": "world.add_bot{machine = 'brain'}", "rules": [
      {"on": "join", "do": "world.emit('hello ' .. player.name)"},
      {"on": "press", "input": "ready", "do": "world.emit('ready')"}]}})x");
  EXPECT_THAT(play.until(5).said(), ElementsAre("0 hello Bot 1", "3 ready"));
}

TEST(Bots, OneThatARuleAddedKeepsItsSeatAndTakesNoPersonsId) {
  Play play(arena(R"("max": 2)"));
  play.run(kAddAda).step({Play::join(1), Play::join(2)});
  ASSERT_EQ(play.simulation.refusals().size(), 1U);
  EXPECT_THAT(play.simulation.refusals()[0].reason, HasSubstr("player 2 cannot join: every seat"));
  EXPECT_EQ(play.simulation.world().last_player_id(), 1U);
  EXPECT_EQ(play.simulation.world().seats_for_people(), 1U);
  EXPECT_THAT(play.result_of(kAddAda), HasSubstr("cannot add a bot: every seat is taken"));

  play.step({Play::input(kFirstBotId, R"("fire": true)")});
  ASSERT_EQ(play.simulation.refusals().size(), 1U);
  EXPECT_THAT(play.simulation.refusals()[0].reason, HasSubstr("is a bot"));
}

TEST(Bots, StandInsFillSeatsAndHandThemOverWithTheirTeam) {
  Play play(arena(R"("max": 4, "bots": {"count": 3, "machine": "brain"})"));
  play.step({Play::join(1)}).run("world.players()[2].team = ' red'");
  EXPECT_EQ(play.result_of(kRoster), R"(["1","Bot 2 red","Bot 3"])");
  EXPECT_EQ(play.step({Play::join(2)}).result_of(kRoster), R"(["1","2 red","Bot 3"])");
  EXPECT_EQ(play.step({Play::join(3), Play::join(4)}).result_of(kRoster),
            R"(["1","2 red","3","4"])");
  play.step({Play::player_does("leave", 4), Play::player_does("leave", 1)});
  EXPECT_EQ(play.result_of(kRoster), R"(["Bot 1","2 red","3"])");
  EXPECT_EQ(play.value_of("world.players()[3].id"), std::to_string(kFirstBotId + 2));
}

TEST(Bots, APressThatAnotherBotMakesCountsInTheSameTick) {
  Play play(arena(R"("max": 2, "bots": {"machine": "brain"})", R"x("rules": [{"after": 0.05,
    "if": "player.seat == 2", "do": "world.players()[1].input.fire = true"}])x"));
  EXPECT_THAT(play.until(9).said(), ElementsAre("4 +Bot 1"));
}

TEST(Teams, AreDealtBySeatBeforeAnEntityStarts) {
  Play play(R"x("players": {"prefab": "hero", "teams": ["red", "blue"]},
    "prefabs": {"hero": {"machine": {"enter": "world.emit(self.owner.team)"}}})x");
  play.step({Play::join(1), Play::join(2)}).run("world.add_bot() world.add_bot{team = 'own'}");
  EXPECT_THAT(play.said(), ElementsAre("1 red", "1 blue", "2 red", "2 own"));
}

TEST(Bots, AYieldingBotLeavesOnlyAFullMatch) {
  Play play(arena(R"("max": 2)"));
  play.run("world.add_bot{yields = true, team = '!'}").step({Play::join(1)});
  EXPECT_EQ(play.result_of(kRoster), R"(["Bot 1!","1"])");
  EXPECT_EQ(play.step({Play::join(2)}).result_of(kRoster), R"(["2!","1"])");
}

TEST(Bots, SlipsAreErrors) {
  expect_results(
      {{"world.add_bot{machine = 'brian'}", "error: did you mean \"brain"},
       {"world.add_bot{nane = 'x'}", "error: did you mean \"name"},
       {"world.add_bot{name = ('x'):rep(257)}", "error: 256 bytes"},
       {"world.player(1).input.fire = true", "error: only a player can change"},
       {"world.player(1).team = 7", "error: team"},
       {"local bot = world.add_bot() while true do bot.input.fire = not bot.input.fire end",
        "error: 1,024 times"},
       {"return world.add_bot{vars = {skill = 2}}.vars", R"({"skill":2})"},
       {"return {world.player(1).bot, world.add_bot().bot}", "[false,true]"}},
      arena(R"("max": 2)"));
}

TEST(OwnerlessInput, EachChangeOfAButtonFiresItsRuleOnceInTheNextTick) {
  Play play(R"x("inputs": {"fire": "button"}, "entities": [{"name": "turret", "machine": {"rules": [
    {"on": "press", "input": "fire", "do": "world.emit(event.type .. tostring(player))"},
    {"on": "release", "input": "fire", "do": "world.emit(event.type)"}]}}])x");
  play.run(
      "local input = world.get(1).input input.fire = true input.fire = true input.fire = false");
  play.save_and_restore();
  EXPECT_THAT(play.until(5).said(), ElementsAre("2 pressnil", "2 release"));
}

TEST(Seen, AnInputWithoutItKeepsTheLastDelay) {
  Play play(R"("rewind": 0.5, "inputs": {"fire": "button"})");
  play.step({Play::join(1)}).until(19);
  play.step({Play::player_does("input", 1, R"("input": {"fire": true}, "seen": 13)")});
  play.step({Play::input(1, R"("fire": false)")});
  EXPECT_EQ(play.value_of("tick - world.player(1).seen"), "7");
}

}  // namespace
}  // namespace tickbox
