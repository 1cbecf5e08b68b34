#include <gmock/gmock.h>

#include "protocol/game/load.h"
#include "protocol/json/parse.h"
#include "protocol/wire/replication/snapshot_feed.h"
#include "tests/server/virtual/replica.h"

namespace tickbox {
namespace {

constexpr std::size_t kBoardBytes = 1200;

/// The match, a player and an entity each have a large `board`. Two spectators watch, of whom one
/// keeps vars.
class KeptVars : public testing::TestWithParam<SnapshotForm> {
 protected:
  KeptVars() {
    const Command join = JoinCommand{1, "ann", {}};
    simulation_.step({&join, 1});
    after("v.board = {_secret = 0, text = ('x'):rep(1200)}");
  }

  void write_to_all(const std::string& lua) {
    const Command command = DoCommand{
        "for _, h in ipairs{match, world.player(1), world.find('table')} do "
        "local v = h.vars " +
        lua + " end"};
    for (const Event& event : simulation_.step({&command, 1})) {
      EXPECT_FALSE(std::holds_alternative<ScriptErrorEvent>(event)) << lua;
    }
  }

  /// Returns how many boards the keeper is sent, after checking what both have rebuilt.
  std::size_t after(const std::string& lua) {
    write_to_all(lua);
    EXPECT_THAT(look(plain_), testing::Not(testing::HasSubstr("kept_vars")));
    return look(keeper_).size() / kBoardBytes;
  }

 private:
  struct Spectator {
    SnapshotFeed feed;
    Replica replica;
  };

  std::string look(Spectator& spectator) {
    std::string line;
    spectator.feed.write(line, cache_, Interest(simulation_.world(), 0));
    spectator.replica.apply(parse_json(line));
    ExpectedWorld(simulation_.world()).check(spectator.replica, [](const Entity&) { return true; });
    return line;
  }

  Simulation simulation_{load_game_text(R"({"tickbox": 1, "entities": [{"name": "table"}]})").game,
                         1};
  SnapshotCache cache_{simulation_};
  Spectator plain_{SnapshotFeed({.form = GetParam()}), Replica(GetParam())};
  Spectator keeper_{SnapshotFeed({.form = GetParam(), .keep_vars = true}), Replica(GetParam())};
};

TEST_P(KeptVars, AreSentOnlyWhenTheyChangeInPublic) {
  EXPECT_EQ(after("v.turn = 1"), 0U);
  EXPECT_EQ(after("v.board.corner = 1"), 3U);
  EXPECT_EQ(after("v.board._secret = 1"), 0U);
  EXPECT_EQ(after("v.board = v.board v.turn = nil"), 0U);
  write_to_all("v.board.corner = 2");
  EXPECT_EQ(after("v.turn = 2"), 3U);
}

TEST_P(KeptVars, CanComeGoAndShrink) {
  EXPECT_EQ(after("v.another = v.board"), 3U);
  EXPECT_EQ(after("v.board = nil"), 0U);
  EXPECT_EQ(after("v.board, v.another = v.another, nil"), 3U);
  EXPECT_EQ(after("v.board._secret, v.board.text = v.board.text, nil"), 0U);
  EXPECT_EQ(after("v.board.text = v.board._secret"), 3U);
  EXPECT_EQ(after("h.vars = {}"), 0U);
}

INSTANTIATE_TEST_SUITE_P(EachForm, KeptVars,
                         testing::Values(SnapshotForm::kFull, SnapshotForm::kDelta,
                                         SnapshotForm::kMotion));

}  // namespace
}  // namespace tickbox
