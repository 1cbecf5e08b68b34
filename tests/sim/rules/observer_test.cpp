#include "tests/sim/play.h"

namespace tickbox {
namespace {

class Diary final : public RuleObserver {
 public:
  void script_ran(const ScriptRun& run) override { lines.push_back("ran " + run.script.source); }
  void rule_fired(const RuleDef& rule, EntityId self) override {
    lines.push_back("fired " + rule.action.source + " for " + std::to_string(self));
  }
  void transition_taken(const RuleDef& rule, EntityId /*self*/) override {
    lines.push_back("to " + std::to_string(rule.target.value_or(0)));
  }
  void state_entered(const StateDef& state, EntityId /*self*/) override {
    lines.push_back("entered " + state.name);
  }

  std::vector<std::string> lines;
};

TEST(RuleObserver, HearsOfScriptsRulesAndStatesInOrder) {
  const auto game = game_with(R"("entities": [{"machine": {"initial": "a", "states": {
    "a": {"exit": "local x", "rules": [{"if": "tick == 2", "do": "local d", "to": "b"}]},
    "b": {"enter": "local e"}}}}])");
  Diary diary;
  Simulation watched(game, 0, {}, &diary);
  Simulation unwatched(game, 0);
  for (int tick = 0; tick < 3; ++tick) {
    watched.step();
    unwatched.step();
  }
  EXPECT_THAT(diary.lines,
              testing::ElementsAre("entered ", "entered a", "ran tick == 2", "ran tick == 2",
                                   "fired local d for 1", "ran local d", "to 2", "ran local x",
                                   "entered b", "ran local e"));
  EXPECT_EQ(watched.save(), unwatched.save());
}

}  // namespace
}  // namespace tickbox
