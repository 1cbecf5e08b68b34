// What a player sees at the two levels that run rules.

#include <cmath>

#include "tests/protocol/client/prediction_test.h"

namespace tickbox {
namespace {

const char* const kYard = R"x(
  "inputs": {"move": "vector", "dash": "button", "fire": "button", "turn": "button", "grab": "button"},
  "players": {"prefab": "hero", "spawn_points": [[0, 0], [0, 30]]},
  "entities": [{"position": [12, 0], "colliders": [{"box": [1, 8]}]},
               {"name": "flag", "position": [-3, 0], "colliders": [{"circle": 0.2, "sensor": true}]}],
  "prefabs": {
    "zone": {"colliders": [{"circle": 1, "sensor": true}]},
    "shot": {"body": "kinematic", "lifetime": 1, "colliders": [{"circle": 0.1, "sensor": true, "mask": 0}],
             "machine": {"rules": [{"every": 0.1, "do": "self.velocity = self.velocity:rotated(0.3)"}]}},
    "hero": {"body": "character", "colliders": [{"circle": 0.5}], "vars": {"facing": [1, 0]},
      "controller": {"type": "top_down", "speed": 5},
      "machine": {"initial": "walking", "enter": "self.vars.facing = vec(1, 0)", "rules": [
          {"on": "press", "input": "turn", "do": "self.angle = self.angle + 1"},
          {"on": "press", "input": "grab", "do": "world.find('flag'):attach(self, vec(0, 1))"},
          {"on": "press", "input": "fire", "if": "not self.vars.jammed", "do": [
            "world.spawn('shot', {position = self.position, velocity = self.vars.facing * 9})",
            "world.emit('bang', self.owner)"]}],
        "states": {
          "walking": {"rules": [{"on": "press", "input": "dash", "to": "dashing"}]},
          "dashing": {"enter": "self.controller.enabled = false; self.velocity = self.vars.facing * 20",
                      "exit": "self.controller.enabled = true",
                      "rules": [{"after": 0.2, "to": "walking"}]}}}}})x";

const char* const kPitch = R"x(
  "inputs": {"throttle": "axis", "steer": "axis"},
  "players": {"prefab": "car", "spawn_points": [[-10, 0]]},
  "prefabs": {"car": {"body": "dynamic", "mass": 4, "colliders": [{"circle": 1, "restitution": 0.3}],
    "controller": {"type": "car", "acceleration": 18, "max_speed": 12, "turn_rate": 3, "grip": 8, "coast": 4}}},
  "entities": [{"colliders": [{"chain": [[-24, -12], [24, -12], [24, 12], [-24, 12], [-24, -12]]}]},
    {"name": "ball", "body": "dynamic", "mass": 1, "bullet": true, "linear_damping": 0.5,
     "colliders": [{"circle": 0.8, "restitution": 0.7}]}])x";

class Feel : public PredictionTest, public testing::WithParamInterface<std::string> {
 protected:
  VirtualHost& start(const std::string& game) {
    offer_at(GetParam(), game);
    VirtualHost& host = connect();
    play(1s);
    EXPECT_THAT(told(host, "prediction", "level"), ElementsAre(GetParam()));
    return host;
  }
  static double allowed_correction() { return GetParam() == "world" ? 0 : 0.01; }

  /// "predicted 1", "event 1" or "cancelled 1" for each notice of the custom event.
  static Lines story_of(VirtualHost& host, std::string_view name) {
    Lines story;
    for (const Value& notice : host.take_notices()) {
      const Value* event = notice.find("event");
      if (event == nullptr || event->find("name") == nullptr) continue;
      if (*event->find("name") != Value(std::string(name))) continue;
      story.push_back(Field(notice).required("type").text() + " of " +
                      to_json(*event->find("data")) +
                      (event->find("predicted") != nullptr ? "" : ", unforeseen"));
    }
    return story;
  }
};

INSTANTIATE_TEST_SUITE_P(Levels, Feel, testing::Values("own", "world"),
                         [](const auto& level) { return level.param; });

TEST_P(Feel, WhatARuleDoesShowsInTheNextFrameAndNeedsNoCorrection) {
  VirtualHost& ann = start(kYard);
  for (int round = 1; round <= 4; ++round) {
    press(ann, "fire");
    next_frame();
    EXPECT_EQ(drawn(ann, "shot").size(), 1U);

    press(ann, "turn");
    next_frame();
    EXPECT_NEAR(std::remainder(pose_of(ann, "player1").angle - round, 2 * kPi), 0, 1e-5);

    const double before = pose_of(ann, "player1").x;
    press(ann, "dash");
    next_frame();
    EXPECT_EQ(drawn(ann, "dashing").size(), 1U);
    if (round < 4) {
      EXPECT_GT(pose_of(ann, "player1").x, before);
    }
    play(1100ms + 7ms * round);
  }
  EXPECT_NEAR(pose_of(ann, "player1").x, 11, 0.01);
  EXPECT_LE(largest_correction(ann), allowed_correction());
  EXPECT_THAT(told(ann, "error", "code"), IsEmpty());
}

TEST_P(Feel, ACarDoesNotDriveIntoTheBallThatItHits) {
  VirtualHost& ann = start(kPitch);
  input(ann, R"("throttle": 1)");
  double least_gap = 99;
  play(8s, [&] {
    const client::Pose car = pose_of(ann, "player1");
    const client::Pose ball = pose_of(ann, "ball");
    least_gap = std::min(least_gap, std::hypot(car.x - ball.x, car.y - ball.y) - 1.8);
  });
  EXPECT_NEAR(least_gap, 0, 0.1);
  EXPECT_LE(largest_correction(ann), allowed_correction());
}

TEST_P(Feel, ACarriedFlagStaysOnItsCarrier) {
  VirtualHost& ann = start(kYard);
  press(ann, "grab");
  input(ann, R"("move": [0, -1])");
  play(50ms);
  play(1s, [&] {
    EXPECT_NEAR(pose_of(ann, "flag").y - pose_of(ann, "player1").y, 1, 1e-4);
    EXPECT_EQ(drawn(ann, "flag").size(), 1U);
  });
  EXPECT_LT(pose_of(ann, "flag").y, -3);
}

TEST_P(Feel, AJointedDoorSwingsAsOnTheServer) {
  std::string game = kPitch;
  game.replace(game.find(R"("name": "ball")"), std::string::npos, R"(
    "name": "post", "position": [0, 3]}, {"name": "door", "body": "dynamic", "position": [0, 1],
    "angular_damping": 2, "colliders": [{"box": [0.2, 4]}]}],
    "joints": [{"type": "revolute", "a": "post", "b": "door", "anchor_b": [0, 2]}])");
  VirtualHost& ann = start(game);
  input(ann, R"("throttle": 0.4)");
  play(4s, [&] {
    const client::Pose door = pose_of(ann, "door");
    EXPECT_NEAR(std::hypot(door.x, door.y - 3), 2, 0.05);
  });
  EXPECT_GT(pose_of(ann, "player1").x, 3);
  EXPECT_LE(largest_correction(ann), allowed_correction());
}

TEST_P(Feel, ASpawnKeepsItsKeyAndItsPathWhenAnotherTakesItsId) {
  VirtualHost& ann = start(kYard);
  VirtualHost& bob = connect();
  play(1s);
  press(bob, "fire");
  play(50ms);
  press(ann, "fire");

  std::set<EntityId> ids;
  std::set<EntityId> keys;
  std::optional<client::Pose> last;
  play(900ms, [&] {
    std::vector<client::Placed> shots = drawn(ann, "shot");
    std::erase_if(shots, [](const client::Placed& shot) { return shot.pose.y > 15; });
    ASSERT_EQ(shots.size(), 1U);
    ids.insert(shots[0].body->id);
    keys.insert(shots[0].key);
    const client::Pose pose = shots[0].pose;
    if (last) {
      EXPECT_LT(std::hypot(pose.x - last->x, pose.y - last->y), 0.17);
    }
    last = pose;
  });
  EXPECT_EQ(ids.size(), 2U);
  EXPECT_EQ(keys.size(), 1U);
}

TEST_P(Feel, AnEventIsToldOnceAsPredictedAndThenAsConfirmed) {
  VirtualHost& ann = start(kYard);
  VirtualHost& bob = connect();
  play(1s);
  press(bob, "fire");
  play(50ms);
  press(ann, "fire");
  next_frame();
  EXPECT_THAT(story_of(ann, "bang"), ElementsAre("predicted of 1"));
  play(1s);
  EXPECT_THAT(story_of(ann, "bang"), ElementsAre("event of 2, unforeseen", "event of 1"));
}

TEST_P(Feel, AnEventThatDoesNotHappenIsCancelled) {
  VirtualHost& ann = start(kYard);
  press(ann, "fire");
  run_lua("world.find('player1').vars.jammed = true");
  play(1s);
  EXPECT_THAT(story_of(ann, "bang"), ElementsAre("predicted of 1", "cancelled of 1"));
  EXPECT_THAT(drawn(ann, "shot"), IsEmpty());
}

TEST_P(Feel, ACorrectionGlidesAndATeleportDoesNot) {
  VirtualHost& ann = start(kYard);
  run_lua(
      "local hero = world.find('player1') hero.controller.enabled = false hero.velocity = vec(0, "
      "5)");
  double last = 0;
  play(1s, [&] {
    const double y = pose_of(ann, "player1").y;
    EXPECT_NEAR(y - std::exchange(last, y), 0.2, 0.201);
  });
  EXPECT_GT(largest_correction(ann), 0.8);

  run_lua("world.find('player1').position = vec(-20, 0)");
  play(1s, [&] { EXPECT_THAT(pose_of(ann, "player1").x, testing::AnyOf(0, -20)); });
}

TEST_P(Feel, APauseHoldsThePredictionToo) {
  VirtualHost& ann =
      start(kYard + std::string(R"(, "match": {"machine": {"initial": "on", "states": {
    "on": {"rules": [{"on": "signal", "name": "pause", "to": "off"}]},
    "off": {"simulate": false, "rules": [{"after": 2, "to": "on"}]}}}})"));
  input(ann, R"("move": [0, 1])");
  run_lua("match:send('pause')");
  play(1s);
  const double y = pose_of(ann, "player1").y;
  play(500ms);
  EXPECT_NEAR(pose_of(ann, "player1").y, y, 1e-3);
  play(2s);
  EXPECT_GT(pose_of(ann, "player1").y, y + 5);
}

TEST_P(Feel, ABriefSpawnIsDrawnOnceWhoeverMadeIt) {
  std::string game = kYard;
  game.replace(game.find(R"("lifetime": 1)"), 13, R"("lifetime": 0.1)");
  VirtualHost& ann = start(game);
  VirtualHost& bob = connect();
  play(1s);
  for (int round = 0; round < 6; ++round) {
    press(ann, "fire");
    std::string seen[2];
    play(700ms + 5ms * round, [&] {
      seen[0] += drawn(ann, "shot").empty() ? '-' : 'x';
      seen[1] += drawn(bob, "shot").empty() ? '-' : 'x';
    });
    EXPECT_THAT(seen[0], testing::MatchesRegex("-*x+-+"));
    // At `world`, it has come and gone by the time that Bob hears of it.
    if (GetParam() == "own") {
      EXPECT_THAT(seen[1], testing::MatchesRegex("-+x{3,}-+"));
    }
  }
}

TEST_P(Feel, TwoSpawnsOfOneTickKeepTheirOwnKeys) {
  VirtualHost& bob = start(kYard);
  VirtualHost& ann = connect();
  play(1s);
  const std::string fire = R"({"type": "input", "input": {"fire": true}, "tick": )" +
                           std::to_string(ann.client().state()->tick + 20) + '}';
  bob.request(fire);
  ann.request(fire);
  std::set<EntityId> keys;
  play(900ms, [&] {
    for (const client::Placed& shot : drawn(ann, "shot")) {
      EXPECT_TRUE(shot.pose.y < 7 || shot.pose.y >= 30) << shot.pose.y;
      if (shot.pose.y > 15) keys.insert(shot.key);
    }
  });
  EXPECT_EQ(keys.size(), 1U);
}

TEST_P(Feel, ACollisionThatWasNotForeseenRunsItsRuleOnce) {
  std::string game = kYard;
  game.insert(game.find(R"({"on": "press", "input": "turn")"),
              R"x({"on": "collision_begin", "do": "world.emit('ouch', 1)"},)x");
  VirtualHost& ann = start(game);
  for (int round = 0; round < 3; ++round) {
    run_lua("world.spawn('zone', {lifetime = 0.5})");
    play(1s + 17ms);
    const Lines story = story_of(ann, "ouch");
    EXPECT_THAT(story, testing::AnyOf(ElementsAre("event of 1, unforeseen"),
                                      ElementsAre("predicted of 1", "event of 1")));
  }
}

TEST_P(Feel, AnIdThatPassesToAnotherEntityDoesNotTakeItsLifetimeAlong) {
  VirtualHost& ann = start(kYard);
  press(ann, "fire");
  run_lua("world.spawn('zone', {position = vec(0, -5)})");
  play(500ms);
  play(1500ms, [&] { EXPECT_EQ(drawn(ann, "zone").size(), 1U); });
}

TEST_P(Feel, OneStallNeitherThrowsNorFreezesThePlayer) {
  VirtualHost& ann = start(kYard);
  input(ann, R"("move": [0, -1])");
  play(1s);
  ann.stall_uplink(700ms);
  double last = pose_of(ann, "player1").y;
  play(8s, [&] {
    const double y = pose_of(ann, "player1").y;
    EXPECT_NEAR(std::exchange(last, y) - y, 5.0 / 60, 0.01);
  });
}

TEST_P(Feel, AKicksEventsAreToldAndNothingIsPredictedAfterIt) {
  VirtualHost& ann = start(kYard);
  input(ann, R"("move": [0, -1])");
  play(1s);
  run_lua("world.emit('bye', 0) world.player(1):kick('go')");
  press(ann, "fire");
  play(500ms);
  EXPECT_THAT(told(ann, "close", "code"), ElementsAre("kicked"));
  EXPECT_THAT(story_of(ann, "bye"), ElementsAre("event of 0, unforeseen"));
  play(2s);
  EXPECT_THAT(ann.take_notices(), IsEmpty());
  EXPECT_THAT(drawn(ann, "shot"), IsEmpty());
}

}  // namespace
}  // namespace tickbox
