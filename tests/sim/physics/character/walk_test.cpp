// Characters under gravity, on scenery.

#include "tests/sim/trial.h"

namespace tickbox::shapes {
namespace {

constexpr Vec2 kWalkGravity{0, -20};

ColliderDef one_way(ColliderDef collider) {
  collider.one_way = {0, 1};
  return collider;
}

void walk_for(Trial& trial, BodyHandle hero, float speed, float seconds) {
  trial.run(
      seconds, [&] { trial.run_at(hero, speed); },
      [&] { EXPECT_TRUE(trial.state(hero).grounded) << trial.position(hero); });
}

TEST(CharacterWalk, JumpsAsHighAtEveryTickRate) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kWalkGravity);
    trial.floor();
    const BodyHandle hero = trial.character(shape, {0, 0.5F});
    trial.step();
    EXPECT_TRUE(trial.state(hero).grounded);
    trial.set_velocity(hero, {0, 10});
    trial.run(0.5F, [&] { EXPECT_FALSE(trial.state(hero).grounded); });
    EXPECT_TRUE(near(trial.position(hero), {0, 3}, 0.005F));
    trial.run(0.7F, [&] { EXPECT_FALSE(trial.state(hero).blocked); });
    EXPECT_NEAR(trial.position(hero).y, 0.5F, 0.001F);
    EXPECT_TRUE(near(trial.velocity(hero), {}, 1e-3F));
    EXPECT_EQ(trial.count(true), 2);
  });
}

TEST(CharacterWalk, RunsOverTilesWithoutASnagOrAHop) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    for (const bool thin : {false, true}) {
      Trial trial(frame, kWalkGravity);
      for (int i = -2; i < 12; ++i) {
        trial.wall(thin ? one_way(box(0.5F, 1)) : box(0.5F, 1),
                   {0.5F * static_cast<float>(i), -0.5F});
      }
      const BodyHandle hero = trial.character(shape, {0.25F, 0.5F});
      trial.run(
          1, [&] { trial.run_at(hero, 5); },
          [&] {
            EXPECT_NEAR(trial.position(hero).y, 0.5F, 0.001F);
            EXPECT_TRUE(trial.state(hero).grounded && !trial.state(hero).blocked);
          });
      EXPECT_NEAR(trial.position(hero).x, 5.25F, 0.01F);
    }
  });
}

TEST(CharacterWalk, StandsStillOnSlopesAndKeepsToThemBothWays) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    for (const bool thin : {false, true}) {
      Trial trial(frame, kWalkGravity);
      const ColliderDef hills =
          chain({{-9, 0}, {-2, 0}, {0, 2}, {1, 2.3F}, {3, 0.1F}, {4, 0.6F}, {20, 0.6F}});
      trial.wall(thin ? one_way(hills) : hills);
      const BodyHandle hero = trial.character(shape, {-1, 2.1F});
      trial.run(0.3F);
      const Vec2 rest = trial.position(hero);
      EXPECT_NEAR(rest.x, -1, 0.001F);
      trial.run(0.3F, [&] { EXPECT_EQ(trial.position(hero), rest); });
      walk_for(trial, hero, 8, 1);
      EXPECT_GT(trial.position(hero).x, 5);
      walk_for(trial, hero, -8, 1.5F);
      EXPECT_LT(trial.position(hero).x, -3);
    }
  });
}

TEST(CharacterWalk, CannotClimbASteepSlopeAndSlidesDownIt) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kWalkGravity);
    trial.floor();
    std::vector<Vec2> cliff;
    for (int i = 0; i < 20; ++i) cliff.push_back(Vec2{0.125F, 0.25F} * static_cast<float>(i));
    trial.wall(chain(cliff));
    const BodyHandle hero = trial.character(shape, {0.6F, 3});
    trial.run(
        1, [&] { trial.run_at(hero, 5); }, [] {});
    EXPECT_NEAR(trial.position(hero).y, 0.5F, 0.001F);
    EXPECT_TRUE(trial.state(hero).grounded && trial.state(hero).blocked);
  });
}

TEST(CharacterWalk, StandsBetweenTwoSteepSlopes) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kWalkGravity);
    trial.wall(chain({{-2, 6}, {0, 0}, {2, 6}}));
    const BodyHandle hero = trial.character(shape, {0.2F, 4});
    trial.run(1);
    EXPECT_NEAR(trial.position(hero).x, 0, 0.002F);
    EXPECT_TRUE(trial.state(hero).grounded);
  });
}

TEST(CharacterWalk, StepsOverALipButNotOntoAKerb) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, kWalkGravity);
    trial.floor();
    trial.wall(box(4, 0.04F), {3, 0});
    trial.wall(box(4, 0.2F), {5, 0});
    const BodyHandle hero = trial.character(box(1, 1), {0, 0.5F});
    walk_for(trial, hero, 3, 1);
    EXPECT_TRUE(near(trial.position(hero), {2.5F, 0.52F}, 0.001F));
    EXPECT_TRUE(trial.state(hero).blocked);
  });
}

TEST(CharacterWalk, FallsPastAWallOfTilesThatItPushesOn) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kWalkGravity);
    for (int i = -8; i < 3; ++i) trial.wall(box(1, 0.5F), {1, 0.5F * static_cast<float>(i)});
    const BodyHandle hero = trial.character(shape, {});
    trial.run(
        0.5F, [&] { trial.run_at(hero, 5); }, [&] { EXPECT_FALSE(trial.state(hero).grounded); });
    EXPECT_TRUE(near(trial.position(hero), {0, -2.5F}, 0.01F));
  });
}

TEST(CharacterWalk, ACeilingEndsAJump) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kWalkGravity);
    trial.wall(box(9, 1), {0, 1.1F});
    const BodyHandle hero = trial.character(shape, {});
    trial.set_velocity(hero, {2, 10});
    trial.run(0.5F, [&] { EXPECT_LT(trial.position(hero).y, 0.101F); });
    EXPECT_NEAR(trial.position(hero).x, 1, 0.01F);
    EXPECT_LT(trial.velocity(hero).y, -8.5F);
  });
}

TEST(CharacterWalk, JumpsUpThroughOneWayFloorsAndDropsThroughOneAtATime) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kWalkGravity);
    trial.floor();
    for (int i = -4; i < 5; ++i) {
      trial.wall(one_way(box(0.4F, 0.2F)), {0.4F * static_cast<float>(i) + 0.1F, 1.9F});
    }
    trial.wall(one_way(chain({{-3, 1.3F}, {3, 1.3F}})));
    const BodyHandle hero = trial.character(shape, {0, 0.5F});
    trial.set_velocity(hero, {0, 10});
    for (const float height : {2.5F, 1.8F, 0.5F, 0.5F}) {
      trial.run(0.8F);
      EXPECT_TRUE(near(trial.position(hero), {0, height}, 0.002F));
      EXPECT_TRUE(trial.state(hero).grounded && !trial.state(hero).dropping);
      trial.state(hero).dropping = true;
    }
  });
}

TEST(CharacterWalk, FallsBackFromAOneWayFloorThatItDidNotClear) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame, kWalkGravity);
    trial.floor();
    for (int i = -4; i < 5; ++i) {
      trial.wall(one_way(box(0.4F, 0.2F)), {0.4F * static_cast<float>(i), 2.45F});
    }
    const BodyHandle hero = trial.character(shape, {0.05F, 0.5F});
    trial.set_velocity(hero, {0, 10});
    trial.run(1.2F);
    EXPECT_TRUE(near(trial.position(hero), {0.05F, 0.5F}, 0.002F));
  });
}

TEST(CharacterWalk, RisesOutOfTilesThatItWasMadeIn) {
  for (const ColliderDef& shape : metre_shapes()) {
    for (const float height : {0.4F, 0.0F, -0.1F}) {
      Trial trial(Frame{}, kWalkGravity);
      for (int i = -3; i < 4; ++i) trial.wall(box(1, 2), {static_cast<float>(i) + 0.5F, -1});
      const BodyHandle hero = trial.character(shape, {0.05F, height});
      trial.run(0.2F);
      EXPECT_NEAR(trial.position(hero).y, 0.5F, 0.001F) << height;
      EXPECT_TRUE(trial.state(hero).grounded && !trial.state(hero).crushed) << height;
    }
  }
}

}  // namespace
}  // namespace tickbox::shapes
