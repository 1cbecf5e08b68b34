#include <gmock/gmock.h>
#include <tickbox/tickbox.h>

namespace tickbox {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kDiceGame =
    R"j({"tickbox": 1, "seed": 5, "match": {"machine": {"rules": [
  {"do": "self.vars._roll = world.random()"},
  {"on": "message", "name": "stop", "do": "match:finish('stopped')"}]}}})j";

TEST(Simulator, ReturnsEventsAndTheEnd) {
  Simulator match = Simulator::from_text(kDiceGame);
  EXPECT_EQ(match.step(R"({"type":"join","player":1,"name":"ann"})"),
            "{\"type\":\"join\",\"tick\":1,\"player\":1,\"name\":\"ann\"}\n");
  EXPECT_THAT(match.snapshot(), HasSubstr("_roll"));
  EXPECT_THAT(match.snapshot(), HasSubstr(match.hash()));
  EXPECT_THAT(match.step(R"({"type":"message","player":1,"name":"stop"})"), HasSubstr("stopped"));
  EXPECT_TRUE(match.ended());
  EXPECT_EQ(match.step(), "");
  EXPECT_EQ(match.tick(), 2);
}

TEST(Simulator, ReturnsWhatScriptsPrint) {
  Simulator match = Simulator::from_text(kDiceGame);
  EXPECT_EQ(match.step(R"j({"type":"do","lua":"print('hi')"})j"),
            "{\"type\":\"print\",\"tick\":1,\"message\":\"hi\",\"where\":\"do\"}\n");
  EXPECT_EQ(match.step(), "");
}

TEST(Simulator, TakesTheGamesSeedUnlessGivenOne) {
  const std::string hash = Simulator::from_text(kDiceGame).hash();
  EXPECT_EQ(Simulator::from_text(kDiceGame, 5).hash(), hash);
  EXPECT_NE(Simulator::from_text(kDiceGame, 6).hash(), hash);
}

TEST(Simulator, ReportsACommandThatCannotApply) {
  EXPECT_THAT(Simulator::from_text(kDiceGame).step(R"({"type":"leave","player":9})"),
              HasSubstr(R"("type":"error")"));
}

TEST(Simulator, BadInputChangesNothing) {
  Simulator match = Simulator::from_text(kDiceGame);
  const std::string hash = match.hash();
  EXPECT_THAT([&] { match.step("{\"type\":\"join\",\"player\":1}\r\n\r\n{\"type\":\"jion\"}"); },
              ThrowsMessage<Error>(HasSubstr("line 3")));
  EXPECT_THAT([&] { match.step(R"({"type":"join","player":1,"tick":7})"); },
              ThrowsMessage<Error>(HasSubstr("tick 1")));
  EXPECT_THROW(match.restore("nonsense"), Error);
  EXPECT_EQ(match.hash(), hash);
  EXPECT_THAT([] { Simulator::from_file("missing.json"); },
              ThrowsMessage<Error>(HasSubstr("missing.json")));
}

TEST(Simulator, RunStopsAtTheEndAndKeepsItsEvents) {
  Simulator match = Simulator::from_text(R"j({"tickbox": 1, "match": {"machine": {"rules": [
    {"if": "tick == 7", "do": "match:finish('over')"}]}}})j");
  match.run(100);
  EXPECT_EQ(match.tick(), 7);
  EXPECT_THAT(match.events(), HasSubstr("over"));
}

TEST(Simulator, MarksWorkInAnyOrderAndAcrossARestore) {
  Simulator match = Simulator::from_text(kDiceGame);
  std::vector<std::pair<Simulator::Mark, std::string>> moments;
  for (int i = 0; i < 4; ++i) {
    moments.emplace_back(match.mark(), match.save());
    match.run(10);
    if (i == 1) match.restore(match.save());
  }
  const std::string last = match.save();
  for (const std::size_t i : {3, 0, 2, 1, 3, 0}) {
    match.rewind(moments[i].first);
    EXPECT_EQ(match.save(), moments[i].second);
    EXPECT_EQ(match.events(), "");
    match.run(40 - match.tick());
    EXPECT_EQ(match.save(), last);
  }
  EXPECT_THROW(match.rewind(Simulator::Mark()), Error);
  EXPECT_THROW(match.rewind(Simulator::from_text(kDiceGame).mark()), Error);
  EXPECT_EQ(match.save(), last);
}

TEST(Simulator, PosesLeaveOutScenery) {
  const Simulator::Poses poses = Simulator::from_text(R"({"tickbox": 1, "entities": [
    {"position": [9, 9], "colliders": [{"circle": 1}]},
    {"body": "kinematic", "position": [1, 2], "angle": 0.5},
    {"name": "post", "position": [3, 4]}]})")
                                     .poses();
  EXPECT_THAT(poses.ids, testing::ElementsAre(2, 3));
  EXPECT_THAT(poses.values, testing::ElementsAre(1, 2, 0.5, 3, 4, 0));
}

TEST(Simulator, FilesInMemoryAreFoundFromTheGamesFolder) {
  const std::string_view game = R"j({"tickbox": 1, "scripts": ["lua/rules.lua"],
    "match": {"machine": {"rules": [{"do": "fail()"}]}}})j";
  const std::string_view rules = "function fail() error('no') end";
  const std::string events =
      Simulator::from_memory({{"a.json", game}, {"lua/rules.lua", rules}}).step();
  EXPECT_THAT(events, HasSubstr("lua/rules.lua:1"));
  EXPECT_EQ(Simulator::from_memory({{"./x/a.json", game}, {"x\\lua\\rules.lua", rules}}).step(),
            events);

  const auto load = [](const std::vector<Simulator::File>& files) {
    return [files] { Simulator::from_memory(files); };
  };
  EXPECT_THAT(load({{"a.json", game}}), ThrowsMessage<Error>(HasSubstr("not among the game's")));
  EXPECT_THAT(load({{"a.json", game}, {"./a.json", ""}}), ThrowsMessage<Error>(HasSubstr("twice")));
  EXPECT_THAT(load({}), ThrowsMessage<Error>(HasSubstr("no files")));
}

}  // namespace
}  // namespace tickbox
