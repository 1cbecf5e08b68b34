// The cuts between the pieces of a concave shape are invisible to everything.

#include "sim/collision/shape_query.h"
#include "tests/sim/physics/random_frame.h"
#include "tests/sim/seeds.h"

namespace tickbox::shapes {
namespace {

constexpr Vec2 kConcaveGravity{0, -10};

// The fixed frames include some that are far from the origin.
Frame frame_for(std::uint32_t seed) {
  Dice dice(~seed);
  return seed % 2 == 0 ? kFrames[seed / 2 % std::size(kFrames)] : random_frame(dice);
}

ColliderDef ell() { return polygon({{0, 0}, {12, 0}, {12, 4}, {4, 4}, {4, 12}, {0, 12}}); }

ColliderDef slippery(ColliderDef collider) {
  collider.friction = 0;
  return collider;
}

/// A body that stays put, whatever its kind.
BodyHandle add_anchored(Trial& trial, BodyKind kind, const ColliderDef& collider) {
  BodyDef def = body(kind, collider, {});
  def.gravity_scale = 0;
  def.mass = 1e9F;
  return trial.add(def);
}

BodyKind some_kind(Dice& dice) {
  constexpr std::array kKinds{BodyKind::kStatic, BodyKind::kKinematic, BodyKind::kDynamic};
  return kKinds[dice.below(kKinds.size())];
}

/// In metres, and negative if they overlap.
float gap_between(const Trial& trial, BodyHandle a, BodyHandle b) {
  const Physics& physics = trial.physics;
  const auto pose = [&](BodyHandle handle) {
    return Pose{physics.position(handle), Rotation::of(physics.angle(handle))};
  };
  float gap = 1e30F;
  for (const Piece& one : physics.compound(a)->pieces) {
    for (const Piece& other : physics.compound(b)->pieces) {
      gap = std::min(gap, shape_distance(one.shape, pose(a), other.shape, pose(b)).distance);
    }
  }
  return gap / trial.settings.units_per_meter;
}

std::vector<Vec2> rolling_hills(Dice& dice, std::uint32_t points) {
  const float waves = dice.between(0.2F, 0.8F);
  const float height = dice.between(0.3F, 1.5F);
  std::vector<Vec2> outline;
  for (std::uint32_t i = 0; i <= points; ++i) {
    const float x = 40 * static_cast<float>(i) / static_cast<float>(points) - 20;
    outline.push_back({x, height * heading(waves * x).y});
  }
  outline.insert(outline.end(), {{20, -20}, {-20, -20}});
  return outline;
}

TEST(Concave, ABallRollsThroughAValleyWithoutAHop) {
  for_seeds(32, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_for(seed), kConcaveGravity);
    const float bend = dice.between(4, 10);
    const float radius = dice.between(0.15F, 0.6F);
    const float turn = dice.between(0.01F, 0.04F);  // at each corner
    const float side = dice.one_in(2) ? 1 : -1;
    const int corners = static_cast<int>(0.6F / turn);
    const auto on_arc = [&](float angle, float from_centre) {
      return Vec2{0, bend} + heading(side * angle - kPi / 2) * from_centre;
    };
    std::vector<Vec2> outline;
    for (int i = -corners; i <= corners; ++i) {
      outline.push_back(on_arc(static_cast<float>(i) * turn, bend));
    }
    const float floor = -dice.between(0.05F, 3);
    outline.insert(outline.end(), {{outline.back().x, floor}, {outline.front().x, floor}});
    const BodyHandle valley = add_anchored(trial, some_kind(dice), slippery(polygon(outline)));

    const float step = std::min(trial.dt(), 0.05F);
    const float start = (1.5F - static_cast<float>(corners)) * turn;
    // A contact's normal lasts a step, so a step must not take the ball far round the bend.
    const float speed = dice.between(2, std::min(20.F, 0.05F * bend / step));
    const BodyHandle ball =
        trial.dynamic(circle(radius), on_arc(start, bend * heading(turn / 2).x - radius),
                      heading(side * start) * (side * speed));
    const auto energy = [&] {
      return length_squared(trial.velocity(ball)) / 2 + 10 * trial.position(ball).y;
    };
    // A step is a straight line, which cuts under the bend.
    const float stride = length(trial.velocity(ball)) * step + 5 * step;
    const float sag = 0.004F + stride * (stride / bend + turn) / 2;
    const float at_first = energy();
    SCOPED_TRACE(testing::Message()
                 << "speed " << speed << ", turn " << turn << ", radius " << radius);
    for (float time = 0; side * trial.position(ball).x < 0.25F * bend; time += trial.dt()) {
      ASSERT_LT(time, 5);
      trial.step();
      const float gap = gap_between(trial, valley, ball);
      ASSERT_TRUE(gap > -sag && gap < 0.002F) << gap << " at " << trial.position(ball);
      // Each corner takes the part of the speed that goes into it.
      ASSERT_GT(energy(), 0.93F * at_first) << trial.position(ball);
      ASSERT_LT(energy(), (1.01F + step) * at_first) << trial.position(ball);
    }
    EXPECT_EQ(trial.events.size(), 1);
  });
}

TEST(Concave, AFlatSideSlidesAsOneFace) {
  // The comb's back is cut between its teeth.
  std::vector<Vec2> comb;
  for (int i = 0; i <= 24; ++i)
    comb.push_back({static_cast<float>(i) / 2 - 6, i % 2 == 0 ? -1 : -0.015F});
  comb.insert(comb.end(), {{6, 0}, {2, 0.0001F}, {0, 0}, {-2, 0.0001F}, {-6, 0}});
  in_every_frame_and_shape([&](const Frame& frame, const ColliderDef& shape) {
    for (const BodyKind kind : {BodyKind::kStatic, BodyKind::kKinematic, BodyKind::kDynamic}) {
      Trial trial(frame, kConcaveGravity);
      add_anchored(trial, kind, slippery(polygon(comb)));
      BodyDef def = body(BodyKind::kDynamic, shape, {-5, 0.5F}, {8, 0});
      def.fixed_rotation = true;
      const BodyHandle slider = trial.add(def);
      trial.run(1, [&] { EXPECT_NEAR(trial.position(slider).y, 0.5F, 0.005F); });
      EXPECT_NEAR(trial.velocity(slider).x, 8, 0.08F);
      EXPECT_EQ(trial.events.size(), 1);
    }
  });
}

TEST(Concave, ConcaveBodiesPileUpWithoutSinkingIntoOneAnother) {
  for_seeds(8, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_for(seed), kConcaveGravity);
    std::vector<BodyHandle> bodies{trial.wall(polygon({{-3, -2},
                                                       {3, -2},
                                                       {3, 30},
                                                       {1.5F, 30},
                                                       {1.5F, 1},
                                                       {0, 0},
                                                       {-1.5F, 1},
                                                       {-1.5F, 30},
                                                       {-3, 30}}))};
    for (int i = 0; i < 6; ++i) {
      const Vec2 place{i % 2 == 0 ? -0.7F : 0.7F, 1.5F + 0.8F * static_cast<float>(i)};
      bodies.push_back(trial.dynamic(polygon(dice.star(6 + dice.below(10), 0.35F, 0.7F)), place));
    }
    trial.run(4);
    for (std::size_t i = 1; i < bodies.size(); ++i) {
      EXPECT_GT(trial.position(bodies[i]).y, 0);
      for (std::size_t j = 0; j < i; ++j) {
        EXPECT_GT(gap_between(trial, bodies[i], bodies[j]), -0.02F) << i << " and " << j;
      }
    }
  });
}

TEST(Concave, ARayIgnoresThePolygonThatItStartsInAndHitsOnlyTheOutline) {
  for_seeds(32, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_for(seed));
    std::vector<Vec2> points = dice.star(seed % 16 == 5 ? 2100 : 5 + dice.below(40), 2, 5);
    if (dice.one_in(2)) std::reverse(points.begin(), points.end());
    add_anchored(trial, some_kind(dice), polygon(points));
    for (int ray = 0; ray < 50; ++ray) {
      const Vec2 from = dice.within(6);
      const Vec2 path = heading(dice.angle()) * 20;
      int crossings = 0;
      float nearest = 2;
      Vec2 face;
      bool clear = true;  // of what rounding decides
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec2 edge = points[(i + 1) % points.size()] - points[i];
        const float at = cross(points[i] - from, edge) / cross(path, edge);
        const float along = cross(points[i] - from, path) / cross(path, edge);
        const bool crosses = along >= 0 && along <= 1;
        clear &= std::abs(cross(points[i] - from, path)) > 0.01F &&
                 (!crosses || std::abs(cross(points[i] - from, normalized(edge))) > 0.005F);
        if (!crosses || at < 0) continue;
        ++crossings;
        if (at < nearest) std::tie(nearest, face) = std::pair(at, normalized(edge));
      }
      if (!clear) continue;
      const auto hit =
          trial.physics.raycast(trial.point_in(from), trial.point_in(from + path), kAllLayers);
      ASSERT_EQ(hit.has_value(), crossings > 0 && crossings % 2 == 0) << from << path;
      if (!hit) continue;
      const Vec2 off = (hit->point - trial.point_in(from + path * nearest)) / frame_for(seed).unit;
      EXPECT_NEAR(dot(off, hit->normal), 0, 0.001F);
      EXPECT_NEAR(dot(hit->normal, normalized(trial.vector_in(face))), 0, 1e-4F);
    }
  });
}

TEST(Concave, QueriesDoNotFindACutEvenFromExactlyOnIt) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame);
    trial.wall(ell());
    for (int i = 1; i < 40; ++i) {
      const float along = static_cast<float>(i) / 10;
      for (const Vec2 inside : {Vec2{along, along}, Vec2{along, 4}, Vec2{4, along}}) {
        const Vec2 from = trial.point_in(inside);
        EXPECT_EQ(trial.physics.overlap(from, 0, kAllLayers).size(), 1) << inside;
        for (const Vec2 to : {Vec2{30, 30}, Vec2{30, -9}, Vec2{-9, 30}, Vec2{-9, -9}}) {
          EXPECT_FALSE(trial.physics.raycast(from, trial.point_in(to), kAllLayers)) << inside;
        }
      }
    }
    const auto corner =
        trial.physics.raycast(trial.point_in({9, 9}), trial.point_in({}), kAllLayers);
    ASSERT_TRUE(corner);
    EXPECT_NEAR(dot(corner->normal, normalized(trial.vector_in({1, 1}))), std::sqrt(0.5F), 1e-4F);
  });
}

TEST(Concave, ARayThatIsReflectedInACaveHitsItAgain) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame);
    // The cave is reached by a slit, along the line from (-9, -9).
    trial.wall(polygon({{-9, -9},
                        {9, -9},
                        {9, 9},
                        {-9, 9},
                        {-9, -9},
                        {-3, -2},
                        {-4, 3},
                        {3, 4},
                        {5, -3},
                        {-3, -2}}));
    Vec2 from = trial.point_in({});
    Vec2 path = trial.vector_in({19, 7});
    for (int bounce = 0; bounce < 30; ++bounce) {
      const auto hit = trial.physics.raycast(from, from + path, kAllLayers);
      ASSERT_TRUE(hit) << bounce;
      EXPECT_GT(hit->distance, 0);
      from = hit->point;
      path -= hit->normal * (2 * dot(path, hit->normal));
    }
  });
}

TEST(Concave, ACharacterLeavesAnEllByTheShortestWay) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    for (const BodyKind kind : {BodyKind::kStatic, BodyKind::kKinematic}) {
      for (const auto& [from, to] : {std::pair<Vec2, Vec2>{{1.4F, 1.6F}, {-0.5F, 1.6F}},
                                     {{1.6F, 1.4F}, {1.6F, -0.5F}},
                                     {{6, 3}, {6, 4.5F}},
                                     {{3.6F, 3.8F}, {4.5F, 4.5F}}}) {
        Trial trial(frame);
        add_anchored(trial, kind, ell());
        const BodyHandle hero = trial.character(shape, from);
        trial.step();
        EXPECT_TRUE(near(trial.position(hero), to, 0.005F)) << from;
        EXPECT_FALSE(trial.state(hero).crushed);
      }
    }
  });
}

TEST(Concave, ACharacterThatIsPutIntoAHillGetsOut) {
  for_seeds(32, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_for(seed), dice.one_in(2) ? kConcaveGravity : Vec2{});
    const std::vector<Vec2> outline = rolling_hills(dice, 10 + dice.below(150));
    const BodyHandle hill = add_anchored(
        trial, dice.one_in(2) ? BodyKind::kStatic : BodyKind::kKinematic, polygon(outline));
    const Vec2 from{dice.between(-8, 8), dice.between(-7, -1.5F)};
    const ColliderDef shape = dice.one_in(4) ? metre_shapes().back() : dice.convex(1);
    const BodyHandle hero = trial.character(shape, from);
    trial.step();
    EXPECT_FALSE(trial.state(hero).crushed);
    EXPECT_GT(gap_between(trial, hill, hero), -0.002F);
    EXPECT_LT(length(trial.position(hero) - from), 2.5F - from.y);
  });
}

TEST(Concave, ACharacterThatIsPutIntoTilesGetsOutButNotThroughAChain) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    for (const bool fenced : {false, true}) {
      Trial trial(frame);
      for (int x = -5; x <= 5; ++x) {
        for (int y = -7; y < 0; ++y) {
          trial.wall(box(1, 1), {static_cast<float>(x), static_cast<float>(y) + 0.5F});
        }
      }
      if (fenced) trial.wall(chain({{-9, 0}, {9, 0}}));
      const BodyHandle hero = trial.character(shape, {0.3F, -3.2F});
      trial.step();
      EXPECT_TRUE(near(trial.position(hero), {0.3F, fenced ? -7.5F : 0.5F}, 0.005F));
    }
  });
}

TEST(Concave, ACharacterIsCrushedInATunnelThatIsTooNarrow) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame);
    trial.wall(polygon(
        {{-9, -9}, {9, -9}, {9, -0.4F}, {-8, -0.4F}, {-8, 0.4F}, {9, 0.4F}, {9, 9}, {-9, 9}}));
    const BodyHandle hero = trial.character(box(1, 1), {});
    trial.run(0.2F, [&] { EXPECT_TRUE(trial.state(hero).crushed); });
    EXPECT_TRUE(near(trial.position(hero), {}, 0.11F));
  });
}

TEST(Concave, ACharacterDoesNotLandOnACutOfAOneWayPolygon) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kConcaveGravity);
    ColliderDef steps =
        polygon({{-3, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 5}, {-1, 5}, {-1, 1}, {-3, 1}});
    steps.one_way = {0, 1};
    const BodyHandle wall = trial.wall(steps);
    const BodyHandle hero = trial.character(box(1, 1), {0, 3});
    const std::vector<Piece>& pieces = trial.physics.compound(wall)->pieces;
    const auto on_its_way = [&](const Piece& piece) {
      return cast_shape(piece.shape, {}, trial.physics.compound(hero)->pieces[0].shape,
                        {Vec2{0, 3} * frame.unit, {}}, Vec2{0, -9} * frame.unit)
          .has_value();
    };
    ASSERT_GT(std::ranges::count_if(pieces, on_its_way), 1) << "it must cross a cut";
    trial.run(1.5F, [&] { EXPECT_FALSE(trial.state(hero).grounded); });
  });
}

TEST(Concave, ABodyThatIsPutIntoAHillIsReportedAndGetsOut) {
  for_seeds(32, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_for(seed), dice.one_in(2) ? kConcaveGravity : Vec2{});
    const BodyHandle hill =
        add_anchored(trial, some_kind(dice), polygon(rolling_hills(dice, 10 + dice.below(100))));
    const BodyHandle stone = trial.dynamic(dice.convex(dice.between(0.2F, 1.5F)),
                                           {dice.between(-8, 8), dice.between(-4, -1.5F)});
    trial.step();
    EXPECT_EQ(trial.count(true), 1);
    for (float time = 0; time < 4 && gap_between(trial, hill, stone) < -0.01F; time += trial.dt()) {
      ASSERT_EQ(trial.events.size(), 1);
      trial.step();
    }
    EXPECT_GT(gap_between(trial, hill, stone), -0.01F) << trial.position(stone);
  });
}

TEST(Concave, ABodyAcrossTheBendOfAChainOrDeepInTilesIsReported) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    for (const float rise : {0.F, 1.F, 3.F, 20.F}) {
      Trial trial(frame);
      trial.wall(chain({{-3, rise}, {0, 0}, {3, rise}}));
      trial.dynamic(shape, {0.05F, 0.1F});
      trial.step();
      EXPECT_EQ(trial.count(true), 1) << rise;
    }
    Trial trial(frame);
    for (const float x : {-2.F, 0.F, 2.F}) {
      for (const float y : {-2.F, 0.F, 2.F}) trial.wall(box(2, 2), {x, y});
    }
    const BodyHandle stone = trial.dynamic(shape, {0.2F, 0.1F});
    trial.run(1);
    EXPECT_EQ(trial.physics.touching(stone), std::vector<EntityId>{5});
    EXPECT_EQ(trial.events.size(), 1);
  });
}

ColliderDef many_pieces(Dice& dice) {
  switch (dice.below(3)) {
    case 0: return polygon(dice.star(9 + dice.below(16), 0.5F, 0.5F));
    case 1: return polygon(dice.star(6 + dice.below(8), 0.25F, 0.6F));
    default:
      return polygon({{-0.5F, -0.5F},
                      {0.5F, -0.5F},
                      {0.5F, -0.2F},
                      {-0.2F, -0.2F},
                      {-0.2F, 0.2F},
                      {0.5F, 0.2F},
                      {0.5F, 0.5F},
                      {-0.5F, 0.5F}});
  }
}

TEST(Concave, APolygonThatIsPutIntoAWallLeavesItGentlyAsAWhole) {
  for_seeds(60, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_for(seed));
    const float thickness = dice.between(0.3F, 3);
    const std::uint32_t form = dice.below(3);
    const BodyKind kind = dice.one_in(2) ? BodyKind::kStatic : BodyKind::kKinematic;
    const float half = thickness / 2;
    const BodyHandle wall = add_anchored(
        trial, kind,
        form == 0   ? box(20, thickness)
        : form == 1 ? polygon({{-9, -half}, {9, -half}, {9, 9}, {8, 9}, {8, half}, {-9, half}})
                    : circle(half + 0.3F));
    BodyDef def = body(BodyKind::kDynamic, many_pieces(dice), dice.within(half));
    def.angle = dice.angle();
    const BodyHandle stone = trial.add(def);
    trial.run(2);
    EXPECT_GT(gap_between(trial, wall, stone), -0.01F) << form;
    EXPECT_LT(length(trial.velocity(stone)), 0.05F) << form;
  });
}

TEST(Concave, APolygonThatIsPushedOutAtSeveralPointsKeepsNoSpeed) {
  for_seeds(45, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_for(seed));
    const BodyHandle disc = trial.wall(circle(2));
    BodyDef def =
        body(BodyKind::kDynamic, polygon({{-1, -1}, {1, -1}, {1, 0}, {0, 0}, {0, 1}, {-1, 1}}),
             dice.within(1));
    def.angle = dice.angle();
    const BodyHandle stone = trial.add(def);
    trial.run(3);
    EXPECT_GT(gap_between(trial, disc, stone), -0.01F);
    EXPECT_LT(length(trial.velocity(stone)), 0.05F);
    EXPECT_LT(std::abs(trial.physics.angular_velocity(stone)), 0.05F);
  });
}

TEST(Concave, APolygonThatIsPutOverAPegGetsOffIt) {
  in_every_frame([](const Frame& frame) {
    for (const ColliderDef& shape : {circle(0.3F), box(0.5F, 0.5F)}) {
      for (const BodyKind kind : {BodyKind::kStatic, BodyKind::kKinematic}) {
        Trial trial(frame);
        BodyDef def = body(BodyKind::kDynamic, ell(), {-1.4F, -1.6F});
        def.fixed_rotation = true;
        const BodyHandle plate = trial.add(def);
        const BodyHandle peg = add_anchored(trial, kind, shape);
        trial.run(1.5F);
        EXPECT_NEAR(gap_between(trial, plate, peg), 0, 0.01F);
        EXPECT_TRUE(near(trial.position(plate), {0.275F, -1.6F}, 0.04F));
      }
    }
  });
}

TEST(Concave, ASlitIsNoSurfaceWhateverPointsLieAlongIt) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame);
    trial.wall(polygon({{-9, 0},
                        {-9, -9},
                        {9, -9},
                        {9, 9},
                        {-9, 9},
                        {-9, 0},
                        {-6, 0},
                        {-3, 0},
                        {-3, 3},
                        {3, 3},
                        {3, -3},
                        {-3, -3},
                        {-3, 0}}));
    const BodyHandle ball = trial.dynamic(circle(0.2F), {-5, 0.5F});
    trial.run(2);
    EXPECT_GT(trial.position(ball).x, -2.82F);
  });
}

TEST(Concave, AVeryLongRayIgnoresThePolygonThatItStartsJustInside) {
  Trial trial(Frame{});
  trial.wall(polygon({{0, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}));
  EXPECT_FALSE(trial.physics.raycast({0.99F, 1.5F}, {100'000, 1.5F}, kAllLayers));
}

TEST(Concave, ACharacterThatGetsOutOfAHillDoesNotFlingWhatLiesOnIt) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kConcaveGravity);
    trial.wall(ell());
    const BodyHandle hero = trial.character(shape, {8, 2.5F});
    const BodyHandle crate = trial.dynamic(box(1, 1), {8.2F, 4.5F});
    trial.run(0.5F, [&] { EXPECT_LT(length(trial.velocity(crate)), 4); });
    EXPECT_GT(trial.position(hero).y, 4.49F);
  });
}

TEST(Concave, ACharacterGetsOutOfAHillOfThousandsOfPoints) {
  for (const float depth : {3.F, 15.F}) {
    Trial trial(Frame{}, kConcaveGravity);
    std::vector<Vec2> outline;
    for (int i = -3000; i <= 3000; ++i) {
      const float x = static_cast<float>(i) / 100;
      outline.push_back({x, 0.2F * heading(5 * x).y});
    }
    outline.insert(outline.end(), {{30, -80}, {-30, -80}});
    const BodyHandle hill = trial.wall(polygon(outline));
    const BodyHandle hero = trial.character(capsule(0.8F, 0.4F), {3, -depth});
    trial.physics.budget() = PhysicsBudget(PhysicsBudget::kUnitsPerTick);
    trial.step();
    EXPECT_FALSE(trial.state(hero).crushed) << depth;
    EXPECT_GT(gap_between(trial, hill, hero), -0.002F) << depth;
  }
}

TEST(Concave, CharactersThatAreBuriedBeyondHopeAreCrushedAndDoNotEndTheMatch) {
  Trial trial(Frame{});
  for (int x = -45; x <= 45; ++x) {
    for (int y = -45; y <= 45; ++y)
      trial.wall(box(1, 1), {static_cast<float>(x), static_cast<float>(y)});
  }
  std::vector<BodyHandle> buried;
  for (int i = -10; i < 10; ++i)
    buried.push_back(trial.character(box(0.8F, 0.8F), {static_cast<float>(i), 0}));
  for (int tick = 0; tick < 3; ++tick) {
    trial.physics.budget() = PhysicsBudget(PhysicsBudget::kUnitsPerTick);
    trial.step();
    for (const BodyHandle hero : buried) EXPECT_TRUE(trial.state(hero).crushed);
  }
}

}  // namespace
}  // namespace tickbox::shapes
