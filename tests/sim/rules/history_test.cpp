#include "tests/sim/play.h"

namespace tickbox {
namespace {

/// A message goes to the state of its name.
std::string rounds(const std::string& history) {
  std::string rules;
  for (const std::string state : {"play", "paused", "first", "overtime"}) {
    rules += R"({"on": "message", "name": ")" + state;
    rules += R"(", "to": ")" + state + R"("},)";
  }
  return R"("match": {"machine": {"rules": [)" + rules + R"(], "initial": "play", "states": {
    "paused": {},
    "play": {"history": ")" +
         history + R"x(", "initial": "first", "states": {
      "first": {},
      "second": {"enter": "world.emit('second')", "initial": "regular",
                 "states": {"regular": {}, "overtime": {}}}}}}}})x";
}

std::string state_after(Play& play, std::initializer_list<std::string> targets) {
  if (play.simulation.tick() == 0) play.step({Play::join(1)});
  for (const std::string& target : targets) {
    play.step({Play::player_does("message", 1, R"("name": ")" + target + '"')});
    play.save_and_restore();
  }
  return play.value_of("match.state");
}

TEST(History, AStateResumesAsDeeplyAsItSays) {
  for (const auto& [history, resumed] :
       {std::pair("none", "first"), {"shallow", "regular"}, {"deep", "overtime"}}) {
    Play play(rounds(history));
    EXPECT_EQ(state_after(play, {"overtime", "paused", "play"}), to_json(std::string(resumed)));
    EXPECT_THAT(play.lines_of("state").back(), testing::HasSubstr(resumed));
    EXPECT_EQ(state_after(play, {"overtime", "play"}), to_json(std::string(resumed)));
  }
}

TEST(History, ResumingEntersEachStateOnTheWay) {
  Play play(rounds("deep"));
  state_after(play, {"overtime", "paused", "play"});
  EXPECT_THAT(play.said(), testing::ElementsAre("2 second", "4 second"));
}

TEST(History, ATransitionToAChildOverridesIt) {
  Play play(rounds("deep"));
  EXPECT_EQ(state_after(play, {"overtime", "paused", "first", "paused", "play"}), R"("first")");
}

TEST(History, ARewindForgetsIt) {
  Play play(rounds("deep"));
  state_after(play, {});
  Simulation::Mark mark;
  play.simulation.mark(mark);
  const std::string before = play.simulation.save();
  play.step({Play::player_does("message", 1, R"("name": "paused")")});
  play.simulation.rewind(mark);
  EXPECT_EQ(play.simulation.save(), before);
}

TEST(History, OnlyAStateWithStatesHasOne) {
  const auto load = [] {
    game_with(R"("machines": {"m": {"initial": "a", "states": {"a": {"history": "deep"}}}})");
  };
  EXPECT_THAT(load,
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("only a state with")));
}

}  // namespace
}  // namespace tickbox
