#pragma once

#include <optional>

#include "sim/collision/convex_view.h"
#include "sim/physics/character/obstacle.h"

namespace tickbox {

/// An obstacle in the moving body's configuration space: the set of offsets from the body's start
/// at which the two overlap.
///
/// A body stops flush with a blocker, but only if it would otherwise penetrate by more than the
/// slop. The seam between two tiles, which it hits only by a rounding error, does not block it.
class Blocker {
 public:
  Blocker(const Obstacle& obstacle, const Pose& start, float slop);

  const Obstacle& obstacle() const { return obstacle_; }
  ClosestPoint nearest(Vec2 at) const { return closest_point(difference_.view(), origin_ + at); }
  /// Returns the matching point on the obstacle, relative to the moving body's start.
  Vec2 point(const ClosestPoint& closest) const { return arm(closest) - origin_; }
  /// The same point, relative to the obstacle's position.
  Vec2 arm(const ClosestPoint& closest) const {
    return difference_.witness_on_a(closest) + closest.normal * obstacle_.piece->shape.radius;
  }
  /// Returns the centre of the body's piece, relative to the obstacle's position.
  Vec2 centre(Vec2 at) const {
    return origin_ + at + rotate(rotation_, obstacle_.own->shape.centroid);
  }

  /// Returns the obstacle's pose, relative to the moving body's start.
  Pose pose() const { return {-origin_, obstacle_.to.rotation}; }
  /// Whether the obstacle meets the body with a face that has this normal, and not with a corner.
  bool is_face(Vec2 normal) const;

  struct Hit {
    float distance = 0;
    Vec2 normal;
  };
  /// Returns where a move of `distance` along the unit vector `direction` is stopped.
  std::optional<Hit> cast(Vec2 from, Vec2 direction, float distance) const;
  /// The same, were the obstacle solid from every side.
  std::optional<Hit> cast_two_way(Vec2 from, Vec2 direction, float distance) const;
  /// Returns the distances along the line between which the body overlaps the obstacle.
  std::optional<LineClip> span(Vec2 from, Vec2 direction) const {
    return clip_line_inset(difference_.view(), slop_ / 8, origin_ + from, direction);
  }

  /// Visits the normal of each solid surface that the body touches at `at`.
  template <class Visit>
  void for_each_surface(Vec2 at, Visit visit) const {
    const ClosestPoint closest = nearest(at);
    if (closest.distance >= slop_ || is_passing_through(closest)) return;
    if (solid_from(closest.normal)) visit(closest.normal);
    const ConvexView view = difference_.view();
    if (view.radius > 0) return;
    for (std::uint32_t i = 0; i < view.count; ++i) {
      const Vec2 normal = view.normals[i];
      const bool touched = dot(normal, origin_ + at - view.vertices[i]) > -slop_;
      if (touched && normal != closest.normal && solid_from(normal)) visit(normal);
    }
  }

  /// Returns the side from which it is solid, or zero if it is solid from every side.
  Vec2 one_way() const { return one_way_; }
  bool solid_from(Vec2 normal) const;
  /// Whether the body has entered a one-way blocker from a side that is not solid.
  bool is_passing_through(const ClosestPoint& closest) const {
    return from_open_side && closest.distance < -slop_;
  }
  /// Makes the corners of a one-way blocker passable.
  void keep_faces_only() { faces_only_ = true; }
  /// Moves the obstacle by the amount that it will be pushed.
  void displace(Vec2 translation) { origin_ -= translation; }

  bool passable = false;  // the body is passing through it
  bool from_open_side = false;
  bool is_step = false;  // it is one-way, but its side is solid so that the body can climb it
  bool jammed = false;   // it is dynamic, and has been pushed against something
  bool held = false;     // it is dynamic, and supports the body or did not yield to it

 private:
  Obstacle obstacle_;
  MinkowskiDifference difference_;
  Vec2 origin_;        // the body's start, relative to the obstacle's position
  Rotation rotation_;  // the body's
  Vec2 one_way_;
  float slop_;
  bool faces_only_ = false;
};

}  // namespace tickbox
