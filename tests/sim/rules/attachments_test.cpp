#include "tests/sim/play.h"

namespace tickbox {
namespace {

const Entity& named(const Play& play, std::string_view name) {
  return *play.simulation.world().find(name);
}

Pose pose_of(const Play& play, std::string_view name) {
  const Physics& physics = play.simulation.world().physics();
  const BodyHandle body = named(play, name).body;
  return {physics.position(body), Rotation::of(physics.angle(body))};
}

/// A carrier that falls, bounces or walks into a wall, and a load.
std::string yard(const std::string& carrier, const std::string& load, int tick_rate = 60) {
  return R"("gravity": [0, -10], "tick_rate": )" + std::to_string(tick_rate) + R"(, "entities": [
    {"position": [0, -0.5], "colliders": [{"box": [60, 1]}]},
    {"position": [5, 5], "colliders": [{"box": [1, 10]}]},
    {"name": "carrier", "body": ")" +
         carrier + R"(", "position": [0, 2], "velocity": [6, 0], "angular_velocity": 2,
     "colliders": [{"box": [1, 1], "restitution": 0.5}]},
    {"name": "load", "body": ")" +
         load + R"(", "position": [-9, 0.3], "colliders": [{"circle": 0.3}]}])";
}

const char* const kPickUp = "world.find('load'):attach(world.find('carrier'), vec(0.25, 0.5))";

TEST(Attachments, AnyBodyKeepsItsPlaceOnAnyOtherAndDoesNotDisturbIt) {
  for (const char* carrier : {"kinematic", "dynamic", "character"}) {
    for (const char* load : {"static", "kinematic", "dynamic", "character"}) {
      for (const int tick_rate : {10, 60, 240}) {
        SCOPED_TRACE(yard(carrier, load, tick_rate));
        Play play(yard(carrier, load, tick_rate));
        Play alone(yard(carrier, load, tick_rate));
        play.run(kPickUp);
        alone.step();
        while (play.simulation.tick() < 2 * Tick{tick_rate}) {
          const Pose parent = pose_of(play, "carrier");
          const Pose local = relative(parent, pose_of(play, "load"));
          ASSERT_LT(length(local.position - Vec2{0.25, 0.5}), 1e-5);
          ASSERT_NEAR(local.rotation.sin, 0, 1e-5);
          ASSERT_LT(length(parent.position - pose_of(alone, "carrier").position), 1e-5);
          play.step();
          alone.step();
        }
        EXPECT_EQ(named(play, "load").teleports, 0U);
        EXPECT_THAT(play.said(), testing::IsEmpty());
      }
    }
  }
}

TEST(Attachments, ADetachedBodyIsWhatItWas) {
  const auto velocities = [](const char* load) {
    Play play(yard("kinematic", load));
    const auto velocity = [&] {
      return play.simulation.world().physics().velocity(named(play, "load").body);
    };
    play.run("world.find('load'):attach(world.find('carrier'), vec(2, 0))").until(10);
    const Vec2 carried = velocity();
    play.run("world.find('load'):detach()").until(16);
    return std::pair(carried, velocity());
  };
  EXPECT_EQ(velocities("static").second, Vec2{});
  EXPECT_EQ(velocities("kinematic").second, Vec2{});
  for (const char* thrown : {"dynamic", "character"}) {
    const auto [carried, later] = velocities(thrown);
    EXPECT_GT(carried.x, 4) << thrown;
    EXPECT_LT(length(later - carried - Vec2{0, -1}), 1e-4) << thrown;
  }
}

const char* const kTrain = R"x("entities": [
  {"name": "a", "body": "kinematic"}, {"name": "b", "position": [1, 0]},
  {"name": "c", "position": [3, 0]}],
  "match": {"machine": {"enter": "local a, b, c = world.get(1), world.get(2), world.get(3) b:attach(a) c:attach(b)"}})x";

TEST(Attachments, WritesToAPoseShowAtOnce) {
  const auto after = [](const std::string& edit) {
    return Play(kTrain).result_of("local a, b, c = world.get(1), world.get(2), world.get(3) " +
                                  edit);
  };
  EXPECT_EQ(after("a.position = vec(0, 5) return c.position"), "[3,5]");
  EXPECT_EQ(after("a.angle = math.pi / 2 return c.position"), "[0,3]");
  EXPECT_EQ(after("b.position = vec(0, 1) a.position = vec(5, 0) return c.position"), "[7,1]");
  EXPECT_EQ(after("c:attach(a, vec(0, 2)) return {c.position, c.parent, a:children()}"),
            "[[0,2],1,[2,3]]");
  EXPECT_EQ(after("b:despawn() a.position = vec(9, 9) return {c.position, c.parent == nil}"),
            "[[3,0],true]");
  EXPECT_EQ(after("a.mirrored = true return {c.position, c.mirrored}"), "[[-3,0],true]");
  EXPECT_EQ(
      after("c:detach() a.mirrored = true c:attach(a, vec(2, 0)) return {c.position, c.mirrored}"),
      "[[-2,0],true]");
  EXPECT_EQ(after("b:attach(a, nil, {despawn = true}) a:despawn() return {b.alive, c.alive}"),
            "[false,true]");
  EXPECT_THAT(after("a:attach(c)"), testing::HasSubstr("by one that it carries"));
  EXPECT_THAT(after("a:attach(a)"), testing::HasSubstr("carried by itself"));
  EXPECT_THAT(after("for _ = 1, 15 do local n = world.spawn() a:attach(n) a = n end"),
              testing::HasSubstr("at most 16 deep"));
}

TEST(Attachments, AVelocityThatCanHaveNoEffectGetsAWarning) {
  const auto warnings = [](const std::string& lua) {
    Play play(kTrain);
    std::string all;
    for (const LogLine& line : play.run(lua).simulation.log()) all += line.message;
    return all;
  };
  EXPECT_THAT(warnings("world.get(2).velocity = vec(1, 0)"), testing::HasSubstr("detach it first"));
  EXPECT_THAT(warnings("world.spawn().angular_velocity = 1"), testing::HasSubstr("a static body"));
  EXPECT_EQ(warnings("world.get(1).velocity = vec(1, 0) world.spawn().velocity = vec(0, 0)"), "");
}

TEST(Attachments, ASensorMeetsWhatItCrossesAndNothingBeyond) {
  Play play(R"x("inputs": {"move": "vector"}, "entities": [
    {"position": [5, 0], "colliders": [{"box": [1, 1]}]},
    {"name": "passed", "position": [2.5, 3], "colliders": [{"circle": 0.01}]},
    {"name": "beyond", "position": [4.2, 3], "colliders": [{"circle": 0.01}]},
    {"name": "runner", "body": "character", "colliders": [{"circle": 0.5}],
     "controller": {"type": "top_down", "speed": 90}, "machine": {"enter": "self.input.move = vec(1, 0)"}},
    {"body": "kinematic", "colliders": [{"circle": 0.1, "sensor": true}], "machine": {
      "enter": "self:attach(world.find('runner'), vec(0, 3))",
      "rules": [{"on": "collision_begin", "do": "world.emit(other.name)"}]}}])x");
  EXPECT_THAT(play.until(10).said(), testing::ElementsAre("2 passed"));
}

TEST(Attachments, AQueryOfThePastLeavesOutAllThatHangsOnTheShooter) {
  Play play(R"x("rewind": 0.3, "entities": [
    {"name": "target", "position": [9, 0], "colliders": [{"circle": 0.5}]},
    {"name": "hero", "body": "kinematic", "velocity": [-5, 0], "colliders": [{"circle": 0.5}]},
    {"body": "kinematic", "colliders": [{"circle": 0.2}], "machine": {"enter": "self:attach(world.find('hero'))"}},
    {"body": "kinematic", "machine": {"enter": "self:attach(world.find('hero'))", "rules": [{"after": 0.5, "do": [
      "world.emit(world.raycast(self.position, vec(20, 0), nil, tick - 12).entity.name)",
      "world.emit(#world.overlap(self.position, 2, nil, tick - 12))"]}]}}])x");
  EXPECT_THAT(play.until(30).said(), testing::ElementsAre("30 target", "30 0"));
}

TEST(Attachments, AChildPushesNothingBehindTheWallThatStopsItsParent) {
  for (const int speed : {10, 30, 120}) {
    Play play(R"x("entities": [{"position": [3, 0], "colliders": [{"box": [0.2, 9]}]},
      {"name": "box", "body": "dynamic", "position": [3.65, 0], "colliders": [{"box": [1, 1]}]},
      {"colliders": [{"circle": 0.5}], "machine": {"enter": "self:attach(world.find('ball'))"}},
      {"name": "ball", "body": "dynamic", "colliders": [{"circle": 0.5}], "velocity": [)x" +
              std::to_string(speed) + ", 0]}]");
    EXPECT_EQ(pose_of(play.until(60), "box").position, (Vec2{3.65F, 0})) << speed;
  }
}

TEST(Attachments, TheTrayOfABlockedCartIsNoBelt) {
  Play play(R"x("gravity": [0, -10], "entities": [
    {"position": [0, -1], "colliders": [{"box": [60, 1]}]}, {"position": [1, 0], "colliders": [{"box": [1, 1]}]},
    {"name": "cart", "body": "dynamic", "fixed_rotation": true, "colliders": [{"box": [1, 1]}],
     "machine": {"rules": [{"do": "self.velocity = vec(2, 0)"}]}},
    {"position": [0, 1], "colliders": [{"box": [4, 0.2]}], "machine": {"enter": "self:attach(world.find('cart'))"}},
    {"name": "cup", "body": "dynamic", "position": [0, 1.3], "colliders": [{"box": [0.4, 0.4]}]}])x");
  EXPECT_NEAR(pose_of(play.until(180), "cup").position.x, 0, 0.02);
}

TEST(Attachments, AJointToTheParentRests) {
  Play play(R"x("entities": [{"name": "a", "body": "dynamic", "colliders": [{"box": [1, 1]}]},
    {"name": "b", "body": "dynamic", "position": [2, 0], "colliders": [{"box": [1, 1]}]}],
    "joints": [{"type": "distance", "a": "a", "b": "b"}])x");
  play.run("world.get(2):attach(world.get(1), vec(1, 0))");
  EXPECT_EQ(pose_of(play.until(60), "a").position, Vec2{});
}

TEST(Attachments, ATrayCarriesWhatHasFallenAsleepOnIt) {
  Play play(R"x("gravity": [0, -10], "entities": [
    {"name": "waiter", "body": "kinematic"},
    {"colliders": [{"box": [4, 0.2]}], "machine": {"enter": "self:attach(world.find('waiter'))"}},
    {"name": "cup", "body": "dynamic", "position": [0, 0.3], "colliders": [{"box": [0.4, 0.4]}]}])x");
  ASSERT_TRUE(play.until(120).simulation.world().physics().asleep(named(play, "cup").body));
  play.run("world.find('waiter').velocity = vec(0, -1)").until(240);
  EXPECT_NEAR(pose_of(play, "cup").position.y, -1.7, 0.01);
}

}  // namespace
}  // namespace tickbox
