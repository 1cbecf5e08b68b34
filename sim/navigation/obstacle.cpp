#include "sim/navigation/obstacle.h"

#include "sim/state/digest.h"

namespace tickbox::nav {

Obstacle Obstacle::of(const Piece& piece, const Pose& pose, Filter filter) {
  Obstacle obstacle{.box = bounds(piece.shape, pose),
                    .radius = piece.shape.radius,
                    .one_way = rotate(pose.rotation, piece.one_way),
                    .filter = filter};
  std::uint32_t& count = obstacle.count;
  for (std::uint32_t i = 0; i < piece.shape.count; ++i) {
    // Far from the origin, the vertices of a small piece round to one point.
    const Vec2 vertex = to_world(pose, piece.shape.vertices[i]);
    if (count > 0 && (vertex == obstacle.vertices[count - 1] || vertex == obstacle.vertices[0])) {
      continue;
    }
    obstacle.vertices[count++] = vertex;
  }
  return obstacle;
}

Point Obstacle::normal(std::uint32_t i) const {
  const Point edge = vertex(i + 1) - vertex(i);
  return unit({edge.y, -edge.x});
}

Obstacle::Separation Obstacle::separation(Point point) const {
  bool inside = count > 2;
  double least = kFar;
  Point away;
  std::uint32_t nearest = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Point edge = vertex(i + 1) - vertex(i);
    Point offset = point - vertex(i);
    inside = inside && cross(edge, offset) > 0;
    if (const double along = dot(edge, offset); along > 0) {
      offset = offset - edge * std::min(1.0, along / dot(edge, edge));
    }
    if (dot(offset, offset) >= least) continue;
    least = dot(offset, offset);
    away = offset;
    nearest = i;
  }
  least = std::sqrt(least);
  if (!inside && least > 0) return {least - radius, away * (1 / least)};
  return {-least - radius, count > 1 ? normal(nearest) : Point{1, 0}};
}

bool Obstacle::blocks(const Segment& way, double disc_radius) const {
  if (!solid()) {
    // A path may stop inside it, so the ends count.
    if (dot(way.direction, widen(one_way)) >= 0) return false;
    const Interval overlap = overlap_along(way, disc_radius);
    return overlap.enter < way.length && overlap.exit > 0;
  }
  // Both ends are outside a convex shape, so any point of the line that is inside it will do.
  const double reach = disc_radius + radius;
  const auto on_way = [&](double along) { return along > 0 && along < way.length; };
  Point last = vertex(count - 1) - way.from;
  double last_side = cross(way.direction, last);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Point offset = widen(vertices[i]) - way.from;
    const double side = cross(way.direction, offset);
    if (std::abs(side) < reach && on_way(dot(way.direction, offset))) return true;
    if (side * last_side < 0 && on_way(cross(last, offset) / (side - last_side))) return true;
    last = offset;
    last_side = side;
  }
  return false;
}

Obstacle::Interval Obstacle::overlap_along(const Segment& line, double disc_radius) const {
  const double reach = disc_radius + radius;
  Interval overlap;
  const auto include = [&](double along, double half) {
    overlap = {std::min(overlap.enter, along - half), std::max(overlap.exit, along + half)};
  };
  for (std::uint32_t i = 0; i < count; ++i) {
    const Point offset = vertex(i) - line.from;
    if (const double side = cross(line.direction, offset); std::abs(side) < reach) {
      include(dot(line.direction, offset), std::sqrt(reach * reach - side * side));
    }
    const Point a = offset + normal(i) * reach;
    const Point b = a + (vertex(i + 1) - vertex(i));
    const double side_a = cross(line.direction, a);
    const double side_b = cross(line.direction, b);
    if (side_a * side_b < 0) include(cross(a, b) / (side_b - side_a), 0);
  }
  return overlap;
}

std::uint64_t Obstacle::digest() const {
  Digest digest(0);
  for (const std::uint64_t word : bits()) digest.field("", word);
  return digest.value();
}

}  // namespace tickbox::nav
