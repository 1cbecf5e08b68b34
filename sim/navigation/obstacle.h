#pragma once

#include <array>
#include <limits>

#include "sim/collision/compound_shape.h"
#include "sim/navigation/point.h"

namespace tickbox::nav {

inline constexpr double kFar = std::numeric_limits<double>::infinity();

/// A convex piece of a solid static collider, in world coordinates: a core, rounded by a radius.
struct Obstacle {
  Aabb box{};
  std::uint32_t count = 0;
  float radius = 0;
  Vec2 one_way{};
  Filter filter{};
  std::array<Vec2, kMaxVertices> vertices{};  // wound from +x toward +y

  static Obstacle of(const Piece& piece, const Pose& pose, Filter filter);

  /// Indices wrap round once.
  Point vertex(std::uint32_t i) const { return widen(vertices[i < count ? i : i - count]); }
  /// Points out of the edge from vertex i to the next.
  Point normal(std::uint32_t i) const;
  bool solid() const { return one_way == Vec2{}; }

  struct Separation {
    double distance = 0;  // negative inside
    Point normal;         // outward
  };
  Separation separation(Point point) const;

  /// Whether a disc hits it on its way. It may miss that the disc overlaps it at either end.
  bool blocks(const Segment& way, double disc_radius) const;

  struct Interval {
    double enter = kFar;
    double exit = -kFar;
  };
  /// Where along the infinite line a disc overlaps it.
  Interval overlap_along(const Segment& line, double disc_radius) const;

  std::uint64_t digest() const;

  /// Obstacles are compared by their bits, so their order owes nothing to ids or history.
  auto bits() const { return std::bit_cast<std::array<std::uint64_t, 13>>(*this); }
  friend bool operator==(const Obstacle& a, const Obstacle& b) { return a.bits() == b.bits(); }
};

}  // namespace tickbox::nav
