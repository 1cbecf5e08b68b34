#pragma once

#include "sim/navigation/avoidance.h"

namespace tickbox::nav {

/// One tick of an agent that has a route. A subclass connects it to a world.
class Steering {
 public:
  struct Setting {
    Agent agent;
    float speed = 0;
    std::optional<float> acceleration;
    bool blocked = false;  // it is a character, and its last move was cut short

    Vec2 goal;
    float contact = 0;  // if the goal is a solid body that moves, the distance at which they touch
    float enough = 0;   // if it is an obstacle, a distance that counts as reaching it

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

  void follow_goal();
  void check_progress();
  void plan();
  void pass_corners();
  bool is_at_end() const;
  bool is_held_off_by_crowd() const;
  void set_status(Route::Status status);
  void consider_yielding();
  std::optional<Vec2> yield();
  std::optional<Vec2> shake_loose() const;
  Vec2 away_from_crowd() const;
  Vec2 sidestep(Vec2 direction, std::span<const Agent> others) const;
  Vec2 cruise() const;
  float braking_limit(float distance, float final_speed) const;
  float look_ahead() const;

  const Setting s_;
  const Agent& agent_;
  const Route& route_;
  Navigator& navigator_;
  std::vector<Agent> others_;
};

}  // namespace tickbox::nav
