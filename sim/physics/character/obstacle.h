#pragma once

// The character mover's view of the world.

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/collision/compound_shape.h"
#include "sim/physics/character/pushes.h"

namespace tickbox {

inline bool is_belt(const Piece& piece) { return piece.surface_velocity != Vec2{}; }

/// A solid piece that a piece of the moving body (`own`) may hit.
struct Obstacle {
  const Piece* own = nullptr;
  const Piece* piece = nullptr;
  std::uint32_t body = 0;
  EntityId entity = 0;
  BodyKind kind = BodyKind::kStatic;
  bool may_overlap = false;  // see Character
  bool jointed = false;
  Pose from;  // its pose before the motion that the mover must follow
  Pose to;
  float speed = 0;  // of the fastest point of a dynamic body

  using Collider = std::pair<EntityId, std::uint32_t>;
  /// Is the same for all the pieces of one collider.
  Collider collider() const { return {entity, piece->collider}; }

  bool moves() const {
    return from.position != to.position || from.rotation.cos != to.rotation.cos ||
           from.rotation.sin != to.rotation.sin;
  }
  /// Returns the speed of its surface along `perpendicular(normal)`.
  float belt_speed(Vec2 normal) const {
    return cross(normal, rotate(to.rotation, piece->surface_velocity));
  }
  /// Returns how far the obstacle's motion carries the point that starts at `origin + offset`.
  Vec2 carry(Vec2 origin, Vec2 offset) const {
    if (!moves()) return {};
    const Vec2 arm = unrotate(from.rotation, origin - from.position + offset);
    return to.position - from.position + (rotate(to.rotation, arm) - rotate(from.rotation, arm));
  }
};

/// A body that its joints make move when a pushed body does.
struct Follower {
  std::uint32_t body = 0;
  Pose pose;
  Vec2 translation;
  float gearing = 1;  // how much less far it would move, for each unit less of the push
};

class ObstacleSource {
 public:
  virtual ~ObstacleSource() = default;

  /// Appends every obstacle that a body at `pose` may hit when it is moved by any vector within
  /// `translations`. The order depends only on the state.
  virtual void gather(std::uint32_t body, const Pose& pose, const Aabb& translations,
                      std::vector<Obstacle>& obstacles) = 0;

  /// Returns the fraction of `translation` by which its joints let a point of a dynamic body be
  /// pushed. `arm` is from the body's position to that point. `followers` holds that body, and
  /// gains those that follow it.
  virtual float joint_yield(std::uint32_t body, Vec2 arm, Vec2 translation,
                            std::vector<Follower>& followers) = 0;

  virtual void note_push(const Pushes::Push& push) = 0;

  /// Pays for a move's work. It may throw LimitExceeded.
  virtual void charge(std::int64_t units) = 0;
};

}  // namespace tickbox
