#include "sim/control/controller.h"

#include "sim/model/controller_fields.h"
#include "tests/sim/trial.h"

namespace tickbox::shapes {
namespace {

struct Driven : Trial {
  Driven(ControllerKind kind, BodyKind body_kind, Vec2 gravity = {}, int tick_rate = 60)
      : Trial(Frame{tick_rate, 1, 0, {}}, gravity), hero(add(body(body_kind, box(1, 1), {}))) {
    def.kind = kind;
  }

  void drive(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      run_controller(def, memory, input, settings, physics, hero);
      input.jump_pressed = input.drop_pressed = false;
      step();
    }
  }

  BodyHandle hero;
  ControllerDef def;
  ControllerState memory;
  ControllerInput input;
};

// It stands on a ledge that ends at x = 1.
struct Runner : Driven {
  explicit Runner(Vec2 gravity = {0, -20})
      : Driven(ControllerKind::kPlatformer, BodyKind::kCharacter, gravity) {
    wall(box(2, 2), normalized(gravity) * 1.5F);
    def.speed = 6;
    def.jump_speed = 10;
  }

  bool jumps() {
    input.jump_pressed = true;
    drive(1);
    return velocity(hero).y > 9;
  }
};

struct Car : Driven {
  explicit Car(int tick_rate = 60)
      : Driven(ControllerKind::kCar, BodyKind::kDynamic, {}, tick_rate) {}
};

TEST(TopDown, ReachesItsSpeedAtOnceOrByItsAcceleration) {
  for (const BodyKind kind : {BodyKind::kKinematic, BodyKind::kDynamic, BodyKind::kCharacter}) {
    Driven rig(ControllerKind::kTopDown, kind);
    rig.def.speed = 5;
    rig.input.move = {0.6F, 0.8F};
    rig.drive(60);
    EXPECT_TRUE(near(rig.position(rig.hero), {3, 4}, 1e-4F));

    rig.def.acceleration = 5;
    rig.input.move = {};
    rig.drive(30);
    EXPECT_TRUE(near(rig.velocity(rig.hero), {1.5F, 2}, 1e-4F));
    rig.drive(31);
    EXPECT_EQ(rig.velocity(rig.hero), Vec2{});
  }
}

TEST(TopDown, LeavesTheBodyAloneWhileDisabled) {
  Driven rig(ControllerKind::kTopDown, BodyKind::kCharacter);
  rig.def.speed = 5;
  rig.def.enabled = false;
  rig.set_velocity(rig.hero, {-2, 0});
  rig.drive(5);
  EXPECT_EQ(rig.velocity(rig.hero), (Vec2{-2, 0}));
}

TEST(Platformer, RunsTowardPlusXAndJumpsAgainstGravity) {
  for (const float down : {-1.F, 1.F}) {
    Runner rig({0, 20 * down});
    rig.drive(1);
    rig.input = {.move = {0.5F, 0}, .jump_pressed = true};
    rig.drive(30);
    EXPECT_TRUE(near(rig.position(rig.hero), {1.5F, -2.5F * down}, 1e-3F));
  }
}

TEST(Platformer, JumpsOnlyFromTheGround) {
  Runner rig;
  rig.drive(1);
  EXPECT_TRUE(rig.jumps());
  rig.drive(5);
  EXPECT_FALSE(rig.jumps());
  rig.drive(70);
  EXPECT_EQ(rig.velocity(rig.hero), Vec2{});
}

TEST(Platformer, APressInItsFirstTickIsNotLost) {
  Runner rig;
  rig.input.jump_pressed = true;
  rig.drive(2);
  EXPECT_GT(rig.velocity(rig.hero).y, 9);
}

TEST(Platformer, CoyoteTimeLastsItsTicksAndGivesOneJump) {
  for (const int waited : {5, 6}) {
    Runner rig;
    rig.def.coyote = 0.1F;
    rig.input.move.x = 1;
    do {
      rig.drive(1);
    } while (rig.state(rig.hero).grounded);
    rig.drive(waited);
    EXPECT_EQ(rig.jumps(), waited < 6);
    rig.drive(3);
    EXPECT_FALSE(rig.jumps());
  }
}

TEST(Platformer, ABufferedPressWaitsItsTicksForTheGround) {
  for (const int early : {6, 7}) {
    Runner rig;
    rig.def.jump_buffer = 0.1F;
    rig.drive(1);
    rig.jumps();
    rig.drive(59 - early);  // it lands in the 60th tick of the jump
    rig.input.jump_pressed = true;
    rig.drive(early + 1);
    EXPECT_EQ(rig.velocity(rig.hero).y > 9, early == 6);
  }
}

TEST(Platformer, MaxSlopeDecidesWhatItClimbs) {
  for (const float max_slope : {0.7F, kPi / 4}) {
    Runner rig;
    rig.wall(polygon({{1, -0.5F}, {9, -0.5F}, {9, 7.5F}}));
    rig.def.max_slope = max_slope;
    rig.input.move.x = 1;
    rig.drive(60);
    EXPECT_EQ(rig.position(rig.hero).y > 1, max_slope > 0.75F);
  }
}

TEST(Car, AcceleratesToItsLimitThenBrakesAndReverses) {
  Car rig;
  rig.def.forward = {0, -2};
  rig.def.acceleration = 10;
  rig.def.max_speed = 8;
  rig.input.throttle = 1;
  rig.drive(60);
  EXPECT_TRUE(near(rig.velocity(rig.hero), {0, -8}, 1e-4F));
  rig.input.throttle = -1;
  rig.drive(60);
  EXPECT_TRUE(near(rig.velocity(rig.hero), {0, 2}, 1e-4F));
}

TEST(Car, GripIsTheSameAtEveryTickRate) {
  for (const int tick_rate : {5, 60, 400}) {
    Car rig(tick_rate);
    rig.def.grip = 2;
    rig.set_velocity(rig.hero, {3, 10});
    rig.drive(tick_rate);
    EXPECT_TRUE(near(rig.velocity(rig.hero), {3, 1.35335F}, 1e-3F));
  }
}

TEST(Car, GripReturnsGraduallyAfterADrift) {
  Car rig;
  rig.def.grip = 2;
  rig.def.drift_grip = 0;
  rig.def.recovery = 1;
  rig.set_velocity(rig.hero, {0, 10});
  rig.input.drift = true;
  rig.drive(30);
  EXPECT_EQ(rig.velocity(rig.hero).y, 10);
  rig.input.drift = false;
  rig.drive(60);
  EXPECT_NEAR(rig.velocity(rig.hero).y, 3.62F, 0.01F);  // half the grip, on average
}

TEST(Car, DriftsUnaskedOnlyPastBothThresholds) {
  Car rig;
  rig.def.turn_rate = 1;
  rig.def.drift_turn_rate = 3;
  rig.def.drift_speed = 5;
  rig.def.drift_steer = 0.5F;
  for (const float speed : {4.F, 6.F}) {
    for (const float steer : {0.5F, -1.F}) {
      rig.set_velocity(rig.hero, {speed, 0});
      rig.input.steer = steer;
      rig.drive(1);
      EXPECT_EQ(rig.memory.drifting, speed > 5 && steer < 0);
      EXPECT_EQ(rig.physics.angular_velocity(rig.hero), steer * (rig.memory.drifting ? 3 : 1));
    }
  }
}

TEST(Car, ADriftPushesAndCoastingStopsAtZero) {
  Car rig;
  rig.def.drift_force = 5;
  rig.def.coast = 2;
  rig.input.drift = true;
  rig.drive(60);
  EXPECT_NEAR(rig.velocity(rig.hero).x, 5, 1e-4F);
  rig.input.drift = false;
  rig.drive(60);
  EXPECT_NEAR(rig.velocity(rig.hero).x, 3, 1e-4F);
  rig.drive(100);
  EXPECT_EQ(rig.velocity(rig.hero), Vec2{});
}

TEST(ControllerFields, EachOneReachesTheHash) {
  for (const ControllerKind kind :
       {ControllerKind::kTopDown, ControllerKind::kPlatformer, ControllerKind::kCar}) {
    ControllerDef plain;
    plain.kind = kind;
    const auto digest_of = [](ControllerDef def) {
      Digest digest(0);
      walk(digest, def);
      return digest.value();
    };
    for (const ControllerField& field : controller_fields(plain.kind)) {
      ControllerDef tuned = plain;
      tuned.*field.member = 0;
      EXPECT_NE(digest_of(tuned), digest_of(plain)) << field.name;
    }
  }
}

}  // namespace
}  // namespace tickbox::shapes
