#include "sim/collision/shape_query.h"
#include "tests/sim/seeds.h"
#include "tests/sim/trial.h"

namespace tickbox::shapes {
namespace {

ColliderDef with_restitution(ColliderDef collider, float restitution) {
  collider.restitution = restitution;
  return collider;
}

ColliderDef thin_wall(Dice& dice) {
  switch (dice.below(3)) {
    case 0: return box(0.02F, 4000);
    case 1: return capsule(4000, 0.01F);
    default: return chain({{0, -2000}, {0, 0}, {0, 2000}});
  }
}

ColliderDef missile(Dice& dice) {
  switch (dice.below(6)) {
    case 0: return box(1.5F, 0.04F);
    case 1: return polygon(dice.star(8, 0.1F, 0.5F));
    default: return dice.convex(dice.one_in(2) ? 0.1F : 1);
  }
}

const Frame& frame_of(std::uint32_t seed) { return kFrames[seed % std::size(kFrames)]; }

Vec2 centre_of(const Trial& trial, BodyHandle handle) {
  const CompoundShape& compound = *trial.physics.compound(handle);
  return trial.position(handle) +
         rotate(Rotation::of(trial.angle(handle)), compound.centre_of_mass / compound.scale);
}

TEST(Tunnelling, NothingPassesAThinWall) {
  for_seeds(400, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_of(seed));
    const bool moving = dice.one_in(3);
    const BodyHandle wall = moving
                                ? trial.kinematic(thin_wall(dice), {}, {dice.between(-300, 0), 0})
                                : trial.wall(thin_wall(dice));
    BodyDef def = body(BodyKind::kDynamic, with_restitution(missile(dice), dice.between(0, 1)), {});
    def.position = {dice.between(-9, -1), 0};
    def.velocity = heading(dice.between(-1.2F, 1.2F)) * dice.between(100, 1000);
    def.angle = dice.angle();
    def.angular_velocity = dice.one_in(2) ? 0 : dice.between(-100, 100);
    const BodyHandle shot = trial.add(def);
    trial.run(0.5F, [&] { EXPECT_LT(centre_of(trial, shot).x, trial.position(wall).x); });
    EXPECT_GT(trial.count(true), 0);
  });
}

TEST(Tunnelling, AFastWallSweepsUpASleeper) {
  for_seeds(100, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_of(seed));
    const BodyHandle sleeper = trial.dynamic(missile(dice), {dice.between(1, 20), 0.3F});
    const BodyHandle wall = trial.kinematic(thin_wall(dice), {}, {dice.between(100, 1000), 0});
    trial.run(0.3F, [&] { EXPECT_GT(centre_of(trial, sleeper).x, trial.position(wall).x); });
  });
}

TEST(Tunnelling, ABulletHandsItsMomentumToTheNearerPlank) {
  for_seeds(100, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_of(seed));
    BodyDef plank = body(BodyKind::kDynamic, box(0.05F, 400), {dice.between(1, 20), 0});
    plank.mass = 9;
    plank.fixed_rotation = true;
    const BodyHandle nearer = trial.add(plank);
    plank.position.x += 2;
    const BodyHandle farther = trial.add(plank);
    const float speed = dice.between(100, 1000);
    BodyDef bullet = body(BodyKind::kDynamic, dice.convex(0.1F), {}, {speed, 0});
    bullet.mass = 1;
    bullet.bullet = true;
    const BodyHandle shot = trial.add(bullet);
    trial.run(0.3F, [&] { EXPECT_LT(centre_of(trial, shot).x, trial.position(nearer).x); });
    ASSERT_FALSE(trial.events.empty());
    EXPECT_EQ(trial.events[0].a, 1);
    const Vec2 momentum =
        trial.velocity(shot) + (trial.velocity(nearer) + trial.velocity(farther)) * 9;
    EXPECT_TRUE(near(momentum, {speed, 0}, speed / 100));
  });
}

TEST(Tunnelling, SensorsAreCrossedInOrder) {
  for_seeds(200, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_of(seed));
    for (const float x : {9.F, 3.F}) {
      ColliderDef gate = thin_wall(dice);
      gate.sensor = true;
      trial.wall(gate, {x, 0.1F});
    }
    const auto kind = static_cast<BodyKind>(1 + dice.below(3));
    trial.add(
        body(kind, missile(dice), {}, heading(dice.between(-1, 1)) * dice.between(100, 1000)));
    trial.run(0.3F);
    std::vector<std::pair<EntityId, bool>> seen;
    for (const CollisionEvent& event : trial.events) seen.emplace_back(event.a, event.begins);
    EXPECT_EQ(seen, (decltype(seen){{2, true}, {2, false}, {1, true}, {1, false}}));
  });
}

TEST(Tunnelling, ANearMissChangesNothing) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame);
    trial.wall(shape, {7, 1.03F});
    trial.dynamic(shape, {11, -1.03F});
    const BodyHandle shot = trial.dynamic(shape, {}, {300, 0});
    trial.run(0.2F);
    EXPECT_TRUE(near(trial.velocity(shot), {300, 0}, 0.01F));
    EXPECT_TRUE(trial.events.empty());
  });
}

// A sharp tip on the floor meets the wall exactly where that wall is buried in the floor.
TEST(Tunnelling, AWedgeSlidesIntoACornerOfOverlappingWalls) {
  const std::vector<ColliderDef> wedges = {
      polygon({{-0.3F, 0}, {0.3F, 0}, {-0.2F, 0.3F}}),
      polygon({{-0.5F, 0}, {0.5F, 0}, {-0.5F, 0.06F}}),
      polygon({{-0.4F, 0}, {0.4F, 0}, {0, 0.2F}, {-0.1F, 0.5F}, {-0.4F, 0.4F}})};
  in_every_frame([&](const Frame& frame) {
    for (ColliderDef wedge : wedges) {
      for (const float speed : {2.F, 9.F, 35.F}) {
        for (const float overlap : {0.025F, 1.F}) {
          SCOPED_TRACE(testing::Message() << speed << " m/s, overlap " << overlap);
          Trial trial(frame, {0, -10});
          trial.wall(box(8 + 2 * overlap, 0.05F), {0, -0.025F});
          trial.wall(box(0.05F, 8 + 2 * overlap), {4.025F, 4});
          wedge.friction = 0;
          const BodyHandle slider = trial.dynamic(wedge, {2.5F, 0});
          trial.run(0.3F);
          trial.set_velocity(slider, {speed, 0});
          trial.run(1.5F, [&] {
            EXPECT_LT(centre_of(trial, slider).x, 4);
            EXPECT_GT(centre_of(trial, slider).y, 0);
          });
          EXPECT_LT(trial.velocity(slider).x, 0.1F);
        }
      }
    }
  });
}

TEST(Tunnelling, AClosedBoxNeverLosesABody) {
  for_seeds(24, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_of(seed), dice.one_in(2) ? Vec2{0, -10} : Vec2{});
    if (dice.one_in(2)) {
      trial.wall(chain({{-4, -4}, {4, -4}, {4, 4}, {-4, 4}, {-4, -4}}));
    } else {
      for (const float side : {-4.F, 4.F}) {
        trial.wall(box(0.05F, 8), {side, 0});
        for (int i = 0; i < 4; ++i)
          trial.wall(box(2, 0.05F), {2 * static_cast<float>(i) - 3, side});
      }
    }
    std::vector<BodyHandle> bodies;
    for (const float x : {-2.F, 0.F, 2.F}) {
      for (const float y : {-2.F, 0.F, 2.F}) {
        bodies.push_back(
            trial.dynamic(with_restitution(missile(dice), dice.between(0, 1)), {x, y}));
      }
    }
    const auto kick = [&] {
      if (!dice.one_in(4)) return;
      trial.set_velocity(bodies[dice.below(bodies.size())], dice.within(dice.one_in(2) ? 700 : 50));
    };
    trial.run(120 * trial.dt(), kick, [&] {
      for (const BodyHandle handle : bodies) {
        const Vec2 centre = centre_of(trial, handle);
        EXPECT_LT(std::max(std::abs(centre.x), std::abs(centre.y)), 4.1F);
      }
    });
  });
}

// Where walls meet or overlap, a face that the body has sunk into may be buried and push nothing.
TEST(Tunnelling, ABodyThatStartsSunkAtASeamStaysOnItsSide) {
  for_seeds(300, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(frame_of(seed));
    const float bend = dice.between(-1.2F, 1.2F);
    const float thickness = dice.between(0.02F, 0.2F);
    const float overlap = dice.one_in(2) ? 0 : dice.between(0, 0.1F);
    const bool thin = dice.one_in(3);
    const Vec2 left = heading(kPi - bend / 2);
    const Vec2 right = heading(bend / 2);
    if (thin) trial.wall(chain({left * 100, {}, right * 100}));
    for (const Vec2 along : {left, right}) {
      const Vec2 down = perpendicular(along) * (along.x > 0 ? -thickness : thickness);
      const Vec2 root = along * (bend > 0 ? -overlap : 0);
      if (!thin) trial.wall(polygon({root, along * 100, along * 100 + down, root + down}));
    }
    const auto ground_at = [&](float x) { return std::abs(x) * right.y / right.x; };

    BodyDef def = body(BodyKind::kDynamic, dice.convex(dice.between(0.1F, 1)), {});
    def.angle = dice.angle();
    def.position = {dice.between(-0.2F, 0.2F), 2};
    const Convex shape = make_compound_shape(def.colliders, 1).pieces[0].shape;
    const Convex surface_left =
        make_compound_shape(listed({chain({left * 9, {}})}), 1).pieces[0].shape;
    const Convex surface_right =
        make_compound_shape(listed({chain({right * 9, {}})}), 1).pieces[0].shape;
    const float sunk = dice.between(0, 0.45F) * shape.inner_radius;
    for (int i = 0; i < 30; ++i) {
      const Pose pose = {def.position, Rotation::of(def.angle)};
      def.position.y -= sunk + std::min(shape_distance(surface_left, {}, shape, pose).distance,
                                        shape_distance(surface_right, {}, shape, pose).distance);
    }
    def.velocity = heading(-dice.between(0, kPi)) * dice.between(5, 300);
    const BodyHandle shot = trial.add(def);
    trial.run(2 * trial.dt(), [&] {
      const Vec2 centre = centre_of(trial, shot);
      EXPECT_GT(centre.y, ground_at(centre.x) - thickness);
    });
  });
}

}  // namespace
}  // namespace tickbox::shapes
