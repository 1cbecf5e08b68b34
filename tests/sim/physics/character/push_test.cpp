// Characters that push bodies up slopes, and against joints.

#include "tests/sim/physics/random_frame.h"
#include "tests/sim/seeds.h"

namespace tickbox::shapes {
namespace {

TEST(CharacterPush, KeepsItsSpeedWithALoadOnASlope) {
  for_seeds(48, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(random_frame(dice), {0, -10});
    const float side = dice.one_in(2) ? 1 : -1;
    const float slope = dice.between(-0.2F, 0.6F);
    const float speed = dice.between(1, 5);
    const Vec2 along = heading(side * slope) * side;
    const Vec2 normal = perpendicular(heading(side * slope));
    const Vec2 top = along * 40;
    const std::uint32_t ground = dice.below(3);
    if (ground == 0) trial.wall(polygon({-top, top, {top.x, -40}, {-top.x, -40}}));
    if (ground == 1) trial.wall(chain({-top, along * 2, along * 3, along * 5, top}));
    // The slope begins ahead of them.
    const Vec2 foot{side * 4, 0};
    if (ground == 2)
      trial.wall(polygon({{-side * 9, 0}, foot, foot + top, {top.x, -40}, {-side * 9, -40}}));

    const std::array heroes{box(0.8F, 1.6F), capsule(0.8F, 0.4F)};
    const std::uint32_t shape = dice.below(2);
    const BodyHandle hero = trial.character(heroes[shape], {0, 1.1F});
    const std::uint32_t loads = 1 + dice.below(2);
    const bool round = dice.one_in(3);
    for (std::uint32_t i = 0; i < loads; ++i) {
      const float ahead = 1.6F + 1.05F * static_cast<float>(i);
      BodyDef def = body(BodyKind::kDynamic, round && loads == 1 ? circle(0.5F) : box(1, 1),
                         ground == 2 ? Vec2{side * ahead, 0.5F} : along * ahead + normal * 0.5F);
      def.angle = ground == 2 ? 0 : side * slope;
      def.mass = dice.between(1, 5);
      trial.add(def);
    }
    SCOPED_TRACE(testing::Message()
                 << "slope " << slope << ", ground " << ground << ", shape " << shape << ", loads "
                 << loads << ", round " << round << ", speed " << speed);
    trial.run(0.4F);
    Vec2 last = trial.position(hero);
    trial.run(
        8 / speed, [&] { trial.run_at(hero, side * speed); },
        [&] {
          EXPECT_FALSE(trial.state(hero).blocked) << last;
          const Vec2 moved = trial.position(hero) - last;
          EXPECT_GT(length(moved), 0.95F * speed * trial.dt() - 0.001F);
          last += moved;
        });
  });
}

TEST(CharacterPush, SlidesACrateAlongAWallThatItMeetsAtAnAngle) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame);
    const BodyHandle hero = trial.character(box(1, 1), {0, 0.5F});
    const BodyHandle ball = trial.dynamic(circle(0.3F), {1, 0.1F});
    trial.wall(chain({{0, -0.3F}, {1.5F, -0.3F}, {3, 0}}));
    trial.set_velocity(hero, {2, 0});
    trial.run(1, [&] { EXPECT_FALSE(trial.state(hero).blocked); });
    EXPECT_GT(trial.position(ball).y, 0.25F);
  });
}

JointDef joint_at(JointKind kind, Vec2 anchor_a, Vec2 anchor_b,
                  std::optional<JointLimits> limits = {}) {
  JointDef joint;
  joint.kind = kind;
  joint.anchor_a = anchor_a;
  joint.anchor_b = anchor_b;
  joint.limits = limits;
  return joint;
}

// Each of these holds a door that is 3 m high and stands at (2, 0), against a push toward +x.
void lock_door(Trial& trial, BodyHandle door, int way) {
  const BodyHandle post = trial.add({});
  const JointDef hinge = joint_at(JointKind::kRevolute, {2, 1.5F}, {0, 1.5F});
  const auto limited = [&](JointLimits limits) {
    return joint_at(JointKind::kRevolute, hinge.anchor_a, hinge.anchor_b, limits);
  };
  JointDef rail = joint_at(JointKind::kPrismatic, {2, 0}, {});
  switch (way) {
    case 0: trial.join(post, door, limited({0, 0})); break;
    case 1: trial.join(post, door, limited({-2, 0})); break;
    case 2: trial.join(door, post, joint_at(JointKind::kWeld, {}, {2, 0})); break;
    case 3:
      rail.axis = {0, 1};
      trial.join(post, door, rail);
      break;
    case 4:
      rail.limits = {-1, 0};
      trial.join(post, door, rail);
      break;
    case 5:
      trial.join(post, door, hinge);
      trial.join(post, door, joint_at(JointKind::kDistance, {0, -1.5F}, {0, -1.5F}, {{0, 2}}));
      break;
    default: {
      const BodyHandle frame = trial.dynamic(box(1, 1), {2, 2.5F});
      trial.join(post, frame, joint_at(JointKind::kWeld, {2, 2.5F}, {}));
      trial.join(frame, door, joint_at(JointKind::kRevolute, {0, -1}, {0, 1.5F}, {{0, 0}}));
    }
  }
}

TEST(CharacterPush, StopsFlushAtADoorThatJointsHold) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    for (int way = 0; way < 7; ++way) {
      for (const float speed : {3.F, 40.F}) {
        SCOPED_TRACE(testing::Message() << "way " << way << ", speed " << speed);
        Trial trial(frame);
        const BodyHandle door = trial.dynamic(box(0.2F, 3), {2, 0});
        lock_door(trial, door, way);
        const BodyHandle hero = trial.character(shape, {1, -0.3F});
        trial.run(
            0.4F,
            [&] {
              trial.set_velocity(hero, {speed, 0});
            },
            [&] {
              EXPECT_LT(trial.position(hero).x, 1.403F);
              EXPECT_TRUE(near(trial.position(door), {2, 0}, 0.003F));
            });
        EXPECT_NEAR(trial.position(hero).x, 1.4F, 0.003F);
        EXPECT_TRUE(trial.state(hero).blocked);
      }
    }
  });
}

TEST(CharacterPush, PushesASlidingDoorAsFarAsItsLimit) {
  in_every_frame_and_shape([](const Frame& frame, const ColliderDef& shape) {
    Trial trial(frame);
    const BodyHandle door = trial.dynamic(box(0.2F, 3), {2, 0});
    trial.join(trial.add({}), door, joint_at(JointKind::kPrismatic, {2, 0}, {}, {{0, 0.73F}}));
    const BodyHandle hero = trial.character(shape, {1, 0});
    trial.run(
        0.6F,
        [&] {
          trial.set_velocity(hero, {4, 0});
        },
        [&] { EXPECT_LT(trial.position(hero).x, 2.135F); });
    EXPECT_NEAR(trial.position(hero).x, 2.13F, 0.005F);
  });
}

TEST(CharacterPush, StopsWhenItsCrateReachesALockedDoor) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame);
    const BodyHandle door = trial.dynamic(box(0.2F, 3), {2, 0});
    lock_door(trial, door, 0);
    trial.dynamic(box(1, 1), {1, 0});
    const BodyHandle hero = trial.character(box(1, 1), {-0.5F, 0});
    trial.run(
        1,
        [&] {
          trial.set_velocity(hero, {3, 0});
        },
        [&] { EXPECT_LT(trial.position(hero).x, 0.42F); });
    EXPECT_NEAR(trial.position(hero).x, 0.4F, 0.02F);
  });
}

constexpr std::uint32_t kCouplings = 9;
constexpr std::uint32_t kLowHitch = 5;

// Joins two crates of 1 m that stand in a row. Returns how far apart they are when pushed together.
float couple(Trial& trial, BodyHandle rear, BodyHandle front, std::uint32_t way) {
  JointDef rail = joint_at(JointKind::kPrismatic, {1.2F, 0}, {});
  switch (way) {
    case 0: return 1;
    case 1: trial.join(rear, front, joint_at(JointKind::kWeld, {1.2F, 0}, {})); break;
    case 2: trial.join(rear, front, joint_at(JointKind::kDistance, {}, {})); break;
    case 3: trial.join(front, rear, joint_at(JointKind::kDistance, {-0.5F, 0}, {0.5F, 0})); break;
    case 4: trial.join(rear, front, joint_at(JointKind::kRevolute, {0.6F, 0}, {-0.6F, 0})); break;
    case kLowHitch:
      trial.join(front, rear, joint_at(JointKind::kRevolute, {-0.6F, -0.3F}, {0.6F, -0.3F}));
      break;
    case 6:
      rail.axis = {0, 1};
      trial.join(rear, front, rail);
      break;
    case 7:
      rail.limits = {-0.1F, 0.5F};
      trial.join(rear, front, rail);
      return 1.1F;
    default:
      trial.join(front, rear, joint_at(JointKind::kDistance, {}, {}, {{1.1F, 2}}));
      return 1.1F;
  }
  return 1.2F;
}

TEST(CharacterPush, StopsWhenItsRowReachesAWall) {
  for_seeds(135, [](std::uint32_t seed) {
    Dice dice(seed);
    const bool falls = dice.one_in(2);
    Trial trial(random_frame(dice), falls ? Vec2{0, -10} : Vec2{});
    if (falls) trial.floor();
    const float wall = dice.between(2.5F, 3.5F);
    const float speed = dice.between(1, 10);
    trial.wall(box(0.1F, 9), {wall + 0.05F, 0});
    const BodyHandle hero = trial.character(box(1, 1), {-1.2F, 0.5F});
    const std::uint32_t way = seed % kCouplings;
    BodyDef crate = body(BodyKind::kDynamic, box(1, 1), {0, 0.5F});
    crate.fixed_rotation = way == kLowHitch;  // or the first blow would jackknife them
    const BodyHandle rear = trial.add(crate);
    crate.position.x = way == 0 ? 1 : 1.2F;
    const BodyHandle front = trial.add(crate);
    const float apart = couple(trial, rear, front, way);
    const float stop = wall - 1.5F - apart;
    SCOPED_TRACE(testing::Message() << "falls " << falls << ", way " << way << ", speed " << speed
                                    << ", dt " << trial.dt());
    trial.run(
        2.5F / speed + 0.5F, [&] { trial.run_at(hero, speed); },
        [&] {
          EXPECT_LT(trial.position(hero).x, stop + 0.05F);
          EXPECT_GT(trial.position(front).x - trial.position(rear).x, apart - 0.05F);
        });
    EXPECT_NEAR(trial.position(hero).x, stop, 0.05F);
    EXPECT_TRUE(trial.state(hero).blocked);
  });
}

TEST(CharacterPush, IsNotStoppedByALinkThatCanSwingAside) {
  in_every_frame([](const Frame& frame) {
    for (const JointKind kind : {JointKind::kRevolute, JointKind::kDistance}) {
      Trial trial(frame);
      trial.wall(box(0.2F, 1), {1.2F, 2});
      const BodyHandle hero = trial.character(box(1, 1), {-1.2F, 0});
      BodyDef def = body(BodyKind::kDynamic, box(1, 1), {});
      def.fixed_rotation = true;
      const BodyHandle crate = trial.add(def);
      const BodyHandle flap = trial.dynamic(box(0.1F, 1), {0.5F, 1.2F});
      const float hinge = kind == JointKind::kRevolute ? 0.7F : 0.5F;
      trial.join(crate, flap, joint_at(kind, {0.5F, hinge}, {0, -0.5F}));
      trial.run(
          1, [&] { trial.run_at(hero, 1.2F); }, [&] { EXPECT_FALSE(trial.state(hero).blocked); });
      EXPECT_GT(trial.position(crate).x, 0.95F);
    }
  });
}

TEST(CharacterPush, DoesNotShootACrateAwayAtTheFootOfARamp) {
  for_seeds(90, [](std::uint32_t seed) {
    Dice dice(seed);
    Trial trial(random_frame(dice), {0, -10});
    const Vec2 along = heading(dice.between(0.1F, 0.6F));
    const float speed = dice.between(1, 5);
    const float size = dice.between(0.4F, 1.1F);
    const Vec2 foot{dice.between(2, 3), 0};
    const Vec2 top = foot + along * 30;
    trial.wall(dice.one_in(2) ? chain({{-9, 0}, foot, top})
                              : polygon({{-9, 0}, foot, top, {top.x, -9}, {-9, -9}}));
    const std::array heroes{box(0.8F, 1.6F), capsule(0.8F, 0.4F), circle(0.4F)};
    const BodyHandle hero = trial.character(heroes[seed % 3], {0, seed % 3 == 2 ? 0.4F : 0.8F});
    const BodyHandle crate = trial.dynamic(box(size, size), {1.1F, size / 2});
    SCOPED_TRACE(testing::Message() << "slope " << along << ", speed " << speed << ", size " << size
                                    << ", dt " << trial.dt());
    float fastest = 0;
    trial.run(
        4 / speed, [&] { trial.run_at(hero, speed); },
        [&] { fastest = std::max(fastest, length(trial.velocity(crate))); });
    EXPECT_LT(fastest, 2 * speed + 0.3F);
    EXPECT_GT(trial.position(hero).x, 3);
  });
}

TEST(CharacterPush, DoesNotShootARoughCrateUpARamp) {
  for_seeds(48, [](std::uint32_t seed) {
    Dice dice(seed);
    const bool falls = dice.one_in(2);
    Trial trial(random_frame(dice), falls ? Vec2{0, -10} : Vec2{});
    const float slope = dice.between(0.6F, 0.85F);
    const float speed = dice.between(1, 3);
    const Vec2 along = heading(slope);
    ColliderDef ramp = polygon({along * -9, along * 40, {along.x * 40, -9}, {along.x * -9, -9}});
    ColliderDef load = box(1, 1);
    ramp.friction = load.friction = dice.between(0.6F, 3);
    trial.wall(ramp);
    const BodyHandle hero = trial.character(box(0.8F, 3), {-0.4F, 1.5F});
    BodyDef def = body(BodyKind::kDynamic, load, along * 1.2F + perpendicular(along) * 0.5F);
    def.angle = slope;
    const BodyHandle crate = trial.add(def);
    trial.run(
        1.2F / speed,
        [&] { falls ? trial.run_at(hero, speed) : trial.set_velocity(hero, along * speed); },
        [&] { EXPECT_LT(length(trial.velocity(crate)), 2 * speed + 1); });
    EXPECT_GT(dot(trial.position(crate), along), 1.5F);
  });
}

TEST(CharacterPush, IsNotBlockedByACrateThatHasSunkAtASeam) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, {0, -10});
    for (const float x : {-3.5F, 6.5F}) trial.wall(box(10, 1), {x, -0.5F});
    const BodyHandle hero = trial.character(box(1, 1), {0, 0.5F});
    trial.dynamic(box(1, 1), {1, 0.485F});
    trial.run(
        0.3F, [&] { trial.run_at(hero, 3); }, [&] { EXPECT_FALSE(trial.state(hero).blocked); });
  });
}

}  // namespace
}  // namespace tickbox::shapes
