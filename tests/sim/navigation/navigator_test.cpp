#include <gtest/gtest.h>

#include "sim/model/limit_exceeded.h"
#include "tests/sim/navigation/oracle.h"
#include "tests/sim/navigation/scene.h"
#include "tests/sim/shapes.h"
#include "tools/bench/navigation/maps.h"

namespace tickbox::nav {
namespace {

/// Returns false if the query was skipped, because an end is in an obstacle.
bool expect_near_shortest(Scene& scene, const Oracle& oracle, Vec2 from, Vec2 to, float radius) {
  if (!oracle.is_clear(widen(from), widen(from)) || !oracle.is_clear(widen(to), widen(to))) {
    return false;
  }
  SCOPED_TRACE(testing::Message() << from.x << ' ' << from.y << " to " << to.x << ' ' << to.y);
  const std::vector<Vec2> corners = scene.path(from, to, radius);
  const double shortest = oracle.shortest(widen(from), widen(to));
  if (corners.empty()) {
    EXPECT_EQ(shortest, kFar);
    return true;
  }
  EXPECT_EQ(corners.back(), to);
  EXPECT_LE(length_of(from, corners), 1.05 * shortest);
  for (const Vec2 corner : corners) {
    EXPECT_TRUE(oracle.is_clear(widen(std::exchange(from, corner)), widen(corner), 0.998));
  }
  return true;
}

void add_map(Scene& scene, const bench::TileMap& map) {
  for (const Aabb& box : map.boxes()) scene.add(obstacles_of(box));
}

TEST(Navigator, IsNearlyShortestAmongShapesOfEveryKind) {
  int checked = 0;
  for (unsigned seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    Scene scene(seed);
    const float reach = std::sqrt(static_cast<float>(seed)) * scene.between(3, 8);
    const Vec2 centre = scene.point_within(100);
    for (unsigned i = 0; i < 6 * seed; ++i) {
      scene.add(scene.random_shape(centre + scene.point_within(reach), i % 16 == 0 ? 6 : 1.5F));
    }
    const float radius = scene.between(0.05F, 1);
    const Oracle oracle(scene.all(), radius);
    for (int i = 0; i < 30; ++i) {
      const Vec2 from = centre + scene.point_within(reach);
      const Vec2 to = centre + scene.point_within(reach);
      checked += expect_near_shortest(scene, oracle, from, to, radius) ? 1 : 0;
    }
  }
  EXPECT_GT(checked, 50);
}

TEST(Navigator, IsNearlyShortestOnTileMaps) {
  for (const char* kind : {"rooms", "scatter10", "scatter30", "caves", "maze"}) {
    SCOPED_TRACE(kind);
    const bench::TileMap map(kind, 24, 1);
    const std::vector<Vec2> free = map.regions()[0];
    Scene scene;
    add_map(scene, map);
    const Oracle oracle(scene.all(), 0.49F);
    for (int i = 0; i < 15; ++i) {
      const Vec2 from = free[scene.random() % free.size()];
      const Vec2 to = free[scene.random() % free.size()];
      EXPECT_TRUE(expect_near_shortest(scene, oracle, from, to, 0.49F));
    }
  }
}

TEST(Navigator, AgreesWithAFloodFillOnWhatIsConnected) {
  const bench::TileMap map("scatter40", 64, 1);
  const std::vector<std::vector<Vec2>> regions = map.regions();
  Scene scene;
  add_map(scene, map);
  scene.add(obstacles_of({{90'000, -90'000}, {90'010, -89'990}}));
  for (const float radius : {0.F, 0.3F, 0.5F}) {
    for (const std::vector<Vec2>& region : regions) {
      EXPECT_FALSE(scene.path(region.front(), region.back(), radius).empty());
      if (&region == regions.data()) continue;
      EXPECT_TRUE(scene.path(regions[0].front(), region.back(), radius).empty());
      EXPECT_TRUE(scene.path(region.back(), regions[0].front(), radius).empty());
    }
    EXPECT_TRUE(scene.path({-50, 30}, regions[0].front(), radius).empty());
    EXPECT_FALSE(scene.path({-50, 30}, {90'020, -90'020}, radius).empty());
  }
}

TEST(Navigator, FindsAGapBetweenCornersAtAnyAngleOnlyIfTheDiscFits) {
  for (int degrees = 0; degrees < 360; degrees += 7) {
    // A closed fence, but for a gap of 1 between a circle and the fence's end.
    Scene scene(degrees);
    const Pose pose{scene.point_within(50), Rotation::of(static_cast<float>(degrees) * kPi / 180)};
    ColliderDef fence = shapes::chain({});
    for (const Vec2 point :
         {Vec2{-0.6F, 0.8F}, {-5, 5}, {-5, 10}, {5, 10}, {5, 0}, {0.6F, -0.8F}}) {
      fence.points.push_back(to_world(pose, point));
    }
    scene.add(obstacles_of(fence, {}));
    scene.add(obstacles_of(shapes::circle(1), fence.points.back()));
    const Vec2 inside = to_world(pose, {0, 7});
    const Vec2 outside = to_world(pose, {-9, 0});
    EXPECT_FALSE(scene.path(outside, inside, 0.499F).empty()) << degrees;
    EXPECT_TRUE(scene.path(outside, inside, 0.502F).empty()) << degrees;
  }
}

TEST(Navigator, StartsAndEndsWhereverADiscCanLean) {
  // Points are moved clear of the obstacles, so many of these end up in notches between them.
  Scene scene(3);
  for (int i = 0; i < 12; ++i) scene.add(scene.random_shape(scene.point_within(5), 1.5F));
  const Oracle oracle(scene.all(), 0.4F);
  int leaning = 0;
  for (int i = 0; i < 600; ++i) {
    const Vec2 point = scene.point_within(6);
    const std::vector<Vec2> stand = scene.path(point, point, 0.4F);
    if (stand.empty() || stand[0] == point) continue;
    ++leaning;
    const std::vector<Vec2> with_room = scene.path(point, point, 0.401F);
    if (with_room.empty() || oracle.shortest(widen(with_room[0]), {20, 0}) == kFar) continue;
    EXPECT_FALSE(scene.path(point, {20, 0}, 0.4F).empty()) << point.x << ' ' << point.y;
    EXPECT_FALSE(scene.path({20, 0}, point, 0.4F).empty()) << point.x << ' ' << point.y;
  }
  EXPECT_GT(leaning, 50);
}

TEST(Navigator, AnswersAndChargesAsANewOneWouldAfterAnyEdits) {
  Scene scene(1);
  const auto shape = [&] { return scene.random_shape(scene.point_within(20), 1); };
  for (int i = 0; i < 90; ++i) scene.add(shape());
  for (Tick tick = 0; tick < 40; ++tick) {
    for (int i = 0; i < 3; ++i) {
      const std::size_t index = scene.random() % scene.entities.size();
      scene.entities[index] = scene.random() % 4 == 0 ? std::vector<Obstacle>() : shape();
      scene.navigator.obstacles().set(static_cast<EntityId>(index + 1), scene.entities[index]);
    }
    Scene fresh;
    for (std::size_t i = scene.entities.size(); i-- > 0;) fresh.add(scene.entities[i]);
    fresh.navigator.set_ledger(scene.navigator.ledger());

    const Navigator::Query query{scene.point_within(20), scene.point_within(20), 0.4F, {}};
    scene.budget = {};
    scene.navigator.set_payer({&scene.budget, tick});
    fresh.navigator.set_payer({&fresh.budget, tick});
    EXPECT_EQ(scene.navigator.approach(query).corners, fresh.navigator.approach(query).corners);
    EXPECT_EQ(scene.budget.spent(), fresh.budget.spent());
    EXPECT_EQ(scene.navigator.ledger().hash(), fresh.navigator.ledger().hash());
  }
}

TEST(Navigator, ADoorRebuildsOnlyTheCellsAboutIt) {
  Scene scene;
  add_map(scene, {"rooms", 128, 1});
  const auto built_for_a_search = [&] {
    const std::int64_t before = scene.navigator.ledger().debt(0);
    EXPECT_FALSE(scene.path({4, 4}, {124, 124}, 0.4F).empty());
    return scene.navigator.ledger().debt(0) - before;
  };
  const std::int64_t first = built_for_a_search();
  EXPECT_EQ(built_for_a_search(), 0);
  scene.add(obstacles_of({{5, 5}, {6, 6}}));
  const std::int64_t again = built_for_a_search();
  EXPECT_GT(again, 0);
  EXPECT_LT(again, first / 8);
}

TEST(Navigator, ASearchForAGoalThatIsShutInLeavesMostOfTheMapAlone) {
  Scene scene;
  add_map(scene, {"rooms", 192, 1});
  const std::vector<Vec2> fence = {{-9, -9}, {9, -9}, {0, 9}, {-9, -9}};
  scene.add(obstacles_of(shapes::chain(fence), {164, 164}));
  EXPECT_TRUE(scene.path({4, 4}, {164, 164}, 0.4F).empty());
  const std::uint64_t visited = scene.navigator.ledger().bytes();
  EXPECT_TRUE(scene.path({4, 4}, {-4, -4}, 0.4F).empty());
  EXPECT_LT(visited, scene.navigator.ledger().bytes() / 4);
}

TEST(Navigator, AGoalWaitsForCreditAndTakesNoneOfTheBuildingFromTheBudget) {
  Scene scene;
  add_map(scene, {"rooms", 64, 1});
  Ledger deep_in_debt;
  deep_in_debt.pay({}, 1'000'000'000, 1'000'000'000, 0, scene.budget);
  scene.navigator.set_ledger(deep_in_debt);
  scene.navigator.set_payer({&scene.budget, 0, Payer::kGoal});
  EXPECT_THROW(scene.path({4, 4}, {60, 60}, 0.4F), OutOfCredit);
  EXPECT_LT(scene.budget.spent(), 1000);
  scene.navigator.set_payer({&scene.budget, 1000, Payer::kGoal});
  EXPECT_FALSE(scene.path({4, 4}, {60, 60}, 0.4F).empty());
}

TEST(Navigator, AGoalBuildsALargeMapOverSeveralTicks) {
  Scene scene;
  add_map(scene, {"scatter10", 128, 1});
  int waits = 0;
  for (Tick tick = 0; tick < 20 && tick == waits; ++tick) {
    scene.navigator.begin_tick();
    scene.navigator.set_payer({&scene.budget, tick, Payer::kGoal});
    try {
      EXPECT_TRUE(scene.path({-5, -5}, {64.5F, 64.5F}, 0.4F).empty());
    } catch (const OutOfCredit&) {
      ++waits;
    }
  }
  EXPECT_GT(waits, 0);
  EXPECT_LT(waits, 20);
}

TEST(Navigator, ADiscThatDwarfsTheObstaclesGoesRoundThemAll) {
  Scene scene;
  add_map(scene, {"scatter20", 96, 1});
  const std::vector<Vec2> corners = scene.path({-45, 48}, {141, 48}, 40);
  EXPECT_GT(length_of({-45, 48}, corners), 300);
  EXPECT_LT(length_of({-45, 48}, corners), 330);
}

TEST(Navigator, EverNewRadiiStayWithinItsMemoryAndRunOutOfBudget) {
  Scene scene;
  scene.add(obstacles_of({{0, -1}, {1, 1}}));
  scene.budget = PhysicsBudget(PhysicsBudget::kUnitsPerTick);
  const auto ask_without_end = [&] {
    for (float radius = 0.1F;; radius += 1e-6F) {
      scene.path({-5, 0}, {-5, 1}, radius);
      ASSERT_LT(scene.navigator.cached_bytes(), 2 * scene.navigator.max_bytes());
      ASSERT_LT(radius, 0.2F);
    }
  };
  EXPECT_THROW(ask_without_end(), LimitExceeded);
}

}  // namespace
}  // namespace tickbox::nav
