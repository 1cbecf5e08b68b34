// `world.path`, as rules see it.

#include "tests/sim/play.h"

namespace tickbox {
namespace {

/// A yard that is closed but for a door of 1 at (4.5, 0), with `more` entities.
std::string yard_with(const std::string& more) {
  return R"("layers": [{"name": "wall"}, {"name": "glass"}], "entities": [
    {"colliders": [{"chain": [[4, 5], [-5, 5], [-5, -5], [4, -5]]},
                   {"box": [1, 5], "offset": [4.5, 3]}, {"box": [1, 5], "offset": [4.5, -3]}]})" +
         more + ']';
}

constexpr const char* kWayOut = "world.path(vec(0, 3), vec(9, 3), 0.49) ~= nil";

TEST(WorldPath, EndsAtTheGoalOrIsNil) {
  expect_results(
      {{"return world.path(vec(0, 0), vec(1, 2), 0.4)", "[[1,2]]"},
       {"return world.path({0, 0}, {0, 0})", "[[0,0]]"},
       {"local p = world.path(vec(0, 3), vec(9, 3), 0.49) return {#p > 2, p[#p]}", "[true,[9,3]]"},
       {"return world.path(vec(0, 3), vec(9, 3), 0.5) ~= nil", "true"},
       {"return world.path(vec(0, 3), vec(9, 3), 0.51)", "nil"},
       {"return world.path(vec(0, 3), vec(9, 3), 0.51, 'glass')", "[[9,3]]"},
       {"return world.path(vec(0, 3), vec(4.5, 3), 0.4)", "nil"},
       {"return world.path(vec(0, 3), vec(1e9, 3), 0.4)", "nil"},
       {"return world.path(vec(0, 3), vec(9, 3), 1e12)", "nil"},
       {"local p = world.path(vec(3.7, 3), vec(5, 3), 0.4) return p[#p]", "[5,3]"},
       {"return world.path(vec(0, 0), vec(1, 1), -1)", "error: a radius of 0 or more"},
       {"return world.path(vec(0, 0))", "error: vector"}},
      yard_with(""));
}

TEST(WorldPath, GoesThroughWhatIsNotSolidAndStatic) {
  for (const char* door : {R"("colliders": [{"box": [1, 1], "sensor": true}])",
                           R"("colliders": [{"box": [1, 1], "enabled": false}])",
                           R"("colliders": [{"box": [1, 1]}], "body": "kinematic")"}) {
    Play play(yard_with(R"(, {"position": [4.5, 0], )" + std::string(door) + '}'));
    EXPECT_EQ(play.value_of(kWayOut), "true") << door;
  }
}

TEST(WorldPath, PassesAOneWayColliderFromBehindOnly) {
  Play play(yard_with(
      R"(, {"position": [4.5, 0], "colliders": [{"box": [0.2, 1], "one_way": [1, 0]}]})"));
  EXPECT_EQ(play.value_of(kWayOut), "true");
  EXPECT_EQ(play.value_of("world.path(vec(9, 3), vec(0, 3), 0.49)"), "nil");
}

TEST(WorldPath, FollowsEveryChangeOfADoorAndItsRewind) {
  for (const char* open :
       {"door:despawn()", "door.position = vec(20, 20)", "door.angle = math.pi / 2",
        "door.scale = 0.1", "door.layer = 'glass'", "door:collider(0).enabled = false",
        "door:collider(0).sensor = true", "door:collider(0).box = {0.1, 0.1}",
        "door:collider(0).offset = vec(0, 3)",
        "door:attach(world.spawn(nil, {body = 'kinematic'}))",
        "door:attach(world.spawn(nil, {body = 'kinematic'})) door:detach()"}) {
    SCOPED_TRACE(open);
    Play play(yard_with(R"(, {"name": "door", "position": [4.5, 2],
                              "colliders": [{"box": [0.2, 1], "offset": [0, -2]}]})"));
    const std::string way_out = "world.path(vec(0, 3), vec(9, 3), 0.2, 'wall') ~= nil";
    EXPECT_EQ(play.value_of(way_out), "false");
    Simulation::Mark closed;
    play.simulation.mark(closed);
    EXPECT_EQ(play.result_of("local door = world.find('door') " + std::string(open) + " return " +
                             way_out),
              "true");
    play.simulation.rewind(closed);
    EXPECT_EQ(play.value_of(way_out), "false");
  }
}

TEST(WorldPath, FollowsAnAttachmentThroughARestoreAndARewind) {
  const std::string members = yard_with(R"(, {"name": "car", "body": "kinematic"},
    {"name": "door", "position": [4.5, 0], "colliders": [{"box": [1, 1]}]},
    {"name": "a", "body": "kinematic", "controller": {"type": "top_down", "speed": 1}})");
  const std::string carry = "world.find('door'):attach(world.find('car'), vec(0, 20))";
  std::array plays{Play(members), Play(members)};
  for (Play& play : plays) play.run("world.find('a').controller.goal = vec(9, 0)").run(carry);
  plays[1].save_and_restore();
  EXPECT_EQ(plays[0].until(60).simulation.hash(), plays[1].until(60).simulation.hash());

  Play play(members);
  Simulation::Mark closed;
  play.step().simulation.mark(closed);
  EXPECT_EQ(play.run(carry).value_of(kWayOut), "true");  // its first query
  play.simulation.rewind(closed);
  EXPECT_EQ(play.value_of(kWayOut), "false");
}

TEST(WorldPath, SeesAWallInTheTickOfItsSpawn) {
  Play play(yard_with(""));
  EXPECT_EQ(play.value_of(kWayOut), "true");
  EXPECT_EQ(play.result_of(
                "world.spawn(nil, {position = {4.5, 0}, colliders = {{circle = 0.1}}}) return " +
                std::string(kWayOut)),
            "false");
}

TEST(WorldPath, SpendsAlikeAfterARestoreOrARewind) {
  const std::string members = yard_with(R"(, {"name": "door", "position": [4.5, 0],
    "colliders": [{"box": [1, 1]}], "machine": {"rules": [
      {"if": "tick % 3 == 0", "do": "self.position = vec(4.5, tick % 2 * 3) "},
      {"do": "self.vars.way = world.path(vec(0, 3), vec(9, 3), 0.3 + tick % 4 / 100) "}]}})");
  Play straight(members);
  Play restored(members);
  Play rewound(members);
  Simulation::Mark mark;
  for (Tick tick = 1; tick <= 30; ++tick) {
    straight.step();
    restored.save_and_restore();
    rewound.simulation.mark(mark);
    rewound.until(tick + 4).simulation.rewind(mark);
    for (Play* other : {&restored, &rewound}) {
      other->step();
      ASSERT_EQ(other->simulation.hash(), straight.simulation.hash()) << tick;
      ASSERT_EQ(other->simulation.world().last_physics_budget().spent(),
                straight.simulation.world().last_physics_budget().spent());
    }
  }
  EXPECT_THAT(straight.said(), testing::IsEmpty());
}

TEST(WorldPath, WorksInPixelsWithOrWithoutAUnit) {
  for (const char* unit : {"", R"("units_per_meter": 32, )"}) {
    Play play(std::string(unit) + R"("entities": [{"position": [9000, 9000], "colliders": [
      {"chain": [[16, 0], [300, 0], [300, 300], [-300, 300], [-300, 0], [-16, 0]]}]}])");
    EXPECT_EQ(play.value_of("world.path(vec(9200, 8900), vec(9200, 9100), 15.9) ~= nil"), "true");
    EXPECT_EQ(play.value_of("world.path(vec(9200, 8900), vec(9200, 9100), 16.1)"), "nil");
  }
}

}  // namespace
}  // namespace tickbox
