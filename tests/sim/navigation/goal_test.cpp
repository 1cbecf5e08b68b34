// `controller.goal`.

#include "tests/sim/play.h"
#include "tools/bench/navigation/maps.h"

namespace tickbox {
namespace {

constexpr const char* kCircleCharacter = R"("body": "character", "colliders": [{"circle": 0.4}])";

/// Two yards, with a wall between them that has a passage of that width and length at the origin.
/// The prefab `guard` has that body and controller.
std::string yards(float width, float length, const std::string& body = kCircleCharacter,
                  const std::string& controller = "") {
  const std::string wall = R"({"box": [)" + std::to_string(length) + R"(, 10], "offset": [0, )";
  const std::string y = std::to_string(5 + width / 2);
  return R"("inputs": {"move": "vector"}, "prefabs": {"guard": {)" + body +
         R"(, "controller": {"type": "top_down", "speed": 5)" + controller + R"(}}},
    "entities": [{"colliders": [{"chain": [[-15, -10], [15, -10], [15, 10], [-15, 10], [-15, -10]]},)" +
         wall + y + "]}," + wall + '-' + y + "]}]}]";
}

constexpr const char* kGoalScript = R"(
  function guard(name, x, y, goal)
    local e = world.spawn('guard', {name = name, position = {x, y}})
    e.controller.goal = goal
    return e
  end
  function shut() return world.spawn(nil, {name = 'door', colliders = {{box = {0.5, 3}}}}) end
  function status(name) return world.find(name).controller.status end)";

Vec2 place_of(const Play& play, const std::string& name) {
  const World& world = play.simulation.world();
  return world.position(*world.find(name));
}

void expect_at_rest(Play& play, const std::string& name, Vec2 at, const char* status = "arrived") {
  EXPECT_EQ(play.value_of("status('" + name + "')"), '"' + std::string(status) + '"') << name;
  const Vec2 before = place_of(play, name);
  EXPECT_LT(length(before - at), 0.02F) << name << " is at " << before.x << ' ' << before.y;
  for (int i = 0; i < 10; ++i) EXPECT_EQ(place_of(play.step(), name), before) << name;
}

TEST(Goal, EveryKindOfBodyGoesThroughADoorAndStops) {
  for (const char* body :
       {kCircleCharacter, R"("body": "character", "colliders": [{"circle": 0.49}])",
        R"("body": "character", "colliders": [{"circle": 0.5}])",
        R"("body": "character", "colliders": [{"box": [0.9, 0.9]}])",
        R"("body": "character", "colliders": [{"circle": 0.3}, {"circle": 3, "sensor": true}])",
        R"("body": "dynamic", "colliders": [{"circle": 0.45}])",
        R"("body": "dynamic", "colliders": [{"box": [0.6, 0.6]}])",
        R"("body": "kinematic", "colliders": [{"circle": 0.4}])", R"("body": "kinematic")"}) {
    for (const auto& [controller, ticks] :
         {std::pair("", 240), {R"(, "acceleration": 40)", 290}, {R"(, "acceleration": 5)", 520}}) {
      SCOPED_TRACE(std::string(body) + controller);
      Play play(yards(1, 1, body, controller), kGoalScript);
      play.run("guard('a', -3, 7, vec(3, 7))");
      while (play.simulation.tick() < ticks) {
        const Vec2 at = place_of(play.step(), "a");
        ASSERT_TRUE(std::abs(at.x) > 0.5F || std::abs(at.y) < 0.5F) << at.x << ' ' << at.y;
      }
      expect_at_rest(play, "a", {3, 7});
    }
  }
}

std::string json_of(Vec2 v) { return '[' + std::to_string(v.x) + ',' + std::to_string(v.y) + ']'; }

/// Draws a map, a body, a speed and a tick rate from the seed.
void expect_to_cross_a_map(unsigned seed) {
  std::mt19937 random(seed);
  const auto one_of = [&](auto... options) {
    return std::array{options...}[random() % sizeof...(options)];
  };
  const bench::TileMap map(one_of("rooms", "scatter30", "caves", "maze"), 16, seed);
  const std::vector<Vec2> free = map.regions().at(0);
  const Vec2 goal = free[random() % free.size()];
  const int rate = one_of(10, 20, 60, 144);
  const int speed = one_of(3, 8, 25);
  std::string members =
      R"("tick_rate": )" + std::to_string(rate) + R"(, "entities": [{"name": "a", )";
  members += one_of(kCircleCharacter, R"("body": "character", "colliders": [{"circle": 0.49}])",
                    R"("body": "character", "colliders": [{"circle": 0.05}])",
                    R"("body": "character", "colliders": [{"box": [0.9, 0.7]}])",
                    R"("body": "dynamic", "colliders": [{"circle": 0.48}])",
                    R"("body": "kinematic", "colliders": [{"circle": 0.45}])");
  members += R"(, "controller": {"type": "top_down", "speed": )" + std::to_string(speed);
  members += one_of("", "", R"(, "acceleration": 20)", R"(, "acceleration": 200)");
  members += R"(}, "position": )" + json_of(free[random() % free.size()]) + '}';
  SCOPED_TRACE(std::to_string(seed) + ": " + members);
  for (const Aabb& box : map.boxes()) {
    members += R"(, {"position": )" + json_of((box.low + box.high) / 2) +
               R"(, "colliders": [{"box": )" + json_of(box.high - box.low) + "}]}";
  }
  Play play(members + ']', kGoalScript);
  play.run("world.find('a').controller.goal = vec(" + std::to_string(goal.x) + ", " +
           std::to_string(goal.y) + ')');

  // Twice the time at full speed, and some for each corner.
  const Route& route = *play.simulation.world().find("a")->control->route;
  float seconds = 2;
  Vec2 at = goal;
  for (const Vec2 corner : route.corners) {
    seconds += 2 * length(std::exchange(at, corner) - corner) / static_cast<float>(speed) + 0.5F;
  }
  seconds += 2 * length(at - place_of(play, "a")) / static_cast<float>(speed);
  while (route.status == Route::Status::kMoving &&
         static_cast<float>(play.simulation.tick()) < seconds * static_cast<float>(rate)) {
    play.step();
  }
  expect_at_rest(play, "a", goal);
}

TEST(Goal, CrossesAMapAtAnySpeedAndTickRate) {
  for (unsigned seed = 1; seed <= 60; ++seed) expect_to_cross_a_map(seed);
}

TEST(Goal, IsReadAndWrittenAsAPointAnEntityOrNil) {
  expect_results(
      {{"local c = guard('a', -5, 0).controller return {c.goal == nil, c.status == nil, c.path == "
        "nil}",
        "[true,true,true]"},
       {"local c = guard('a', -5, 0, {1, 2}).controller return {c.goal, c.status}",
        R"([[1,2],"moving"])"},
       {"local b = guard('b', 5, 0) return guard('a', -5, 0, b).controller.goal == b", "true"},
       {"local b = guard('b', 5, 0) local a = guard('a', -5, 0, b) b:despawn() return "
        "a.controller.goal",
        "nil"},
       {"local c = guard('a', -5, 0, {1, 2}).controller c.goal = nil return c.goal", "nil"},
       {"guard('a', -5, 0, 'home')", "error: a vector, an entity or nil"},
       {"guard('a', -5, 0).controller.status = 'arrived'", "error: cannot be written"},
       {"return guard('a', -5, 0).controller.gaol", "error: \"goal\""},
       {"world.player(1):spawn('guard').controller.goal = vec(1, 1)", "error: a person steers"},
       {"world.spawn(nil, {body = 'dynamic', controller = {type = 'car'}}).controller.goal = "
        "vec(1, 1)",
        "error: only a top_down"}},
      yards(1, 1), kGoalScript);
}

TEST(Goal, ShowsTheCornersThatAreLeft) {
  Play play(yards(1, 1), kGoalScript);
  play.run("guard('a', -3, 7, vec(3, 7))");
  EXPECT_EQ(
      play.result_of("local p = world.find('a').controller.path return {#p, p[1].x < 0, p[#p]}"),
      "[5,true,[3,7]]");
  EXPECT_EQ(play.until(170).value_of("world.find('a').controller.path"), "[[3,7]]");
  EXPECT_EQ(play.until(240).value_of("#world.find('a').controller.path"), "0");
}

TEST(Goal, SteersABotUntilAPersonOwnsTheEntity) {
  Play play(yards(1, 1), kGoalScript);
  play.step({Play::join(1)}).run("guard('a', -5, 0, vec(9, 0)).owner = world.add_bot{name = 'b'}");
  const Vec2 there = place_of(play.until(60), "a");
  EXPECT_GT(there.x, -1);
  play.run("world.find('a').owner = world.player(1)");
  EXPECT_EQ(play.until(90).value_of("world.find('a').controller.goal"), "nil");
  EXPECT_EQ(place_of(play, "a"), there);
}

TEST(Goal, WaitsAtAShutDoorAndGoesOnWhenItOpens) {
  for (const char* body :
       {kCircleCharacter, R"("body": "kinematic", "colliders": [{"circle": 0.4}])"}) {
    Play play(yards(3, 1, body), kGoalScript);
    play.run("guard('a', -9, 0, vec(9, 0))").until(30).run("shut()").until(200);
    expect_at_rest(play, "a", {-0.65F, 0}, "no_way");
    play.run("world.find('door'):despawn()").until(380);
    expect_at_rest(play, "a", {9, 0});
  }
}

TEST(Goal, ComesBackWhenItIsThrownOffItsWayOrItsPlace) {
  Play play(yards(1, 1), kGoalScript);
  play.run("guard('a', -3, 7, vec(3, 7))").until(150).run("world.find('a').position = vec(-3, -7)");
  expect_at_rest(play.until(400), "a", {3, 7});
  play.run("world.find('a').position = vec(-3, 7)").until(680);
  expect_at_rest(play, "a", {3, 7});
}

TEST(Goal, AKinematicBodyWalksOutOfAWall) {
  Play play(yards(1, 1, R"("body": "kinematic", "colliders": [{"circle": 0.4}])"), kGoalScript);
  expect_at_rest(play.run("guard('a', -0.3, 5, vec(3, 5))").until(200), "a", {3, 5});
}

TEST(Goal, ChasesAnEntityUntilTheyTouch) {
  Play play(yards(2, 1), kGoalScript);
  play.run("local b = guard('b', -9, -5, vec(9, 8)) b.controller.speed = 4 guard('a', -12, 8, b)");
  play.until(500);
  expect_at_rest(play, "b", {9, 8});
  expect_at_rest(play, "a", place_of(play, "a"));
  EXPECT_EQ(play.value_of("world.find('a'):touching()[1].name"), R"("b")");
}

TEST(Goal, FollowsAPointThatARuleMovesInEveryTick) {
  Play play(yards(1, 1), kGoalScript);
  play.run("guard('a', -9, 7)");
  while (play.simulation.tick() < 400)
    play.run("world.find('a').controller.goal = vec(tick / 30 - 5, -7)");
  EXPECT_LT(length(place_of(play, "a") - Vec2{400.F / 30 - 5, -7}), 0.1F);
}

TEST(Goal, ReachesAnObstacleThatIsItsGoal) {
  Play play(yards(1, 1), kGoalScript);
  play.run(
      "guard('a', -3, 7, world.spawn(nil, {position = {1.5, 7}, colliders = {{box = {2, 2}}}}))");
  play.until(300);
  expect_at_rest(play, "a", place_of(play, "a"));
  EXPECT_GT(place_of(play, "a").x, 0.5F);
  EXPECT_LT(length(place_of(play, "a") - Vec2{1.5F, 7}), 1.6F);
}

constexpr const char* kTallCharacter = R"("body": "character", "colliders": [{"box": [0.6, 1.6]}])";
constexpr const char* kTouchesGoal = "world.find('a'):touching('goal')[1] ~= nil";

/// Steps until "a" is no longer on its way.
Play& until_it_stops(Play& play) {
  const Route& route = *play.simulation.world().find("a")->control->route;
  while (route.status == Route::Status::kMoving && play.simulation.tick() < 900) play.step();
  return play;
}

TEST(Goal, ArrivesOnlyWhenItTouchesAnyShapeBehindAWall) {
  for (const char* body :
       {kCircleCharacter, kTallCharacter,
        R"("body": "character", "colliders": [{"circle": 0.3, "offset": [0, 0.3]}])",
        R"("body": "dynamic", "fixed_rotation": true, "colliders": [{"box": [0.6, 0.6]}])"}) {
    for (const char* goal : {"colliders = {{box = {1, 4}}}", "colliders = {{circle = 0.3}}",
                             "colliders = {{box = {1, 1}, offset = {3, 0}}}",
                             "colliders = {{chain = {{0, -2}, {0, 2}, {3, 2}}}}",
                             "body = 'character', colliders = {{box = {0.6, 1.6}}}",
                             "body = 'dynamic', colliders = {{box = {1, 1}}}",
                             "body = 'kinematic', angle = 0.3, colliders = {{box = {2, 2}}}"}) {
      for (const char* controller : {"", R"(, "acceleration": 20)"}) {
        SCOPED_TRACE(testing::Message() << body << controller << " to " << goal);
        const std::string start = "guard('a', -1, 6, world.spawn(nil, {tags = {'goal'}, " +
                                  std::string(goal) + ", position = {0.8, 6}}))";
        Play play(yards(2, 0.2F, body, controller), kGoalScript);
        until_it_stops(play.run(start));
        EXPECT_EQ(play.simulation.world().find("a")->control->route->status,
                  Route::Status::kArrived);
        EXPECT_THAT(play.lines_of("collision_begin"),
                    testing::Contains(testing::HasSubstr(R"("a":2,"b":3)")));
      }
    }
  }
}

TEST(Goal, HasNoWayToAnEntityThatAWallSealsOff) {
  for (const char* kind : {"static", "kinematic", "character"}) {
    for (const char* body : {kCircleCharacter, kTallCharacter}) {
      SCOPED_TRACE(testing::Message() << body << " to " << kind);
      Play play(yards(0, 0.2F, body), kGoalScript);
      play.run("guard('a', -3, 5, world.spawn(nil, {position = {0.45, 5}, body = '" +
               std::string(kind) + "', colliders = {{box = {0.6, 6}}}}))");
      while (play.simulation.tick() < 120) ASSERT_EQ(play.value_of("status('a')"), R"("no_way")");
      EXPECT_GT(place_of(play, "a").x, -1);
    }
  }
}

TEST(Goal, TouchesADoorInAWallFromAnyAngle) {
  for (const char* thickness : {"1", "0.8", "0.1"}) {
    for (const char* from : {"-9, 0", "-4, 6", "-0.95, 9"}) {
      SCOPED_TRACE(testing::Message() << thickness << " from " << from);
      Play play(yards(1, 1), kGoalScript);
      play.run("guard('a', " + std::string(from) +
               ", world.spawn(nil, {tags = {'goal'}, colliders = {{box = {" + thickness +
               ", 1}}}}))");
      EXPECT_EQ(until_it_stops(play).value_of(kTouchesGoal), "true");
      expect_at_rest(play, "a", place_of(play, "a"));
    }
  }
}

TEST(Goal, DoesNotDriveALooseGoalBeforeIt) {
  for (const char* body :
       {kCircleCharacter, R"("body": "dynamic", "colliders": [{"circle": 0.4}])"}) {
    for (const char* controller : {"", R"(, "acceleration": 20)"}) {
      // With a velocity, it would roll to the same place by itself.
      for (const char* crate : {"position = {7, 0}", "position = {3, 0}, velocity = {4, 0}"}) {
        SCOPED_TRACE(testing::Message() << body << controller << ' ' << crate);
        Play play(yards(8, 1, body, controller), kGoalScript);
        play.run(
            "guard('a', 1, 0, world.spawn(nil, {name = 'c', body = 'dynamic', "
            "linear_damping = 1, colliders = {{box = {1, 1}}}, " +
            std::string(crate) + "}))");
        EXPECT_EQ(play.until(600).value_of("status('a')"), R"("arrived")");
        EXPECT_NEAR(place_of(play, "c").x, 7, 0.5F);
        EXPECT_THAT(play.lines_of("collision_begin"), testing::Not(testing::IsEmpty()));
      }
    }
  }
}

TEST(Goal, CatchesAnEntityThatRunsAway) {
  Play play(yards(8, 1), kGoalScript);
  play.run("local b = guard('b', -11, 0, vec(14, 0)) b.controller.speed = 4 guard('a', -13, 0, b)");
  EXPECT_THAT(play.until(150).lines_of("collision_begin"), testing::Not(testing::IsEmpty()));
}

TEST(Goal, FitsADoorWhateverItsOffsetAndItsCollidersThatNoWallStops) {
  for (const char* colliders :
       {R"({"circle": 0.4}, {"circle": 0.2, "offset": [0, 0.9], "mask": []})",
        R"({"circle": 0.4}, {"circle": 0.2, "offset": [0, 0.9], "mask": ["shot"]})",
        R"({"circle": 0.3, "offset": [0, 0.3]})", R"({"box": [0.8, 0.8], "offset": [1, -1]})"}) {
    for (const char* kind : {"character", "dynamic", "kinematic"}) {
      if (std::string_view(kind) != "character" &&
          std::string_view(colliders).find("box") != std::string_view::npos) {
        continue;  // only a character's box fits where its sides do
      }
      const std::string body = R"("body": ")" + std::string(kind) +
                               R"(", "fixed_rotation": true, "colliders": [)" + colliders + ']';
      SCOPED_TRACE(body);
      Play play(R"("layers": [{"name": "wall"}, {"name": "shot"}], )" + yards(1, 1, body),
                kGoalScript);
      play.run("guard('a', -3, 7, vec(3, 7))");
      expect_at_rest(play.until(300), "a", {3, 7});
    }
  }
}

TEST(Goal, ABodyThatSpinsStopsWithItsMiddleOnTheGoal) {
  Play play(yards(1, 1, R"("body": "dynamic", "colliders": [{"circle": 0.3, "offset": [0, 0.3]}])"),
            kGoalScript);
  play.run("guard('a', 3, 0, vec(3, 7)).angular_velocity = 5").until(120);
  while (play.simulation.tick() < 180) {
    ASSERT_EQ(play.value_of("status('a')"), R"("arrived")");
    ASSERT_NEAR(length(place_of(play, "a") - Vec2{3, 7}), 0.3F, 0.02F);
  }
}

TEST(Goal, AnOffsetBodyGetsAsNearToAPointAsAWallAllows) {
  Play play(
      yards(1, 1, R"("body": "character", "colliders": [{"circle": 0.3, "offset": [0.6, 0]}])"),
      kGoalScript);
  expect_at_rest(play.run("guard('a', -5, 7, vec(-0.7, 7))").until(100), "a", {-1.4F, 7});
}

TEST(Goal, StillHasNoWayToAPointThatARuleMovesInEveryTick) {
  Play play(yards(3, 1), kGoalScript);
  const std::string follow =
      "world.find('a').controller.goal = vec(1, 5 + math.sin(tick / 10)) return status('a')";
  play.run("shut() guard('a', -3, 5, vec(1, 5))");
  int searches = 0;
  while (play.simulation.tick() < 120) {
    const Route& route = *play.simulation.world().find("a")->control->route;
    const Vec2 planned = route.planned_goal;
    ASSERT_EQ(play.result_of(follow), R"("no_way")");
    if (route.planned_goal != planned) ++searches;
  }
  EXPECT_LE(searches, 8);
  EXPECT_EQ(play.result_of("world.find('a').controller.goal = vec(-9, 0) return status('a')"),
            R"("moving")");
  play.run(follow).run("world.find('door'):despawn()");
  while (play.simulation.tick() < 400) play.run(follow);
  EXPECT_GT(place_of(play, "a").x, 0.5F);
}

TEST(Goal, TwoGetPastEachOtherInAnyCorridor) {
  for (const char* body :
       {kCircleCharacter, R"("body": "character", "colliders": [{"box": [0.8, 0.8]}])",
        R"("body": "dynamic", "colliders": [{"circle": 0.4}])"}) {
    for (const auto& [width, ticks] : {std::pair(3.F, 270), {2.F, 270}, {1.7F, 600}, {1.F, 700}}) {
      for (const char* y : {"0", "4"}) {
        SCOPED_TRACE(testing::Message() << body << " width " << width << " y " << y);
        Play play(yards(width, 8, body), kGoalScript);
        play.run("local y = " + std::string(y) +
                 " guard('a', -8, y, vec(8, y)) guard('b', 8, y, vec(-8, y))");
        expect_at_rest(play.until(ticks), "a", {8, std::stof(y)});
        expect_at_rest(play, "b", {-8, std::stof(y)});
      }
    }
  }
}

TEST(Goal, GoesRoundACharacterThatStandsInTheWay) {
  Play play(yards(2.6F, 8), kGoalScript);
  play.run("guard('a', -8, 0, vec(8, 0)) guard('b', 0, 0)").until(230);
  expect_at_rest(play, "a", {8, 0});
}

TEST(Goal, TwoGroupsCrossAtOneDoor) {
  for (const float width : {1.F, 2.F, 3.F}) {
    Play play(yards(width, 1), kGoalScript);
    play.run(R"(for i = 1, 6 do
                  guard('a' .. i, -6, 2 * i - 7, vec(9, 2 * i - 7))
                  guard('b' .. i, 6, 2 * i - 7, vec(-9, 2 * i - 7))
                end)")
        .until(1800);
    for (int i = 1; i <= 6; ++i) {
      SCOPED_TRACE(width);
      expect_at_rest(play, 'a' + std::to_string(i), {9, static_cast<float>(2 * i - 7)});
      expect_at_rest(play, 'b' + std::to_string(i), {-9, static_cast<float>(2 * i - 7)});
    }
  }
}

TEST(Goal, TwoHundredSpreadTheirFirstSearchesOverSeveralTicks) {
  Play play(yards(1, 1), kGoalScript);
  play.run(R"(for i = 0, 199 do
                guard('a' .. i, -2 - i % 13, i // 13 - 8, vec(9, 8)).scale = 0.5 + i / 1000
              end)");
  const std::string planned = R"(local n = 0
    for i = 0, 199 do n = n + math.min(1, #world.find('a' .. i).controller.path) end return n)";
  EXPECT_LT(std::stoi(play.result_of(planned)), 100);
  EXPECT_EQ(play.until(16).result_of(planned), "200");
}

TEST(Goal, ACrowdGathersRoundOneGoalAndComesToRest) {
  Play play(yards(1, 1), kGoalScript);
  play.run("for i = 1, 20 do guard('a' .. i, -3 - i % 4, i // 4 * 1.5 - 3, vec(8, 0)) end")
      .until(1200);
  for (int i = 1; i <= 20; ++i) {
    const std::string name = 'a' + std::to_string(i);
    expect_at_rest(play, name, place_of(play, name));
    EXPECT_LT(length(place_of(play, name) - Vec2{8, 0}), 4);
  }
}

TEST(Goal, SurvivesARestoreOrARewindInAnyTick) {
  const std::string members = yards(1, 1);
  std::array plays{Play(members, kGoalScript), Play(members, kGoalScript),
                   Play(members, kGoalScript)};
  Simulation::Mark mark;
  for (Tick tick = 1; tick <= 240; ++tick) {
    plays[1].save_and_restore();
    plays[2].simulation.mark(mark);
    plays[2].run("world.spawn(nil, {colliders = {{circle = 1}}})").step().simulation.rewind(mark);
    for (Play& play : plays) {
      play.run(tick == 1
                   ? "guard('c', -6, 3, guard('a', -3, 2, vec(5, 2))) guard('b', 3, 2, vec(-5, 2))"
               : tick == 20 ? "shut()"
               : tick == 60 ? "world.find('door'):despawn()"
                            : "");
      ASSERT_EQ(play.simulation.hash(), plays[0].simulation.hash()) << tick;
      ASSERT_EQ(play.simulation.world().last_physics_budget().spent(),
                plays[0].simulation.world().last_physics_budget().spent());
    }
  }
  EXPECT_THAT(plays[0].said(), testing::IsEmpty());
}

}  // namespace
}  // namespace tickbox
