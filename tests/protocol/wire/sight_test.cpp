#include "protocol/wire/sight/sight.h"

#include <gmock/gmock.h>

#include <set>

#include "protocol/game/load.h"
#include "sim/simulation.h"
#include "tests/server/virtual/sight_oracle.h"

namespace tickbox {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Players 1, 2 and 3 stand at the origin, at (10, 0) and at (0, 100). One Sight lasts throughout.
class Ground {
 public:
  explicit Ground(const std::string& entities, const std::string& players = kFog)
      : game_(load_game_text(game_text(entities, players)).game),
        simulation_(game_, 1),
        sight_(simulation_.world()) {
    const Command joins[] = {JoinCommand{1, "", {}}, JoinCommand{2, "", {}},
                             JoinCommand{3, "", {}}};
    simulation_.step(joins);
  }

  const std::shared_ptr<const Game>& game() const { return game_; }
  Simulation& simulation() { return simulation_; }
  const World& world() const { return simulation_.world(); }
  Sight& sight() { return sight_; }

  Ground& run(const std::string& lua) {
    const Command command = DoCommand{"local p, e = world.player, world.find; " + lua};
    for (const Event& event : simulation_.step({&command, 1})) {
      if (const auto* error = std::get_if<ScriptErrorEvent>(&event))
        ADD_FAILURE() << error->message;
    }
    return *this;
  }

  bool sees(const std::string& name, PlayerId player = 1) {
    return sight_.of(player).sees(world().find(name)->id);
  }
  std::vector<std::string> seen_by(PlayerId player) {
    std::vector<std::string> names;
    for (const Entity* actor : world().actors()) {
      if (sight_.of(player).sees(actor->id)) names.push_back(actor->name());
    }
    return names;
  }

  static constexpr const char* kFog = R"("sight_blockers": ["wall"])";

 private:
  static std::string game_text(const std::string& entities, const std::string& players) {
    return R"({"tickbox": 1, "layers": [{"name": "default"}, {"name": "wall"}],
      "prefabs": {"hero": {"body": "kinematic", "colliders": [{"circle": 0.5}]}},
      "players": {"prefab": "hero", "spawn_points": [[0, 0], [10, 0], [0, 100]], )" +
           players + R"(}, "entities": [)" + entities + "]}";
  }

  std::shared_ptr<const Game> game_;
  Simulation simulation_;
  Sight sight_;
};

std::string wall_at(float x, float y, const std::string& shape, const std::string& more = "") {
  return R"({"position": [)" + std::to_string(x) + ',' + std::to_string(y) + "], " + more +
         R"( "colliders": [{"layer": "wall", )" + shape + "}]}";
}

/// Between players 1 and 2, and from y = −50 to 150.
std::string long_wall() { return wall_at(5, 50, R"("box": [1, 200])"); }

TEST(Sight, AnEdgeThatShowsRoundACornerIsSeen) {
  Ground ground(wall_at(5, -5, R"("box": [1, 10])"));  // its top is at y = 0
  EXPECT_TRUE(ground.run("e('player2').position = vec(10, -0.48)").sees("player2"));
  EXPECT_FALSE(ground.run("e('player2').position = vec(10, -0.52)").sees("player2"));
  EXPECT_TRUE(ground.run("e('player2').scale = 1.1").sees("player2"));
}

TEST(Sight, PassesThroughASlitButNotASeam) {
  const auto with_gap = [](float gap) {
    return wall_at(5, -4.9F, R"("box": [1, 10])") + ',' +
           wall_at(5, 5.1F + gap, R"("box": [1, 10])");
  };
  EXPECT_TRUE(Ground(with_gap(0.05F)).sees("player2"));  // neither its centre nor its edges
  EXPECT_FALSE(Ground(with_gap(0)).sees("player2"));
  Ground in_line(wall_at(5, -5, R"("box": [1, 10])") + ',' + wall_at(5, 5, R"("box": [1, 10])"));
  EXPECT_FALSE(in_line.sees("player2"));
}

TEST(Sight, ABlockerIsSeenWhenItsFaceIs) {
  std::string tiles;
  for (int y = -3; y <= 3; ++y) {
    for (int x = 5; x <= 6; ++x) {
      const std::string name = (x == 5 ? "front" : "back") + std::to_string(y);
      tiles += wall_at(float(x), float(y), R"("box": [1, 1])", R"("name": ")" + name + "\",") + ',';
    }
  }
  Ground ground(tiles +
                R"({"name": "poster", "position": [4.55, 2], "colliders": [{"box": [0.1, 1]}]})");
  EXPECT_THAT(ground.seen_by(1), ElementsAre("front-3", "front-2", "front-1", "front0", "front1",
                                             "front2", "front3", "poster", "player1", "player3"));
  EXPECT_TRUE(ground.run("e('front0'):despawn()").sees("back0"));
}

TEST(Sight, ABodyThatLeansOnAThinWallDoesNotShowThrough) {
  Ground ground(wall_at(5, 0, R"("chain": [[0, -9], [0, 0], [0, 9]])") +
                R"(, {"name": "crate", "position": [5.49, 3], "colliders": [{"box": [1, 1]}]})");
  EXPECT_FALSE(ground.run("e('player2').position = vec(5.49, 0)").sees("player2"));
  EXPECT_FALSE(ground.sees("crate"));
  EXPECT_TRUE(ground.run("e('player2').position = vec(5.4, 0)").sees("player2"));
}

TEST(Sight, SmokeHidesWhatIsInsideItButNotFromInside) {
  Ground ground(wall_at(10, 0, R"("circle": 3, "sensor": true)", R"("name": "smoke",)"));
  EXPECT_TRUE(ground.sees("smoke"));
  EXPECT_FALSE(ground.run("e('player2').position = vec(7.55, 0)").sees("player2"));
  EXPECT_TRUE(ground.sees("player1", 2));
  EXPECT_TRUE(ground.run("e('player2').position = vec(7.45, 0)").sees("player2"));
}

TEST(Sight, AnAuraDoesNotGiveABodyAway) {
  Ground ground(long_wall() + R"(, {"name": "guard", "position": [7, 0],
                                    "colliders": [{"circle": 0.5}, {"circle": 4, "sensor": true}]})");
  EXPECT_FALSE(ground.sees("guard"));
}

TEST(Sight, FollowsBlockersThatMoveOrChange) {
  for (const std::string body : {"static", "kinematic"}) {
    Ground ground(wall_at(5, 0, R"("box": [1, 4])", R"("name": "door", "body": ")" + body + "\","));
    EXPECT_FALSE(ground.sees("player2"));
    EXPECT_TRUE(ground.run("e('door').position = vec(5, 3)").sees("player2"));
    EXPECT_FALSE(ground.run("e('door').scale = 2").sees("player2"));
    EXPECT_TRUE(ground.run("e('door').layer = layers.default").sees("player2"));
    EXPECT_FALSE(ground.run("e('door').layer = layers.wall").sees("player2"));
    EXPECT_TRUE(ground.run("e('door'):collider(0).enabled = false").sees("player2"));
  }
}

TEST(Sight, FollowsSceneryAndARewind) {
  Ground ground(wall_at(5, 0, R"("box": [1, 4])", R"("tags": ["wall"],)"));
  Simulation::Mark mark;
  ground.simulation().mark(mark);
  EXPECT_FALSE(ground.sees("player2"));
  EXPECT_FALSE(ground.run("world.tagged('wall')[1].vars.cracked = true").sees("player2"));
  EXPECT_TRUE(ground.run("world.tagged('wall')[1]:despawn()").sees("player2"));
  ground.simulation().rewind(mark);
  EXPECT_FALSE(ground.sees("player2"));
}

TEST(Sight, FollowsALongWallThatIsTakenDownAndBuiltAgainTileByTile) {
  for (const std::string fields : {"", "vars = {hp = 1},"}) {  // scenery, and static actors
    Ground ground("");
    const auto lay = [&](int first, int last) -> Ground& {
      return ground.run("for y = " + std::to_string(first) + ", " + std::to_string(last) +
                        " do world.spawn(nil, {" + fields +
                        "position = vec(5, y), tags = {'t' .. y},"
                        "colliders = {{box = {1, 1}, layer = 'wall'}}}) end");
    };
    EXPECT_FALSE(lay(-50, 50).sees("player2"));
    for (int round = 0; round < 70; ++round) {
      EXPECT_TRUE(ground.run("world.tagged('t0')[1]:despawn()").sees("player2"));
      EXPECT_FALSE(lay(0, 0).sees("player2"));
      const std::string other = "world.tagged('t" + std::to_string(round % 40 + 3) + "')[1]";
      EXPECT_FALSE(ground.run(other + ".angle = tick").sees("player2"));
    }
  }
}

TEST(Sight, AnEntityWhosePositionIsAtItsFeetDoesNotSeeThroughTheFloor) {
  Ground ground(wall_at(0, -0.499F, R"("box": [99, 1])") +
                R"(, {"name": "cellar", "position": [2, -5]})");
  ground.run("p(1):spawn(nil, {colliders = {{box = {1, 2}, offset = {0, 1}}}})");
  EXPECT_FALSE(ground.sees("cellar"));
  EXPECT_FALSE(ground.run("p(1).entity:despawn()").sees("cellar"));
  EXPECT_TRUE(ground.sees("player2"));
}

TEST(Sight, ATeamSharesItsEyesAndItsEntities) {
  Ground ground(long_wall() +
                R"(, {"name": "gem", "position": [20, 0]}, {"name": "note", "position": [20, 1]})");
  EXPECT_THAT(ground.seen_by(1), ElementsAre("player1", "player3"));
  EXPECT_TRUE(
      ground.run("p(1).team = 'red'; p(3).team = 'red'; e('gem').owner = p(3)").sees("gem"));
  EXPECT_FALSE(ground.run("e('gem').visible_to = 'owner'").sees("gem"));
  EXPECT_THAT(ground.seen_by(2), ElementsAre("note", "player2"));
  EXPECT_TRUE(ground.sees("gem", 3));
  EXPECT_TRUE(ground.run("p(2).team = 'red'").sees("note"));
  EXPECT_TRUE(ground.run("e('gem').visible_to = 'team'").sees("gem", 2));
  EXPECT_FALSE(ground.run("e('gem').owner = nil").sees("gem", 2));
}

TEST(Sight, TheDeadSeeWhatTheirTeamSeesOrElseFromWhereTheyFell) {
  Ground ground(
      long_wall() +
      R"(, {"name": "west", "position": [-5, 0]}, {"name": "east", "position": [20, 0]})");
  ground.run("p(1).team = 'red'; p(2).team = 'red'; p(3):kick(''); p(1).entity:despawn()");
  EXPECT_THAT(ground.seen_by(1), ElementsAre("east", "player2"));
  EXPECT_THAT(ground.run("p(2).entity:despawn()").seen_by(1), ElementsAre("west"));
  EXPECT_THAT(ground.seen_by(2), ElementsAre("east"));
  EXPECT_THAT(ground.seen_by(4), IsEmpty());  // who is yet to join
}

TEST(Sight, EachTeammateHasItsOwnRadius) {
  Ground ground(R"({"name": "near", "position": [12, 0]}, {"name": "far", "position": [16, 0]})",
                R"("view": 3)");
  ground.run("p(1).team = 'red'; p(2).team = 'red'");
  EXPECT_THAT(ground.seen_by(1), ElementsAre("near", "player1", "player2"));
  EXPECT_TRUE(ground.run("p(2).view = 7").sees("far"));
  // A dead player who may look everywhere is no scout.
  EXPECT_THAT(ground.run("p(2).view = nil; p(2).entity:despawn()").seen_by(1),
              ElementsAre("player1"));
}

TEST(Sight, AChildIsHiddenWithItsParent) {
  Ground ground(wall_at(5, 0, R"("box": [1, 2])") + R"(, {"name": "flag", "body": "kinematic"})");
  EXPECT_FALSE(ground.run("e('flag'):attach(e('player2'), vec(0, 9))").sees("flag"));
  EXPECT_TRUE(ground.run("e('flag'):detach()").sees("flag"));
}

TEST(Sight, SceneryThatIsPickedUpIsSceneryNoMore) {
  Ground ground(long_wall() + R"(, {"tags": ["rock"], "colliders": [{"circle": 0.1}]})");
  const EntityId rock = 2;
  ground.run("world.tagged('rock')[1]:attach(e('player2'), vec(0, 2))");
  EXPECT_FALSE(ground.world().entity(rock)->scenery);
  EXPECT_FALSE(ground.sight().of(1).sees(rock));
  EXPECT_TRUE(ground.sight().of(2).sees(rock));
}

TEST(Sight, WhatAHiddenEntityDropsShowsATickLaterAlsoAfterARestore) {
  Ground ground(wall_at(5, 0, R"("box": [1, 2])") + R"(, {"name": "flag", "body": "kinematic"})");
  ground.run("e('flag'):attach(e('player2'), vec(0, 9))");
  EXPECT_FALSE(ground.run("e('player2'):despawn()").sees("flag"));
  const Simulation restored = Simulation::restore(ground.game(), ground.simulation().save());
  EXPECT_FALSE(Sight(restored.world()).of(1).sees(restored.world().find("flag")->id));
  EXPECT_TRUE(ground.run("").sees("flag"));
}

TEST(Sight, ALoopThroughADespawnedParentEnds) {
  Ground ground(R"({"name": "a"}, {"name": "b"}, {"name": "c"})");
  ground.run(
      "e('b'):attach(e('a')); e('c'):attach(e('b')); e('b'):despawn(); e('a'):attach(e('c'))");
  EXPECT_FALSE(ground.sees("a"));
  EXPECT_TRUE(ground.run("").sees("a"));
}

TEST(Sight, GivesUpOnATargetThatCostsTooMuchAndHidesIt) {
  // Only two links near the end of the fence are in view.
  const auto fence = [](int links) {
    std::string points;
    for (int i = 0; i < links; ++i) points += "[20," + std::to_string(i * 1e-3) + "],";
    return wall_at(5, 0, R"("box": [1, 30])") + R"(, {"name": "fence", "colliders": [{"chain": [)" +
           points + R"([20, 900], [20, -1], [20, -2]]}]}, {"name": "coin", "position": [-1, 0]})";
  };
  EXPECT_TRUE(Ground(fence(1000)).sees("fence"));
  Ground ground(fence(30'000));
  EXPECT_FALSE(ground.sees("fence"));
  EXPECT_TRUE(ground.sees("coin"));
}

std::string random_body(Random& random, bool blocks, int number) {
  const auto real = [&](double low, double high) {
    return std::to_string(low + (high - low) * random.fraction());
  };
  const std::string shapes[] = {R"("circle": )" + real(0.1, 1.5),
                                R"("box": [)" + real(0.1, 6) + ',' + real(0.1, 1) + ']',
                                R"("capsule": [)" + real(0.5, 3) + ',' + real(0.1, 0.5) + ']',
                                R"("polygon": [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]])",
                                R"("chain": [[-2, 0], [0, )" + real(-1, 1) + "], [2, 0]]"};
  const bool moves = random.up_to(2) == 0;
  std::string body = R"({"position": [)" + real(-8, 18) + ',' + real(-10, 10) + R"(], "angle": )";
  body += real(-3, 3) + R"(, "colliders": [{)" + shapes[random.up_to(4)];
  body += blocks ? R"(, "layer": "wall"}])" : "}]";
  if (moves) body += R"(, "body": "kinematic", "angular_velocity": 20, "velocity": [9, 30])";
  if (!blocks || number % 2 == 0) body += R"(, "name": "n)" + std::to_string(number) + '"';
  return body + '}';
}

std::string zigzag(int links) {
  std::string points = "[0,0]";
  for (int i = 1; i <= links; ++i) {
    points += ",[" + std::to_string(i) + ',' + std::to_string(i % 2) + ']';
  }
  return points;
}

TEST(Sight, AgreesWithBruteForceAndLeavesTheSimulationAlone) {
  int verdicts[3] = {};
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    Random random(seed);
    std::string entities = random_body(random, true, 0);
    for (int i = 1; i < 30; ++i) entities += ',' + random_body(random, i < 16, i);
    // Far away, and too many for a panorama.
    if (seed % 3 == 0) entities += ',' + wall_at(900, 0, R"("chain": [)" + zigzag(200) + ']');
    Ground ground(entities);
    Ground unwatched(entities);
    for (const std::string lua : {"", "", "p(1).team = 'a'; p(2).team = 'a'", ""}) {
      const World& world = ground.run(lua).world();
      std::set<EntityId> surveyed;
      for (const std::uint32_t place : ground.sight().of(1).seen_actors()) {
        surveyed.insert(world.actors()[place]->id);
      }
      for (const Entity* actor : world.actors()) {
        EXPECT_EQ(surveyed.contains(actor->id), Sight(world).of(1).sees(actor->id));
        const Seen seen = SightOracle{1, std::nullopt, std::nullopt}.sees(world, *actor);
        ++verdicts[static_cast<std::size_t>(seen)];
        if (seen == Seen::kMaybe) continue;
        EXPECT_EQ(ground.sight().of(1).sees(actor->id), seen == Seen::kYes)
            << "seed " << seed << ", tick " << world.tick() << ", entity " << actor->id;
      }
      EXPECT_EQ(world.physics().budget().spent(), 0);
      EXPECT_EQ(ground.simulation().save(), unwatched.run(lua).simulation().save());
    }
  }
  EXPECT_GT(std::min(verdicts[0], verdicts[2]), 400);
  EXPECT_LT(verdicts[1], (verdicts[0] + verdicts[2]) / 10);  // the oracle is seldom in doubt
}

}  // namespace
}  // namespace tickbox
