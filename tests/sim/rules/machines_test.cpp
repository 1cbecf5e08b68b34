#include "tests/sim/play.h"

namespace tickbox {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

std::string actor_with(const std::string& machine) {
  return R"("entities": [{"name": "actor", "machine": {)" + machine + "}}]";
}

TEST(Timers, AreWholeTicksAndNeverDrift) {
  Play play(actor_with(R"x("rules": [{"after": 0.1, "do": "world.emit('once')"},
                                     {"after": 0, "do": "world.emit('soon')"},
                                     {"every": 0.11, "do": "world.emit('beat')"}])x"));
  EXPECT_THAT(play.until(21).said(),
              ElementsAre("1 soon", "6 once", "7 beat", "14 beat", "21 beat"));
}

TEST(Timers, StayDueUntilTriedAndAFalseConditionSpendsThem) {
  Play play(actor_with(R"x("initial": "a",
    "rules": [{"after": 0.05, "do": "world.emit('outer')"},
              {"every": 0.05, "do": "world.emit('beat')"},
              {"after": 0.1, "if": "tick > 6", "do": "world.emit('never')"}],
    "states": {"a": {"rules": [{"after": 0.05, "to": "b"}]}, "b": {}})x"));
  EXPECT_THAT(play.until(9).said(), ElementsAre("4 outer", "4 beat", "6 beat", "9 beat"));
}

TEST(Timers, RestartWhenAStateIsEnteredFromItself) {
  Play play(actor_with(R"x("initial": "a", "states": {"a": {
    "enter": "world.emit('in ' .. self.state_tick)", "exit": "world.emit('out')",
    "rules": [{"on": "signal", "name": "again", "to": "a"}, {"after": 0.1, "do": "world.emit('due')"}]}})x"));
  play.until(3).run("world.find('actor'):send('again')").until(20);
  EXPECT_THAT(play.said(), ElementsAre("0 in 0", "5 out", "5 in 5", "11 due"));
}

TEST(Timers, EnterNoLuaWhileNoRuleIsDue) {
  Play play(actor_with(R"x("rules": [{"every": 1, "do": "self.vars.at = tick"},
                                     {"on": "collision_begin", "do": "self.vars.hit = true"}])x"));
  EXPECT_EQ(play.until(59).simulation.script_calls(), 0U);
  EXPECT_EQ(play.until(119).simulation.script_calls(), 1U);
}

TEST(Timers, RunInIdOrderHoweverTheyCameDue) {
  Play play(R"x("entities": [
    {"machine": {"rules": [{"after": 0.05, "do": "world.emit(self.id)"}]}},
    {"machine": {"rules": [{"if": "tick == 3", "do": "world.emit(self.id)"}]}},
    {"machine": {"rules": [{"every": 0.05, "do": "world.emit(self.id)"}]}}])x");
  EXPECT_THAT(play.until(3).said(), ElementsAre("3 1", "3 2", "3 3"));
}

TEST(Transitions, ExitOutwardAndEnterInwardBelowTheCommonAncestor) {
  const std::string script = "function say(what) world.emit(what) end";
  Play play(
      actor_with(
          R"x("initial": "top", "states": {"top": {"exit": "say('-top')", "initial": "a", "states": {
    "a": {"exit": "say('-a')", "initial": "a1", "states": {"a1": {"exit": "say('-a1')",
          "rules": [{"do": "say('do')", "to": "b"}, {"do": "say('never')"}]}}},
    "b": {"enter": "say('+b')", "initial": "b1", "states": {"b1": {"enter": "say('+b1')",
          "rules": [{"if": "tick < 3", "do": "say('tick')"}]}}}}}})x"),
      script);
  EXPECT_THAT(play.until(5).said(),
              ElementsAre("1 do", "1 -a1", "1 -a", "1 +b", "1 +b1", "2 tick"));
  EXPECT_THAT(play.lines_of("state"), ElementsAre(HasSubstr(R"("from":"a1","to":"b1")")));
}

TEST(Transitions, AreCancelledByAnErrorThatKeepsEarlierWrites) {
  Play play(actor_with(R"x("initial": "a", "states": {"b": {}, "a": {"rules": [
    {"after": 0, "do": ["self.vars.kept = 1", "error('oops')"], "to": "b"},
    {"after": 0, "do": "world.emit('next')"}]}})x"));
  EXPECT_THAT(play.until(2).said(), ElementsAre("1 error: oops", "1 next"));
  EXPECT_THAT(
      play.lines_of("script_error"),
      ElementsAre(HasSubstr("game.json:2: entities[0].machine.states.a.rules[0].do, line 2")));
  EXPECT_EQ(play.value_of("{world.find('actor').state, world.find('actor').vars.kept}"),
            R"(["a",1])");
}

TEST(Transitions, DoNotHappenToADespawnedEntity) {
  Play play(actor_with(R"x("initial": "a", "states": {"b": {"enter": "world.emit('in')"}, "a": {
    "exit": "world.emit('out')", "rules": [{"do": "self:despawn()", "to": "b"}]}})x"));
  EXPECT_THAT(play.until(3).said(), IsEmpty());
  EXPECT_THAT(play.lines_of("state"), IsEmpty());
}

TEST(Spawning, RunsTheFirstEnterWhenTheRuleHasReturned) {
  Play play(R"x("prefabs": {"egg": {"machine": {"enter": "world.emit('laid ' .. self.vars.n)",
                                                "rules": [{"if": "tick < 3", "do": "world.emit('tick')"}]}}})x");
  play.run("world.spawn('egg').vars.n = 7; world.spawn('egg'):despawn(); world.emit('done')")
      .until(4);
  EXPECT_THAT(play.said(), ElementsAre("1 done", "1 laid 7", "2 tick"));
}

TEST(Signals, ReachTheMatchAtOnceOnlyFromAnEntity) {
  Play play(R"x("entities": [{"name": "e", "machine": {"rules": [
      {"after": 0, "do": "match:send('a', 1); self:send('b', 2)"},
      {"on": "signal", "name": "b", "do": "world.emit('entity ' .. event.data .. other.name)"}]}}],
    "match": {"machine": {"rules": [
      {"on": "signal", "name": "a", "do": "world.emit('match ' .. event.data); match:send('c')"},
      {"on": "signal", "name": "c", "do": "world.emit('own')"}]}})x");
  EXPECT_THAT(play.until(4).said(), ElementsAre("1 match 1", "2 entity 2e", "2 own"));
}

const char* const kPausable = R"x("inputs": {"pause": "button", "fire": "button"},
  "players": {"prefab": "gun"},
  "prefabs": {"gun": {"machine": {"rules": [
    {"on": "press", "input": "fire", "do": "world.emit('fire')"},
    {"on": "signal", "name": "hi", "do": "world.emit('hi')"},
    {"after": 0.1, "do": "world.emit('gun ' .. math.floor(time / dt + 0.5))"}]}}},
  "match": {"machine": {"initial": "on", "rules": [{"after": 0.2, "do": "world.emit('round')"}], "states": {
    "on": {"rules": [{"on": "press", "input": "pause", "to": "off"}]},
    "off": {"simulate": false, "rules": [{"after": 0.5, "to": "on"}]}}}})x";

TEST(Pause, DropsPressesHoldsSignalsAndStopsAllTimersButItsOwn) {
  Play play(kPausable);
  play.step({Play::join(1)}).step({Play::input(1, R"("pause": true)")});
  play.step({Play::input(1, R"("fire": true)")}).run("world.find('player1'):send('hi')").until(10);
  play.save_and_restore();
  EXPECT_THAT(play.until(60).said(), ElementsAre("33 hi", "37 gun 7", "42 round"));
}

TEST(Scopes, SpawnBeforeEnterAndDespawnAfterExit) {
  Play play(R"x("players": {"prefab": "hero"},
    "prefabs": {"hero": {"scope": "round", "tags": ["thing"]}},
    "entities": [{"name": "gem", "scope": "round", "tags": ["thing"]}],
    "match": {"machine": {"initial": "menu", "states": {
      "menu": {"rules": [{"after": 0.05, "to": "round"}]},
      "round": {"enter": "for _, e in ipairs(world.tagged('thing')) do world.emit(e.name) end",
                "exit": "world.emit(world.count('thing'))", "rules": [{"after": 0.05, "to": "menu"}]}}}})x");
  play.step({Play::join(5), Play::join(2)}).until(6);
  EXPECT_THAT(play.said(), ElementsAre("3 gem", "3 player2", "3 player5", "6 3"));
  EXPECT_THAT(play.simulation.world().actors(), IsEmpty());
  EXPECT_THAT(play.result_of("world.spawn('hero')"), HasSubstr("the match is not in that state"));
}

const char* const kShootingRange = R"x("prefabs": {
    "shot": {"body": "kinematic", "tags": ["shot"], "colliders": [{"circle": 0.1, "sensor": true}],
             "machine": {"rules": [{"on": "collision_begin", "do": "self:despawn()"},
                                   {"on": "collision_begin", "do": "world.emit('spent')"}]}},
    "target": {"colliders": [{"box": [1, 1]}], "machine": {"rules": [
      {"on": "collision_begin", "with": "shot", "do": "world.emit(self.name .. ' hit')"},
      {"on": "collision_end", "with": "shot", "do": "world.emit(tostring(other.alive) .. other.prefab)"}]}}},
  "entities": [{"prefab": "shot"}, {"prefab": "target", "name": "a"}, {"prefab": "target", "name": "b"}])x";

TEST(Collisions, GoToBothSidesOrToNeither) {
  Play play(kShootingRange);
  play.step().save_and_restore();
  EXPECT_THAT(play.until(4).said(), ElementsAre("1 spent", "1 a hit", "2 falseshot"));
  EXPECT_THAT(play.lines_of("collision_begin"), SizeIs(1));
  EXPECT_THAT(play.lines_of("collision_end"), SizeIs(1));
}

TEST(Collisions, KeepADespawnedEntityReadableThroughAPause) {
  Play play(R"x("entities": [
      {"name": "box", "body": "kinematic", "colliders": [{"box": [1, 1]}]},
      {"colliders": [{"box": [1, 1]}],
       "machine": {"rules": [{"on": "collision_end", "do": "world.emit(other.name)"}]}}],
    "match": {"machine": {"initial": "on", "states": {
      "on": {"rules": [{"if": "tick == 1", "to": "off"}]},
      "off": {"simulate": false, "rules": [{"after": 0.1, "to": "on"}]}}}})x");
  play.step().run("world.find('box'):despawn()").until(10);
  EXPECT_THAT(play.said(), ElementsAre("8 box"));
  EXPECT_EQ(play.simulation.world().entity(1), nullptr);
}

TEST(Collisions, TellEachSideWhichWayTheOtherLies) {
  Play play(R"x("machines": {"m": {"rules": [{"on": "collision_begin",
      "do": "world.emit(('%d %d %g %g'):format(self.id, event.b, event.toward.x, event.speed))"}]}},
    "entities": [{"machine": "m", "position": [2, 0], "colliders": [{"box": [1, 1]}]},
                 {"machine": "m", "body": "dynamic", "velocity": [6, 0], "colliders": [{"circle": 0.55}]}])x");
  EXPECT_THAT(play.until(20).said(), ElementsAre("10 1 2 -1 6", "10 2 2 1 6"));
}

TEST(Finish, CompletesTheTickAndStopsTheMatch) {
  Play play(R"x("match": {"machine": {"rules": [
    {"after": 0.1, "do": "match:finish({winner = 2}); match:finish('late'); world.emit('last')"}]}})x");
  play.until(100);
  ASSERT_TRUE(play.simulation.ending());
  EXPECT_EQ(to_json(play.simulation.ending()->result), R"({"winner":2})");
  EXPECT_THAT(play.said(), ElementsAre("6 last"));
  EXPECT_THAT(play.simulation.step(), IsEmpty());
  EXPECT_EQ(play.simulation.tick(), 6);
}

}  // namespace
}  // namespace tickbox
