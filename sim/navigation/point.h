#pragma once

#include "sim/math/aabb.h"

namespace tickbox::nav {

/// Navigation computes in doubles, because a gap may be a millimetre wider than the radius and
/// kilometres from the origin.
struct Point {
  double x = 0;
  double y = 0;

  friend constexpr bool operator==(Point, Point) = default;
};

constexpr Point widen(Vec2 v) { return {v.x, v.y}; }
constexpr Vec2 narrow(Point p) { return {static_cast<float>(p.x), static_cast<float>(p.y)}; }

constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
constexpr Point operator*(Point p, double s) { return {p.x * s, p.y * s}; }
constexpr double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double distance(Point a, Point b) { return std::sqrt(dot(a - b, a - b)); }

/// The zero vector stays zero.
inline Point unit(Point p) {
  const double size = distance(p, {});
  return size > 0 ? p * (1 / size) : p;
}

/// Rounding never reverses an order, so boxes that overlap in doubles overlap as floats.
constexpr Aabb bounds_of(Point a, Point b, double margin) {
  return {narrow({std::min(a.x, b.x) - margin, std::min(a.y, b.y) - margin}),
          narrow({std::max(a.x, b.x) + margin, std::max(a.y, b.y) + margin})};
}

struct Segment {
  Segment(Point start, Point end)
      : from(start),
        to(end),
        length(distance(start, end)),
        direction((end - start) * (length > 0 ? 1 / length : 0)) {}

  Point at(double along) const { return from + direction * along; }

  Point from;
  Point to;
  double length;
  Point direction;
};

struct Square {
  Point low;
  double size = 0;

  Point high() const { return low + Point{size, size}; }
  Point centre() const { return low + Point{size / 2, size / 2}; }
  Aabb bounds(double margin) const { return bounds_of(low, high(), margin); }
  /// Its low edges belong to it, and its high edges to its neighbours.
  bool contains(Point p) const {
    return p.x >= low.x && p.y >= low.y && p.x < low.x + size && p.y < low.y + size;
  }
  Point nearest_to(Point p) const {
    return {std::clamp(p.x, low.x, low.x + size), std::clamp(p.y, low.y, low.y + size)};
  }

  unsigned quadrant_of(Point p) const {
    return (p.x >= centre().x ? 1U : 0U) + (p.y >= centre().y ? 2U : 0U);
  }
  Square quadrant(unsigned index) const {
    const double half = size / 2;
    return {{low.x + half * (index & 1), low.y + half * (index >> 1)}, half};
  }
};

}  // namespace tickbox::nav
