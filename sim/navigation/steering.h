#pragma once

#include "sim/navigation/avoidance.h"

namespace tickbox::nav {

/// One tick of an agent that has a route. A subclass connects it to a world.
class Steering {
 public:
  /// Where the agent's colliders are nearest to those of a goal that it collides with.
  struct Gap {
    float distance = 0;
    Vec2 normal;         // toward the goal
    Vec2 point;          // on the goal
    float opening = 0;   // how fast the goal draws away
    bool loose = false;  // a push would move the goal
  };

  struct Setting {
    Agent agent;
    float inner_radius = 0;  // of a disc about its position that is all solid
    float speed = 0;
    std::optional<float> acceleration;
    bool blocked = false;  // it is a character, and its last move was cut short

    Vec2 goal;
    std::optional<Gap> gap;

    float dt = 0;
    float precision = 0;  // the distance within which two points are one
    /// A few times a second, each agent in its own tick, it is due a check: this is their count.
    std::optional<Tick> check;
    float seconds_per_check = 0;
    bool may_search = false;
    bool may_look = false;  // at the obstacles at all
  };

  Steering(const Setting& setting, Navigator& navigator)
      : s_(setting), agent_(s_.agent), route_(*agent_.route), navigator_(navigator) {}
  virtual ~Steering() = default;

  /// The velocity that it wants.
  Vec2 run();

 private:
  /// The agent's own route, to change it.
  virtual Route& edit_route() = 0;
  /// The other agents within that distance of its centre that it can collide with, in id order.
  virtual std::vector<Agent> agents_within(float distance) = 0;
  /// The pieces of the goal that it collides with.
  virtual std::vector<Obstacle> pieces_of_goal() = 0;

  void follow_goal();
  void check_progress();
  void plan();
  void pass_corners();
  bool touches_goal() const;
  bool can_close_in() const;
  bool is_at_end() const;
  void rest_at_end();
  bool is_held_off_by_crowd() const;
  void set_status(Route::Status status);
  void consider_yielding();
  std::optional<Vec2> yield();
  std::optional<Vec2> shake_loose() const;
  Vec2 away_from_crowd() const;
  Vec2 sidestep(Vec2 direction, std::span<const Agent> others) const;
  Vec2 cruise() const;
  float closing_speed(const Gap& gap) const;
  float braking_limit(float distance, float final_speed) const;
  float look_ahead() const;

  const Setting s_;
  const Agent& agent_;
  const Route& route_;
  Navigator& navigator_;
  std::vector<Agent> others_;
};

}  // namespace tickbox::nav
