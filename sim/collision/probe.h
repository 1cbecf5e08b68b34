#pragma once

// Exact questions about convex shapes that do not turn.

#include <optional>

#include "sim/collision/convex.h"

namespace tickbox {

struct Gap {
  float distance = 0;  // negative: how deep they overlap
  Vec2 normal;         // from a to b; always of unit length
  Vec2 point;          // on a's surface
};

Gap gap_between(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b);

/// The signed distance from a shape to a point.
Gap gap_to_point(const Convex& shape, const Pose& pose, Vec2 point);

struct RayHit {
  float fraction = 0;
  Vec2 normal;
};

/// Where the ray from `from` to `from + shift` enters the shape. One that starts inside does not.
std::optional<RayHit> cast_ray(const Convex& shape, const Pose& pose, Vec2 from, Vec2 shift);

/// The stretch of a move during which two shapes overlap, as fractions of it.
struct Passage {
  float enter = 0;  // 0 if they overlap at the start
  float exit = 1;   // 1 if they overlap at the end
  Vec2 normal;      // from a to b, where they enter
};

/// How deep the rounding of their coordinates can put two shapes that were meant to share an edge.
float rounding_depth(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b);

/// Moves b by `shift`, which may be zero. Overlap is strict, deeper than `rounding_depth`: shapes
/// that only slide along each other have no passage.
std::optional<Passage> cast_shape(const Convex& a, const Pose& pose_a, const Convex& b,
                                  const Pose& pose_b, Vec2 shift);

}  // namespace tickbox
