#pragma once

#include <array>
#include <vector>

#include "sim/physics/character/obstacle.h"
#include "sim/physics/step/physics_state.h"

namespace tickbox {

/// Finds how far a jointed body can be pushed, before anything has moved.
///
/// Only geometry counts, since a character overcomes any weight, spring or motor. Each lock of a
/// joint forbids one direction in the space of the linked bodies' small motions, and so does each
/// limit once it is reached. The push moves them along what is left of its own direction.
class Linkage {
 public:
  explicit Linkage(const PhysicsState& state) : state_(state) {}

  /// See `ObstacleSource::joint_yield`.
  float yield(Slot body, Vec2 arm, Vec2 translation);
  /// Appends the followers of the body that `yield` was last called for.
  void add_followers(std::vector<Follower>& followers) const;

 private:
  // Bodies and joints past these, the farthest from the push, are taken to hold nothing.
  static constexpr std::size_t kMaxLinks = 12;
  static constexpr std::size_t kMaxJoints = 24;

  /// How much a length or an angle changes with each link's x, y and turn.
  using Row = std::array<Float4, kMaxLinks>;

  struct Limit {
    Row row;
    float room = 0;  // how much further the row's value may rise
  };

  /// Returns how far a joint makes `body` move, when its other body moves without turning.
  Vec2 passed_on(const Joint& joint, Slot body, Vec2 translation) const;
  /// Whether a body that is pushed by its hinge, at `arm` from its centre, can turn out of the way.
  bool can_fold(Slot body, Vec2 arm, Vec2 direction) const;
  void collect(Slot body);
  void add_joint(const Joint& joint);
  void add_limits(const Row& row, float value, JointLimits limits);
  /// Adds the motion of the body's point at `arm` from its centre along `direction`, and its turn
  /// times `turn`.
  void add_motion(Row& row, Slot body, Vec2 arm, Vec2 direction, float turn = 0) const;
  float product(const Row& a, const Row& b) const;
  /// Takes from a row every direction that is forbidden.
  Row freed(Row row) const;
  void forbid(const Row& row);

  const PhysicsState& state_;
  std::vector<Slot> links_;  // the dynamic bodies
  std::vector<const Joint*> joints_;
  std::vector<Row> forbidden_;  // orthonormal
  std::vector<Limit> limits_;
};

}  // namespace tickbox
