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

}  // namespace
}  // namespace tickbox
