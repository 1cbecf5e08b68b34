#include "protocol/wire/replication/snapshot_feed.h"

#include <gmock/gmock.h>

#include "protocol/game/load.h"
#include "protocol/json/parse.h"
#include "protocol/stream/snapshot.h"
#include "tests/server/virtual/replica.h"

namespace tickbox {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kYard = R"({"tickbox": 1, "entities": [
  {"position": [0, -9], "colliders": [{"box": [4, 1]}]},
  {"name": "sign", "vars": {"text": "hi", "_code": 1}},
  {"name": "cart", "body": "kinematic", "velocity": [3, 0], "colliders": [{"circle": 1}]}]})";

/// One spectator of a simulation.
class Watcher {
 public:
  Watcher(std::string_view game, SnapshotForm form)
      : simulation_(load_game_text(std::string(game)).game, 1),
        cache_(simulation_),
        feed_({.form = form}),
        replica_(form) {}

  const Simulation& simulation() const { return simulation_; }

  /// The next snapshot, after which the rebuilt world has been checked.
  std::string look() {
    std::string line;
    feed_.write(line, cache_, Interest(simulation_.world(), 0));
    replica_.apply(parse_json(line));
    ExpectedWorld(simulation_.world()).check(replica_, [](const Entity&) { return true; });
    return line;
  }

  std::string after(const std::string& lua) {
    const Command command = DoCommand{lua};
    for (const Event& event : simulation_.step({&command, 1})) {
      if (const auto* error = std::get_if<ScriptErrorEvent>(&event))
        ADD_FAILURE() << error->message;
    }
    return look();
  }

 private:
  Simulation simulation_;
  SnapshotCache cache_;
  SnapshotFeed feed_;
  Replica replica_;
};

TEST(SnapshotFeed, AFullSnapshotIsThePlainOneWithoutPrivateVars) {
  Watcher watcher(kYard, SnapshotForm::kFull);
  EXPECT_THAT(watcher.look(), HasSubstr(R"("keyframe":true)"));
  const std::string sent = watcher.after("");
  std::string plain;
  write_snapshot(plain, watcher.simulation(), Privacy::kPublic);
  EXPECT_EQ(parse_json(sent), parse_json(plain));
  EXPECT_THAT(sent, Not(HasSubstr("_code")));
}

TEST(SnapshotFeed, SceneryAndCollidersComeOnlyWhenTheyChange) {
  Watcher watcher(kYard, SnapshotForm::kFull);
  watcher.look();
  EXPECT_THAT(watcher.after("world.get(1).angle = 1"), HasSubstr(R"("scenery":true)"));
  EXPECT_THAT(watcher.after(""), Not(HasSubstr("colliders")));
  EXPECT_THAT(watcher.after("world.find('cart').mask = 2"), HasSubstr(R"("mask":2)"));
  EXPECT_THAT(watcher.after("world.get(1):despawn()"), HasSubstr(R"("removed":[1])"));
  EXPECT_THAT(watcher.after(""), Not(HasSubstr("removed")));
}

TEST(SnapshotFeed, ADeltaLeavesOutAllThatAClientCannotTellHasChanged) {
  Watcher watcher(kYard, SnapshotForm::kDelta);
  watcher.look();
  const std::string quiet = watcher.after("world.find('sign').vars._code = 2; match.vars._x = 1");
  EXPECT_THAT(quiet, HasSubstr("cart"));
  EXPECT_THAT(quiet, Not(HasSubstr("sign")));
  EXPECT_THAT(quiet, Not(HasSubstr("match")));
  EXPECT_THAT(watcher.after("world.find('sign').vars.text = 'bye'"), HasSubstr("bye"));
  EXPECT_THAT(watcher.after("world.find('cart'):despawn()"),
              EndsWith("\"entities\":[],\"removed\":[3]}\n"));
}

TEST(SnapshotFeed, ARowIsSentOnlyWhenTheLastOneFails) {
  Watcher watcher(kYard, SnapshotForm::kMotion);
  watcher.look();
  EXPECT_THAT(watcher.after(""),
              EndsWith("\"entities\":[],\"removed\":[],\"moving\":[[3,0.05,0,3]]}\n"));
  for (int tick = 0; tick < 19; ++tick) EXPECT_THAT(watcher.after(""), HasSubstr(R"("moving":[])"));
  // It strays 4 mm in each tick.
  EXPECT_THAT(watcher.after("world.find('cart').velocity = vec(3, -0.24)"),
              HasSubstr(R"("entities":[],"removed":[],"moving":[])"));
  EXPECT_THAT(watcher.after(""), HasSubstr(R"("moving":[])"));
  EXPECT_THAT(watcher.after(""), HasSubstr(R"("moving":[[3,1.15,-0.012,3,-0.24]])"));
  EXPECT_THAT(watcher.after("world.find('cart').vars.load = 1"),
              HasSubstr(R"("moving":[[3,1.15,-0.012,3,-0.24,0,0,1]])"));
}

TEST(SnapshotFeed, RowsKeepTheirToleranceAtEveryScale) {
  for (const double meter : {0.01, 1.0, 32.0, 100.0, 5000.0}) {
    const auto length = [meter](double meters) { return std::to_string(meters * meter); };
    Watcher watcher(R"({"tickbox": 1, "units_per_meter": )" + length(1) + R"(, "gravity": [0, )" +
                        length(-2) + R"(], "entities": [{"body": "dynamic", "angular_velocity": 20,
                        "angular_damping": 1, "velocity": [)" +
                        length(-7.7) + R"(, 0], "colliders": [{"circle": )" + length(1) + "}]}]}",
                    SnapshotForm::kMotion);
    watcher.look();
    int rows = 0;
    for (int tick = 0; tick < 60; ++tick) {
      if (watcher.after("").find("[[1,") != std::string::npos) ++rows;
    }
    EXPECT_THAT(rows, testing::AllOf(testing::Gt(5), testing::Lt(25))) << meter;
  }
}

TEST(SnapshotFeed, ClientsWithTheSameHistoryShareTheirBytes) {
  Simulation simulation(load_game_text(std::string(kYard)).game, 1);
  SnapshotCache cache(simulation);
  const Interest interest(simulation.world(), 0);
  std::string first;
  SnapshotFeed({.form = SnapshotForm::kDelta}).write(first, cache, interest);
  SnapshotCache::SharingKey key{SnapshotForm::kFull, -1, nullptr, /*owes_rows=*/true};
  key.selection = {cache.actor_ids().get(), nullptr, cache.roster().entities().get(),
                   cache.public_rows().get()};
  std::string& shared = cache.shared_snapshot(key);
  EXPECT_EQ(shared, first);
  shared = "as it was kept\n";
  std::string second;
  SnapshotFeed({.form = SnapshotForm::kMotion}).write(second, cache, interest);
  EXPECT_EQ(second, "as it was kept\n");
}

}  // namespace
}  // namespace tickbox
