// Characters on ground that moves.

#include "tests/sim/trial.h"

namespace tickbox::shapes {
namespace {

constexpr Vec2 kRideGravity{0, -20};

JointDef pin(Vec2 anchor_a, Vec2 anchor_b) {
  JointDef joint;
  joint.kind = JointKind::kRevolute;
  joint.anchor_a = anchor_a;
  joint.anchor_b = anchor_b;
  return joint;
}

TEST(CharacterRide, RidesALiftEveryWayFromItsFirstTick) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    for (const Vec2 solid_side : {Vec2{}, Vec2{0, 1}}) {
      Trial trial(frame, kRideGravity);
      ColliderDef deck = box(4, 0.5F);
      deck.one_way = solid_side;
      const BodyHandle hero = trial.character(shape, {0, 0.5F});
      const BodyHandle lift = trial.kinematic(deck, {0, -0.25F});
      for (const Vec2 velocity : {Vec2{1, -3}, Vec2{-9, 30}, Vec2{0, -30}, Vec2{4, 0}}) {
        trial.set_velocity(lift, velocity);
        trial.run(0.2F, [&] {
          EXPECT_TRUE(near(trial.position(hero) - trial.position(lift), {0, 0.75F}, 0.002F));
          EXPECT_TRUE(trial.state(hero).grounded && !trial.state(hero).blocked);
        });
      }
      EXPECT_EQ(trial.events.size(), 1);
    }
  });
}

TEST(CharacterRide, KeepsItsPlaceOnALiftThatTurns) {
  in_every_frame([](const Frame& frame) {
    for (const float spin : {-0.6F, 0.6F}) {
      for (const ColliderDef& shape : {box(1, 1), circle(0.5F)}) {
        Trial trial(frame, kRideGravity);
        const BodyHandle lift = trial.kinematic(box(10, 0.5F), {0, -0.25F});
        trial.physics.set_angular_velocity(lift, spin);
        const BodyHandle hero = trial.character(shape, {3, 0.5F});
        trial.run(1, [&] { EXPECT_TRUE(trial.state(hero).grounded); });
        const Vec2 place = trial.position(hero) - trial.position(lift);
        EXPECT_NEAR(dot(place, heading(spin)), 3, 0.5F);
        EXPECT_EQ(trial.events.size(), 1);
      }
    }
  });
}

TEST(CharacterRide, JumpsClearOfARisingLiftAndLandsOnItAgain) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kRideGravity);
    const BodyHandle lift = trial.kinematic(box(4, 0.5F), {0, -0.25F}, {0, 12});
    const BodyHandle hero = trial.character(box(1, 1), {0, 0.5F});
    const auto height = [&] { return trial.position(hero).y - trial.position(lift).y - 0.75F; };
    trial.step();
    trial.set_velocity(hero, {0, 10});
    trial.run(0.5F);
    EXPECT_NEAR(height(), 2.5F, 0.02F);
    trial.run(0.7F);
    EXPECT_NEAR(height(), 0, 0.001F);
    EXPECT_TRUE(trial.state(hero).grounded);
  });
}

TEST(CharacterRide, AWallSweepsItOffALift) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kRideGravity);
    trial.wall(box(1, 4), {2, 2.2F});
    trial.kinematic(box(2, 0.5F), {0, -0.25F}, {4, 0});
    const BodyHandle hero = trial.character(box(1, 1), {0, 0.5F});
    trial.run(1.2F, [&] { EXPECT_LT(trial.position(hero).x, 1.002F); });
    EXPECT_LT(trial.position(hero).y, -1);
  });
}

TEST(CharacterRide, RidesOnAnotherCharacter) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kRideGravity);
    trial.kinematic(box(40, 0.5F), {0, -0.25F}, {-1, 2});
    const BodyHandle rider = trial.character(box(1, 1), {0.2F, 1.5F});
    const BodyHandle carrier = trial.character(box(1, 1), {0, 0.5F});
    trial.step();
    trial.set_velocity(carrier, {3, 0});
    trial.run(1, [&] {
      EXPECT_TRUE(near(trial.position(rider) - trial.position(carrier), {0.2F, 1}, 0.005F));
    });
    EXPECT_NEAR(trial.position(carrier).x, 2 - trial.dt(), 0.01F);
  });
}

TEST(CharacterRide, PushesACrateOverTilesToAWallAndStandsOnIt) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kRideGravity);
    for (int i = -1; i < 7; ++i) trial.wall(box(1, 1), {static_cast<float>(i), -0.5F});
    trial.wall(box(1, 9), {5.5F, 0});
    const BodyHandle hero = trial.character(box(1, 1), {0, 0.5F});
    const BodyHandle crate = trial.dynamic(box(1, 0.8F), {2, 0.4F});
    const auto press_on = [&] { trial.run_at(hero, 3); };
    trial.run(1.5F, press_on, [] {});
    EXPECT_TRUE(near(trial.position(hero), {3.5F, 0.5F}, 0.02F));
    trial.set_velocity(hero, {0, 8});
    trial.run(2, press_on, [] {});
    EXPECT_TRUE(near(trial.position(hero), {4.5F, 1.3F}, 0.02F));
    EXPECT_TRUE(near(trial.position(crate), {4.5F, 0.4F}, 0.02F));
    EXPECT_TRUE(trial.state(hero).grounded && trial.physics.asleep(crate));
  });
}

TEST(CharacterRide, PushesACrateAlongAMovingDeck) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kRideGravity);
    const BodyHandle deck = trial.kinematic(box(40, 0.5F), {0, -0.25F}, {5, 2});
    const BodyHandle hero = trial.character(box(1, 1), {0, 0.5F});
    const BodyHandle crate = trial.dynamic(box(1, 0.8F), {1, 0.4F}, {5, 2});
    trial.run(
        1, [&] { trial.run_at(hero, 2); }, [] {});
    EXPECT_TRUE(near(trial.position(hero) - trial.position(deck), {2, 0.75F}, 0.02F));
    EXPECT_TRUE(near(trial.position(crate) - trial.position(deck), {3, 0.65F}, 0.03F));
  });
}

TEST(CharacterRide, WeighsOnASprungPlatform) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kRideGravity);
    JointDef rail;
    rail.kind = JointKind::kPrismatic;
    rail.axis = {0, 1};
    rail.spring = {2, 1};
    const BodyHandle base = trial.add({});
    const BodyHandle deck = trial.dynamic(box(4, 0.25F), {});
    trial.join(base, deck, rail);
    const BodyHandle hero = trial.character(box(1, 1), {1, 0.625F});
    trial.run(1.5F, [&] {
      EXPECT_TRUE(near(trial.position(hero) - trial.position(deck), {1, 0.625F}, 0.003F));
    });
    const float laden = trial.position(deck).y;
    trial.physics.destroy(hero);
    trial.run(1.5F);
    EXPECT_LT(laden, -0.1F);
    EXPECT_NEAR(laden, 2 * trial.position(deck).y, 0.01F);
  });
}

TEST(CharacterRide, CrossesAJointedBridgeThatSagsUnderIt) {
  in_every_frame([](const Frame& frame) {
    for (const ColliderDef& shape : {box(0.8F, 1), circle(0.5F), capsule(0.4F, 0.3F)}) {
      Trial trial(frame, kRideGravity);
      BodyHandle previous = trial.wall(box(8, 0.2F), {-4, -0.1F});
      Vec2 end{4, 0};
      std::vector<BodyHandle> planks;
      for (int i = 0; i < 8; ++i) {
        BodyDef plank =
            body(BodyKind::kDynamic, box(1, 0.2F), {static_cast<float>(i) + 0.5F, -0.1F});
        plank.linear_damping = 2;
        planks.push_back(trial.add(plank));
        trial.join(previous, planks.back(), pin(end, {-0.51F, 0}));
        previous = planks.back();
        end = {0.51F, 0};
      }
      trial.join(previous, trial.wall(box(8, 0.2F), {12, -0.1F}), pin(end, {-4, 0}));
      const BodyHandle hero = trial.character(shape, {-1, 0.5F});
      trial.run(1.5F);
      const float unladen = trial.position(planks[3]).y;
      float laden = 0;
      trial.run(
          3, [&] { trial.run_at(hero, 4); },
          [&] {
            EXPECT_TRUE(trial.state(hero).grounded) << trial.position(hero);
            laden = std::min(laden, trial.position(planks[3]).y);
          });
      EXPECT_GT(trial.position(hero).x, 10);
      EXPECT_LT(laden, unladen - 0.02F);
    }
  });
}

}  // namespace
}  // namespace tickbox::shapes
