// The guarantees about sweeps in docs/physics.md, over shapes, speeds, spins and tick rates.

#include <numbers>

#include "sim/collision/shape_query.h"
#include "tests/sim/physics/spin.h"

namespace tickbox::shapes {
namespace {

ColliderDef any_shape(Dice& dice) {
  switch (dice.below(5)) {
    case 0: return box(dice.between(0.5F, 2), 0.04F);
    case 1: return polygon(dice.star(8, 0.15F, 0.5F));
    default: return dice.convex(dice.one_in(2) ? 0.1F : 1);
  }
}

ColliderDef any_wall(Dice& dice) {
  switch (dice.below(3)) {
    case 0: return box(0.02F, 2000);
    case 1: return capsule(2000, 0.01F);
    default: return chain({{0, -1000}, {0, 0.3F}, {0, 1000}});
  }
}

float any_spin(Dice& dice) { return dice.one_in(4) ? 0 : dice.between(-300, 300); }

/// A body in free flight, and the exact distance between it and a fixed shape at any time.
struct Flight {
  explicit Flight(const BodyDef& thrown)
      : def(thrown), compound(make_compound_shape(def.colliders, 1)) {
    if (def.kind == BodyKind::kDynamic) centre = compound.centre_of_mass;
  }

  Pose pose_at(double seconds) const {
    const auto turn =
        static_cast<float>(std::remainder(def.angular_velocity * seconds, 2 * std::numbers::pi));
    const Rotation rotation = Rotation::of(def.angle + turn);
    const Vec2 middle = def.position + rotate(Rotation::of(def.angle), centre) +
                        def.velocity * static_cast<float>(seconds);
    return {middle - rotate(rotation, centre), rotation};
  }

  /// Returns the least distance within `seconds`, to within `error` above the truth.
  float closest_to(const CompoundShape& other, Vec2 position, float seconds, float error) const {
    const float speed = length(def.velocity) + std::abs(def.angular_velocity) * 1.1F;
    float closest = 1e9F;
    for (double at = 0; at < seconds;) {
      float distance = 1e9F;
      for (const Piece& own : compound.pieces) {
        for (const Piece& piece : other.pieces) {
          distance = std::min(
              distance,
              shape_distance(own.shape, pose_at(at), piece.shape, {position, {}}).distance);
        }
      }
      closest = std::min(closest, distance);
      at += (std::max(distance - std::min(closest, 0.05F), 0.F) + error) / speed;
      if (closest < -0.05F) break;
    }
    return closest;
  }

  BodyDef def;
  CompoundShape compound;
  Vec2 centre;
};

/// A body that flies past the origin, or spins near it, within a fifth of a second.
BodyDef any_flyer(Dice& dice, BodyKind kind, const ColliderDef& shape) {
  const float speed = dice.one_in(3) ? dice.between(1, 10) : dice.between(20, 1000);
  BodyDef def =
      body(kind, shape, {-1.7F - speed * dice.between(0, 0.05F), dice.between(-1, 1)}, {speed, 0});
  def.angle = dice.angle();
  def.angular_velocity = any_spin(dice);
  return def;
}

float whole_ticks(const Trial& trial, float seconds) {
  return std::round(seconds / trial.dt()) * trial.dt();
}

TEST(NothingTunnels, ASpinningBodyStaysOnItsSideOfAThinWall) {
  for_seeds(150, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(any_frame(dice));
    trial.wall(any_wall(dice));
    const ColliderDef shape = with_surface(any_shape(dice), dice.between(0, 1), dice.between(0, 1));
    BodyDef def = body(BodyKind::kDynamic, shape, {-dice.between(1.1F, 2), 0});
    def.velocity = heading(dice.between(-1, 1)) * dice.between(10, dice.one_in(2) ? 30 : 1000);
    def.angle = dice.angle();
    def.angular_velocity = either_sign(dice) * dice.between(20, 500);
    def.bullet = dice.one_in(3);
    const Flight flight(def);
    const BodyHandle shot = trial.add(def);
    trial.run(0.5F, [&] {
      const Pose pose = {trial.position(shot), Rotation::of(trial.angle(shot))};
      EXPECT_LT(to_world(pose, flight.centre).x, 0);
      for (const Piece& piece : flight.compound.pieces) {
        EXPECT_LT(bounds(piece.shape, pose).high.x, 0.15F) << "it pokes through";
      }
    });
    EXPECT_GT(trial.count(true), 0);
  });
}

TEST(NothingTunnels, ASpinningDrumKeepsItsBalls) {
  for_seeds(16, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(any_frame(dice), {0, -10});
    BodyDef def =
        body(BodyKind::kKinematic, chain({{-2, -2}, {2, -2}, {2, 2}, {-2, 2}, {-2, -2}}), {});
    def.angular_velocity = either_sign(dice) * dice.between(2, 60);
    const BodyHandle drum = trial.add(def);
    std::vector<BodyHandle> balls;
    for (const float x : {-1.5F, 0.F, 1.5F}) {
      const ColliderDef shape = dice.convex(dice.between(0.2F, 0.6F));
      balls.push_back(trial.dynamic(with_surface(shape, 0.3F, dice.between(0, 0.6F)), {x, -1.5F}));
    }
    trial.run(1, [&] {
      for (const BodyHandle ball : balls) {
        const Vec2 at = unrotate(Rotation::of(trial.angle(drum)), trial.position(ball));
        EXPECT_LT(std::max(std::abs(at.x), std::abs(at.y)), 2.05F);
      }
    });
  });
}

// The same scenes as for sensors, but solid: a pass is a hit or a miss as the exact flight says.
TEST(NearMiss, OnlyWhatIsHitDeflects) {
  for_seeds(300, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(any_frame(dice));
    const bool bat = dice.one_in(3);
    const ColliderDef target = dice.convex(dice.between(0.05F, 1));
    const Flight flight(
        any_flyer(dice, bat ? BodyKind::kKinematic : BodyKind::kDynamic, any_shape(dice)));
    const BodyHandle flyer = trial.add(flight.def);
    const BodyHandle other = bat || dice.one_in(2) ? trial.dynamic(target, {}) : trial.wall(target);
    const float seconds = whole_ticks(trial, 0.2F);
    trial.run(seconds);
    const float closest =
        flight.closest_to(make_compound_shape(listed({target}), 1), {}, seconds, 0.001F);
    if (closest < -0.004F) {
      EXPECT_GT(trial.count(true), 0) << closest;
    }
    if (closest < 0.004F) return;
    EXPECT_EQ(trial.count(true), 0) << closest;
    EXPECT_TRUE(near(trial.velocity(flyer), flight.def.velocity, 0.001F)) << closest;
    EXPECT_EQ(trial.velocity(other), Vec2{}) << closest;
  });
}

TEST(NearMiss, ABatsTipPassesWithinMillimetres) {
  for_seeds(60, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(any_frame(dice));
    ColliderDef shape = capsule(2, 0.05F);
    shape.offset = {0, 1};
    BodyDef def = body(BodyKind::kKinematic, shape, {});
    def.angular_velocity = either_sign(dice) * dice.between(1, dice.one_in(4) ? 20000 : 300);
    trial.add(def);
    const float gap = dice.between(0.003F, 0.03F);
    const BodyHandle ball = trial.dynamic(circle(0.1F), heading(dice.angle()) * (2.15F + gap));
    trial.run(0.3F);
    EXPECT_EQ(trial.velocity(ball), Vec2{});
    EXPECT_TRUE(trial.events.empty());
  });
}

// Its predicted sweep goes on through the wall, and meets what is behind.
TEST(NearMiss, WhatIsBehindAWallIsNeitherHitNorFelt) {
  for_seeds(200, [](std::uint32_t seed) {
    Dice dice(seed);
    const Frame frame = any_frame(dice);
    const ColliderDef wall = with_surface(any_wall(dice), dice.between(0, 0.3F), 0);
    const float restitution = dice.one_in(2) ? 0 : dice.between(0, 1);
    const ColliderDef shape = with_surface(dice.convex(0.2F), 0.3F, restitution);
    const Vec2 way = heading(either_sign(dice) * dice.between(0.3F, 1.2F));
    const float stride = dice.between(2.5F, 10);
    const ColliderDef hidden = dice.convex(0.5F);
    const Vec2 place = way * (0.6F / way.x) + dice.within(0.1F);
    const BodyKind kind = dice.one_in(2) ? BodyKind::kDynamic : BodyKind::kStatic;
    std::array<Vec2, 2> velocities;
    for (const bool shaded : {false, true}) {
      Trial trial(frame);
      trial.wall(wall);
      BodyDef def = body(BodyKind::kDynamic, shape, way * (-0.3F / way.x),
                         way * (stride * static_cast<float>(std::max(frame.tick_rate, 20))));
      def.fixed_rotation = seed % 2 == 0;
      const BodyHandle shot = trial.add(def);
      const BodyHandle other = trial.add(body(kind, hidden, shaded ? place : Vec2{50, 0}));
      trial.run(2 * trial.dt());
      EXPECT_EQ(trial.velocity(other), Vec2{});
      EXPECT_EQ(begins_of(trial, 2, 3), 0);
      velocities[shaded ? 1 : 0] = trial.velocity(shot);
    }
    EXPECT_TRUE(near(velocities[1], velocities[0], 0.01F));
  });
}

TEST(SweptSensors, EachArmOfAConcaveSensorIsACrossingOfItsOwn) {
  const std::vector<Vec2> fork = {{-2, 2},  {-2, -2}, {2, -2},  {2, 2},
                                  {1.F, 2}, {1, -1},  {-1, -1}, {-1, 2}};
  for_seeds(100, [&](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(any_frame(dice));
    trial.wall(as_sensor(polygon(fork)));
    const bool through_base = dice.one_in(3);
    const float from = dice.one_in(2) ? -3 : -1.5F;
    const float to = dice.one_in(2) ? 3 : 1.5F;
    const auto ticks = static_cast<float>(1 + seed % 4);
    BodyDef def = body(dice.one_in(2) ? BodyKind::kKinematic : BodyKind::kDynamic,
                       dice.convex(dice.between(0.01F, 0.6F)), {from, through_base ? -1.5F : 0.5F},
                       {(to - from) / (ticks * trial.dt()), 0});
    if (through_base && from > -2 && to < 2) def.angular_velocity = any_spin(dice);
    trial.add(def);
    trial.run(ticks * trial.dt());
    EXPECT_EQ(trial.count(true), through_base ? 1 : 2);
    EXPECT_EQ(trial.count(false), trial.count(true) - (to < 2 ? 1 : 0));
    EXPECT_TRUE(events_alternate(trial));
  });
}

TEST(SweptSensors, ReportExactlyWhatASpinningBodyCrosses) {
  for_seeds(300, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(any_frame(dice));
    ColliderDef own = any_shape(dice);
    ColliderDef target = dice.convex(dice.between(0.02F, 1));
    (dice.one_in(2) ? own : target).sensor = true;
    const Flight flight(
        any_flyer(dice, dice.one_in(2) ? BodyKind::kKinematic : BodyKind::kDynamic, own));
    trial.add(flight.def);
    trial.wall(target);
    const float seconds = whole_ticks(trial, 0.2F);
    trial.run(seconds);
    const float closest =
        flight.closest_to(make_compound_shape(listed({target}), 1), {}, seconds, 0.001F);
    if (closest < -0.002F) {
      EXPECT_GT(trial.count(true), 0) << closest;
    }
    if (closest > 0.003F) {
      EXPECT_EQ(trial.count(true), 0) << closest;
    }
    EXPECT_TRUE(events_alternate(trial));
  });
}

TEST(SweptSensors, ABladeMeetsItsTargetsInOrder) {
  for_seeds(60, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(any_frame(dice));
    const float side = either_sign(dice);
    for (const float angle : {2.F, 0.5F, 3.5F})
      trial.wall(dice.convex(0.03F), heading(side * angle) * dice.between(1, 4.9F));
    BodyDef def = body(BodyKind::kKinematic, as_sensor(any_bar(dice, 0, 5, 0.005F)), {});
    def.angular_velocity = side * dice.between(4, 6) / trial.dt();
    trial.add(def);
    trial.step();
    std::vector<std::pair<EntityId, bool>> seen;
    for (const CollisionEvent& event : trial.events) seen.emplace_back(event.a, event.begins);
    EXPECT_EQ(seen, (decltype(seen){
                        {2, true}, {2, false}, {1, true}, {1, false}, {3, true}, {3, false}}));
  });
}

// In one tick it flies down to a floor at 45 degrees, and as far again along it.
TEST(SweptSensors, FollowASlideRoundItsCorner) {
  for_seeds(100, [](std::uint32_t seed) {
    Dice dice(seed);
    Frame frame = any_frame(dice);
    frame.tick_rate = std::max(frame.tick_rate, 20);
    Trial trial(frame);
    const float leg = dice.between(1.5F, 2.9F);
    trial.wall(with_surface(box(100, 2), 0, 0), {0, -1.1F});
    trial.wall(as_sensor(dice.convex(0.05F)), {0, 0});
    trial.wall(as_sensor(dice.convex(0.05F)), {0, leg / 2});
    const ColliderDef shape = dice.one_in(2) ? circle(0.1F) : box(0.2F, 0.2F);
    BodyDef def = body(dice.one_in(2) ? BodyKind::kCharacter : BodyKind::kDynamic, shape,
                       {-leg, leg}, Vec2{2 * leg, -2 * leg} / trial.dt());
    def.fixed_rotation = true;
    const BodyHandle slider = trial.add(def);
    trial.step();
    EXPECT_TRUE(near(trial.position(slider), {leg, 0}, 0.05F));
    EXPECT_EQ(begins_of(trial, 2, 4), 1) << "the corner";
    EXPECT_EQ(begins_of(trial, 3, 4), 0) << "the straight line";
    EXPECT_TRUE(events_alternate(trial));
  });
}

TEST(SweptSensors, FollowABounce) {
  for_seeds(60, [](std::uint32_t seed) {
    Dice dice(seed);
    Frame frame = any_frame(dice);
    frame.tick_rate = std::max(frame.tick_rate, 20);
    Trial trial(frame);
    const float leg = dice.between(1, 2.9F);
    trial.wall(box(100, 2), {0, -1.1F});
    trial.wall(as_sensor(dice.convex(0.05F)), {0, 0});
    trial.wall(as_sensor(dice.convex(0.05F)), {0, leg});
    const BodyHandle ball = trial.dynamic(with_surface(circle(0.1F), 0, 1), {-leg, leg},
                                          Vec2{2 * leg, -2 * leg} / trial.dt());
    trial.step();
    EXPECT_TRUE(near(trial.position(ball), {leg, leg}, 0.05F));
    EXPECT_EQ(begins_of(trial, 2, 4), 1) << "the corner";
    EXPECT_EQ(begins_of(trial, 3, 4), 0) << "the straight line";
  });
}

TEST(SweptSensors, FollowACharacterOverAHill) {
  for_seeds(40, [](std::uint32_t seed) {
    Dice dice(seed);
    Frame frame = any_frame(dice);
    frame.tick_rate = std::max(frame.tick_rate, 20);
    Trial trial(frame, {0, -10});
    const float height = dice.between(1, 1.5F);
    trial.floor();
    trial.wall(as_sensor(circle(0.05F)), {-0.5F, 0.75F * height + 0.2F});
    trial.wall(as_sensor(circle(0.05F)), {0, 0.2F});
    trial.wall(polygon({{-2, 0}, {2, 0}, {0, height}}));
    const BodyHandle runner = trial.character(circle(0.2F), {-3, 0.2F});
    trial.run(0.2F);
    trial.run_at(runner, dice.between(7, 9) / trial.dt());
    trial.step();
    EXPECT_GT(trial.position(runner).x, 2);
    EXPECT_EQ(begins_of(trial, 2, 5), 1) << "on the hill";
    EXPECT_EQ(begins_of(trial, 3, 5), 0) << "under it";
  });
}

TEST(FreeFlight, StaysOnItsParabola) {
  for_seeds(100, [](std::uint32_t seed) {
    Dice dice(seed);
    const Vec2 gravity = dice.within(30);
    Trial trial(any_frame(dice), gravity);
    BodyDef def =
        body(BodyKind::kDynamic, any_shape(dice), {}, dice.within(dice.one_in(2) ? 5 : 500));
    def.angular_velocity = any_spin(dice);
    def.bullet = dice.one_in(2);
    const Flight flight(def);
    const BodyHandle stone = trial.add(def);
    // A companion just out of reach makes a spinning stick take its steps in slices.
    if (dice.one_in(2)) trial.dynamic(circle(0.05F), {0.8F, 0.8F}, def.velocity);
    float time = 0;
    int ticks = 0;
    trial.run(1, [&] {
      time = static_cast<float>(++ticks) * trial.dt();
      const Vec2 expected = flight.centre + def.velocity * time + gravity * (time * time / 2);
      const Pose pose = {trial.position(stone), Rotation::of(trial.angle(stone))};
      EXPECT_TRUE(near(to_world(pose, flight.centre), expected, 0.001F + 2e-5F * length(expected)));
    });
    EXPECT_TRUE(near(trial.velocity(stone), def.velocity + gravity * time,
                     0.001F + 2e-5F * length(def.velocity)));
    EXPECT_EQ(trial.physics.angular_velocity(stone), def.angular_velocity);
    EXPECT_TRUE(trial.events.empty());
  });
}

}  // namespace
}  // namespace tickbox::shapes
