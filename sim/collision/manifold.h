#pragma once

#include <array>
#include <cstdint>

#include "sim/collision/convex.h"

namespace tickbox {

/// Where two convex shapes touch, or are about to.
struct Manifold {
  Vec2 normal;         // from a to b
  float distance = 0;  // between the shapes along the normal; negative if they overlap
  std::uint32_t count = 0;
  /// The points are midway between the surfaces. Two points are ordered along
  /// `perpendicular(normal)`, which matches each to its impulse from the previous step.
  std::array<Vec2, 2> points{};
  std::array<float, 2> separations{};
};

/// Returns the manifold in a's frame, in which b is at `pose_b`. Shapes more than `reach` apart get
/// no points. A face of a is preferred to one of b by `bias`, so that rounding does not flip the
/// reference face.
Manifold collide(const Convex& a, const Convex& b, const Pose& pose_b, float reach, float bias);

/// Collides b with one face of a, which is extended by `overhang` at each end.
Manifold collide_with_face(const Convex& a, std::uint32_t face, const Convex& b, const Pose& pose_b,
                           float overhang);

/// Whether one of the shape's faces has this normal, which is in the shape's frame.
inline bool has_face(const Convex& shape, Vec2 normal) {
  constexpr float kParallel = 0.99999F;
  return shape.count > 1 && std::any_of(shape.normals.begin(), shape.normals.begin() + shape.count,
                                        [&](Vec2 face) { return dot(face, normal) > kParallel; });
}

/// Returns the shape's farthest point along a unit vector.
inline Vec2 support_point(const Convex& shape, Vec2 direction) {
  const auto behind = [&](Vec2 a, Vec2 b) { return dot(a, direction) < dot(b, direction); };
  return *std::max_element(shape.vertices.begin(), shape.vertices.begin() + shape.count, behind) +
         direction * shape.radius;
}

/// Returns the same contact with a and b swapped.
inline Manifold reversed(Manifold manifold) {
  manifold.normal = -manifold.normal;
  if (manifold.count == 2) {
    std::swap(manifold.points[0], manifold.points[1]);
    std::swap(manifold.separations[0], manifold.separations[1]);
  }
  return manifold;
}

inline Manifold to_world(const Pose& pose, Manifold manifold) {
  manifold.normal = rotate(pose.rotation, manifold.normal);
  for (Vec2& point : manifold.points) point = to_world(pose, point);
  return manifold;
}

}  // namespace tickbox
