// All that players are sent, events and snapshots, as a match with fog is played.

#include <gmock/gmock.h>

#include <deque>

#include "protocol/game/load.h"
#include "protocol/json/parse.h"
#include "protocol/wire/replication/event_batch.h"
#include "protocol/wire/replication/snapshot_feed.h"
#include "tests/server/virtual/replica.h"
#include "tests/server/virtual/sight_oracle.h"

namespace tickbox {
namespace {

/// A match and its players' clients, who get a snapshot in every third tick.
class FoggedMatch {
 public:
  struct Client {
    Interest interest;
    SnapshotFeed feed;
    Replica replica;
    std::string events = {};
    std::string snapshots = {};  // without their hashes
  };

  explicit FoggedMatch(const LoadedGame& game) : simulation_(game.game, 1), cache_(simulation_) {}

  const World& world() const { return simulation_.world(); }

  const Client& join(const Subscription& subscription) {
    const auto player = static_cast<PlayerId>(clients_.size() + 1);
    const bool exact = subscription.prediction == Prediction::kOwn;
    Client& client =
        clients_.emplace_back(Client{Interest(world(), player), SnapshotFeed(subscription),
                                     Replica(exact ? SnapshotForm::kDelta : subscription.form)});
    send_snapshot(client);
    commands_.emplace_back(JoinCommand{player, "", {}});
    return client;
  }

  void step(const std::string& lua = "") {
    if (!lua.empty()) commands_.emplace_back(DoCommand{lua});
    const std::span<const Event> events = simulation_.step(std::exchange(commands_, {}));
    EventBatch batch(/*hides_errors=*/false);
    batch.encode(world().tick(), events, EventTypes().set());
    for (Client& client : clients_) {
      client.interest.follow(cache_.sight());
      batch.write(client.events, cache_.sight(), EventTypes().set(), client.interest);
      if (world().tick() % 3 == 0) send_snapshot(client);
    }
  }

 private:
  void send_snapshot(Client& client) {
    std::string line;
    client.feed.write(line, cache_, client.interest);
    client.replica.apply(parse_json(line));
    const std::size_t hash = line.find(R"("hash")");
    client.snapshots += line.erase(hash, line.find(',', hash) - hash);
  }

  Simulation simulation_;
  SnapshotCache cache_;
  std::deque<Client> clients_;
  std::vector<Command> commands_;
};

/// Player 2 is invisible. The ball slows down as it rolls from behind the wall into player 1's
/// view.
constexpr std::string_view kSpied = R"j({"tickbox": 1,
  "layers": [{"name": "default"}, {"name": "wall"}, {"name": "air", "mask": []}],
  "players": {"prefab": "hero", "view": 20, "sight_blockers": ["wall"],
              "spawn_points": [[0, 0], [90, 0], [0, 1]]},
  "prefabs": {"hero": {"body": "kinematic", "colliders": [{"circle": 0.5, "layer": "air"}]}},
  "entities": [{"position": [5, 0], "colliders": [{"box": [1, 4], "layer": "wall"}]},
               {"name": "cart", "body": "kinematic", "position": [-3, 0], "velocity": [0, 1]},
               {"name": "ball", "body": "dynamic", "position": [10, -2], "velocity": [0, 7],
                "linear_damping": 0.1, "colliders": [{"circle": 0.3}]}],
  "match": {"machine": {"rules": [
    {"on": "join", "if": "player.id == 2", "do": "player.entity.visible_to = 'owner'"}]}}})j";

/// What player 1 is sent while the spy does that, every ten ticks.
std::string sent_while(const std::string& spying, const Subscription& subscription, bool teams) {
  FoggedMatch match(load_game_text(std::string(kSpied)));
  const FoggedMatch::Client& client = match.join(subscription);
  match.join({.form = SnapshotForm::kMotion});
  match.join(subscription);
  match.step(teams ? "for i, p in ipairs(world.players()) do p.team = 't' .. i % 2 end" : "");
  for (int round = 0; round < 12; ++round) {
    match.step("local p = world.player(2); local spy = p.entity; " + spying);
    for (int tick = 0; tick < 9; ++tick) match.step();
  }
  return client.events + client.snapshots;
}

TEST(FoggedFeed, AClientIsSentTheSameBytesWhateverAHiddenPlayerDoes) {
  const Subscription subscriptions[] = {{.form = SnapshotForm::kFull},
                                        {.form = SnapshotForm::kDelta},
                                        {.form = SnapshotForm::kMotion},
                                        {.form = SnapshotForm::kMotion, .predict = true},
                                        {.predict = true, .prediction = Prediction::kOwn}};
  for (const Subscription& subscription : subscriptions) {
    for (const bool teams : {false, true}) {
      const std::string undisturbed = sent_while("", subscription, teams);
      EXPECT_THAT(undisturbed, testing::ContainsRegex("cart.*ball"));
      EXPECT_THAT(undisturbed, testing::Not(testing::ContainsRegex("player2|script_error")));
      for (const std::string spying :
           {"spy.position = vec(2, 2)", "spy.position = vec(12, 0)",
            "spy.position = vec(tick % 20 < 10 and 2 or 90, 0)", "spy.velocity = vec(-60, 0)",
            "if spy then spy:despawn() else p:spawn().visible_to = 'owner' end"}) {
        EXPECT_EQ(sent_while(spying, subscription, teams), undisturbed) << spying;
      }
    }
  }
}

TEST(FoggedFeed, InFlagsAPlayerHasJustTheSoldiersAndFlagsThatItsTeamSees) {
  FoggedMatch match(load_game_file(TICKBOX_SOURCE_DIR "/examples/flags/flags.json"));
  const FoggedMatch::Client& client = match.join({.form = SnapshotForm::kMotion});
  match.step();
  match.step("world.player(1).vars.ready = true");
  const World& world = match.world();
  std::map<std::pair<std::string, Seen>, int> enemies;
  SightOracle oracle{1, std::nullopt, std::nullopt};
  while (world.tick() < 1200) {
    match.step();
    if (const Entity* own = world.entity(world.player(1)->entity)) {
      oracle.last_place = world.position(*own);
    }
    if (world.tick() % 30 != 0) continue;
    const auto shown = [&](const Entity& entity) {
      const bool has = client.replica.entities().contains(entity.id);
      if (entity.prefab() == "crate" || entity.prefab() == "door") return has;  // to save time
      const Seen seen = oracle.sees(world, entity);
      const Player* owner = world.player(entity.owner);
      if (owner == nullptr || owner->team != world.player(1)->team) {
        ++enemies[{entity.prefab(), seen}];
      }
      return seen == Seen::kMaybe ? has : seen == Seen::kYes;
    };
    ExpectedWorld(world).check(client.replica, shown);
  }
  for (const std::string prefab : {"soldier", "rifle", "flag"}) {
    for (const Seen seen : {Seen::kNo, Seen::kYes})
      EXPECT_GT((enemies[{prefab, seen}]), 0) << prefab;
  }
  EXPECT_THAT(client.events, testing::Not(testing::HasSubstr("script_error")));
}

}  // namespace
}  // namespace tickbox
