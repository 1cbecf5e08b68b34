// Colliders with a surface velocity, under dynamic bodies and characters.

#include "tests/sim/physics/random_frame.h"
#include "tests/sim/seeds.h"

namespace tickbox::shapes {
namespace {

constexpr Vec2 kBeltGravity{0, -10};

/// A surface velocity is in the game's units, whatever the body's scale.
ColliderDef running(const Trial& trial, ColliderDef collider, Vec2 velocity) {
  collider.surface_velocity = velocity * trial.settings.units_per_meter;
  return collider;
}

float belt_speed(Dice& dice) { return dice.between(0.5F, 4) * (dice.one_in(2) ? 1 : -1); }

/// Adds a belt whose top is the line through the origin at `slope`, and runs at `speed` along it.
void add_belt(Trial& trial, Dice& dice, float slope, float speed, Vec2 drift = {}) {
  const bool mirrored = dice.one_in(3);
  const bool upside_down = dice.one_in(3);
  const float scale = dice.one_in(2) ? 1 : 2;
  const float below = upside_down ? 1 : -1;
  std::vector<ColliderDef> parts;
  switch (dice.below(5)) {
    case 0: parts = {chain({{-20, 0}, {-1, 0}, {1, 0}, {20, 0}})}; break;
    case 1:
      parts = {polygon({{-20, 0}, {20, 0}, {20, 2 * below}, {0, below}, {-20, 2 * below}})};
      break;
    case 2:
      parts = {capsule(40, 0.5F)};
      parts[0].angle = kPi / 2;
      parts[0].offset = {0, below / 2};
      break;
    default:
      for (int i = -20; i <= 20; ++i) {
        parts.push_back(box(1, 1));
        parts.back().offset = {static_cast<float>(i), below / 2};
      }
  }
  // The part across the surface counts for nothing.
  const Vec2 velocity = {mirrored != upside_down ? -speed : speed, dice.between(-1, 1)};
  for (ColliderDef& part : parts) part = running(trial, part, velocity);
  BodyDef def = body(drift == Vec2{} ? BodyKind::kStatic : BodyKind::kKinematic, {}, {}, drift);
  def.colliders = listed(parts);
  def.angle = slope + (upside_down ? kPi : 0);
  def.scale = scale;
  def.mirrored = mirrored;
  trial.add(def);
}

TEST(Belt, BringsACrateUpToItsSpeedByFriction) {
  for_seeds(60, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(random_frame(dice), kBeltGravity);
    const float slope = dice.one_in(2) ? 0 : dice.between(-0.3F, 0.3F);
    const float speed = belt_speed(dice);
    const Vec2 drift = dice.one_in(2) ? Vec2{} : dice.within(1);
    add_belt(trial, dice, slope, speed, drift);
    const Vec2 along = heading(slope);
    BodyDef def = body(BodyKind::kDynamic, box(1, 0.5F), perpendicular(along) * 0.25F, drift);
    def.angle = slope;
    const BodyHandle crate = trial.add(def);

    const float pull = 10 * (std::copysign(0.6F, speed) * along.x - along.y);
    const float time = std::floor(0.8F * speed / pull / trial.dt()) * trial.dt();
    trial.run(time);
    EXPECT_TRUE(near(trial.velocity(crate) - drift, along * (pull * time), 0.1F));
    trial.run(2);
    EXPECT_TRUE(near(trial.velocity(crate) - drift, along * speed, 0.01F));
  });
}

TEST(Belt, GivesTheSameOnEitherSideOfAContactAndOnEachSimdPath) {
  in_every_frame([](const Frame& frame) {
    for (const bool belt_first : {false, true}) {
      Trial trial(frame, kBeltGravity);
      Trial baseline(frame, kBeltGravity);
      baseline.settings.instruction_set = InstructionSet::kBaseline;
      baseline.physics = Physics(baseline.settings);
      BodyHandle tank;
      for (Trial* each : {&baseline, &trial}) {
        if (belt_first) each->wall(running(*each, box(40, 1), {2, 0}), {0, -0.5F});
        tank = each->dynamic(running(*each, box(2, 0.5F), {-1, 0}), {0, 0.25F});
        if (!belt_first) each->wall(running(*each, box(40, 1), {2, 0}), {0, -0.5F});
        each->run(1);
      }
      EXPECT_TRUE(near(trial.velocity(tank), {3, 0}, 0.01F));
      EXPECT_EQ(trial.physics.hash(), baseline.physics.hash());
    }
  });
}

TEST(Belt, RollsABallAndSpinsOneThatBounces) {
  for_seeds(40, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(random_frame(dice), kBeltGravity);
    const float speed = belt_speed(dice);
    add_belt(trial, dice, 0, speed);
    const float radius = dice.between(0.1F, 0.6F);
    const bool bounces = seed % 2 == 0;
    ColliderDef shape = circle(radius);
    shape.restitution = bounces ? 0.9F : 0;
    const BodyHandle ball = trial.dynamic(shape, {0, radius}, {0, bounces ? -8.F : 0});
    trial.run(0.6F);
    EXPECT_NEAR(trial.velocity(ball).x, speed / 3, 0.02F);
    EXPECT_NEAR(trial.physics.angular_velocity(ball) * radius, 2 * speed / 3, 0.03F);
    if (bounces) {
      EXPECT_NEAR(trial.velocity(ball).y, 7.2F - 6, 0.3F);
    }
  });
}

TEST(Belt, KeepsAwakeWhatItCarriesSlowlyOrHoldsAgainstAWall) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kBeltGravity);
    trial.wall(running(trial, box(10, 1), {1, 0}), {0, -0.5F});
    trial.wall(box(1, 4), {1, 2});
    const BodyHandle held = trial.dynamic(box(1, 0.5F), {0, 0.25F});
    trial.wall(running(trial, box(10, 1), {0.005F, 0}), {20, -0.5F});
    const BodyHandle slow = trial.dynamic(box(1, 0.5F), {20, 0.25F});
    trial.wall(running(trial, box(10, 1), {0, 1}), {40, -0.5F});
    const BodyHandle idle = trial.dynamic(box(1, 0.5F), {40, 0.25F});
    trial.run(2);
    EXPECT_FALSE(trial.physics.asleep(held));
    EXPECT_NEAR(trial.velocity(slow).x, 0.005F, 0.0005F);
    EXPECT_TRUE(trial.physics.asleep(idle));
  });
}

TEST(Belt, WakesAStackWhenItStartsAndLetsItSleepWhenItStops) {
  in_every_frame([](const Frame& frame) {
    for (const BodyKind kind : {BodyKind::kStatic, BodyKind::kKinematic}) {
      Trial trial(frame, kBeltGravity);
      const BodyHandle belt = trial.add(body(kind, box(10, 1), {0, -0.5F}));
      trial.dynamic(box(2, 0.5F), {0, 0.25F});
      const BodyHandle top = trial.dynamic(box(1, 0.5F), {0, 0.75F});
      for (const float speed : {0.F, 1.F, 0.F}) {
        trial.physics.set_collider(belt, 0, running(trial, box(10, 1), {speed, 0}));
        trial.run(2);
        EXPECT_TRUE(near(trial.velocity(top), {speed, 0}, 0.01F));
        EXPECT_EQ(trial.physics.asleep(top), speed == 0);
      }
      EXPECT_EQ(trial.count(false), 0);
    }
  });
}

TEST(Belt, CarriesACharacterThatStandsOrWalksOnIt) {
  for_seeds(80, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(random_frame(dice), kBeltGravity);
    const float slope = dice.one_in(2) ? 0 : dice.between(-0.7F, 0.7F);
    const float speed = belt_speed(dice);
    const float own = dice.one_in(2) ? 0 : belt_speed(dice);
    const Vec2 drift = dice.one_in(2) ? Vec2{} : Vec2{dice.between(-1, 1), dice.between(0, 1)};
    add_belt(trial, dice, slope, speed, drift);
    const BodyHandle hero = trial.character(metre_shapes()[seed % 4], {0, 1});
    trial.run(0.8F);
    const Vec2 from = trial.position(hero);
    trial.run(
        1, [&] { trial.run_at(hero, own); },
        [&] { EXPECT_TRUE(trial.state(hero).grounded && !trial.state(hero).blocked); });
    EXPECT_TRUE(near(trial.position(hero) - from, heading(slope) * (speed + own) + drift, 0.02F));
    EXPECT_TRUE(near(trial.velocity(hero), {own, 0}, 0.001F));
  });
}

TEST(Belt, QueuesCharactersAtAWallAndLetsThemWalkOrJumpAway) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kBeltGravity);
    trial.wall(running(trial, box(40, 1), {2, 0}), {0, -0.5F});
    trial.wall(box(1, 4), {2, 2});
    const BodyHandle rear = trial.character(box(1, 1), {-1.5F, 0.5F});
    const BodyHandle front = trial.character(box(1, 1), {0, 0.5F});
    trial.run(1, [&] { EXPECT_FALSE(trial.state(rear).blocked || trial.state(front).blocked); });
    EXPECT_TRUE(near(trial.position(rear), {0, 0.5F}, 0.002F));
    EXPECT_TRUE(near(trial.position(front), {1, 0.5F}, 0.002F));
    trial.set_velocity(rear, {-3, 0});
    trial.run(1);
    trial.set_velocity(rear, {0, 5});
    trial.run(0.5F);
    EXPECT_TRUE(near(trial.position(rear), {-1, 1.75F}, 0.02F));
  });
}

TEST(Belt, WithoutGravityCarriesACharacterOnlyWhileItTouches) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame);
    for (int i = -2; i < 9; ++i) {
      trial.wall(running(trial, box(1, 1), {2, 0}), {static_cast<float>(i), -0.5F});
    }
    const BodyHandle hero = trial.character(shape, {0, 0.5F});
    const auto expect_carried = [&](Vec2 own, Vec2 moved) {
      const Vec2 from = trial.position(hero);
      trial.run(
          0.5F, [&] { trial.set_velocity(hero, own); }, [] {});
      EXPECT_TRUE(near(trial.position(hero) - from, moved, 0.02F)) << own;
    };
    expect_carried({}, {1, 0});
    expect_carried({1, -3}, {1.5F, 0});
    expect_carried({0, 3}, {0, 1.5F});
  });
}

}  // namespace
}  // namespace tickbox::shapes
