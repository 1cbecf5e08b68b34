#include "sim/collision/convex_view.h"

#include <limits>

namespace tickbox {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

float plane_distance(const ConvexView& view, std::uint32_t edge, Vec2 point) {
  return dot(view.normals[edge], point - view.vertices[edge]);
}

// The edge planes do not close the ends of a flat shape, such as a segment.
bool past_the_ends(const ConvexView& view, Vec2 normal, Vec2 point) {
  bool before = false;
  bool after = false;
  for (std::uint32_t i = 0; i < view.count; ++i) {
    const float side = cross(normal, view.vertices[i] - point);
    before |= side <= 0;
    after |= side >= 0;
  }
  return !before || !after;
}

// The distance is unsigned, and is measured to the core.
ClosestPoint closest_on_edge(const ConvexView& view, std::uint32_t edge, Vec2 point) {
  const Vec2 normal = view.normals[edge];
  const Vec2 from_start = point - view.vertices[edge];
  const Vec2 from_end = point - view.vertices[view.next(edge)];
  const float past_start = cross(normal, from_start);
  const float past_end = cross(normal, from_end);
  if (past_start > 0 && past_end < 0) {
    const Vec2 offset = past_start < -past_end ? from_start : from_end;
    return {std::abs(dot(normal, offset)), normal, edge, past_start / (past_start - past_end)};
  }
  const bool at_start = past_start <= 0;
  const Vec2 offset = at_start ? from_start : from_end;
  const float distance = length(offset);
  // Within rounding error of the corner, the direction to it is noise.
  const float noise = 2.4e-7F * (std::abs(point.x) + std::abs(point.y));
  const bool aside = distance > 1e-15F && (at_start ? -past_start : past_end) > noise;
  return {distance, aside ? offset / distance : normal, edge, at_start ? 0.F : 1.F};
}

ClosestPoint closest_on_core(const ConvexView& view, Vec2 point) {
  if (view.count == 1) {
    const Vec2 offset = point - view.vertices[0];
    const float distance = length(offset);
    return {distance, distance > 1e-15F ? offset / distance : Vec2{0, 1}};
  }
  std::uint32_t top = 0;
  float height = -kInfinity;
  for (std::uint32_t i = 0; i < view.count; ++i) {
    const float candidate = plane_distance(view, i, point);
    if (candidate > height) {
      height = candidate;
      top = i;
    }
  }
  ClosestPoint best = closest_on_edge(view, top, point);
  const bool outside = height > 0;
  if ((best.along > 0 && best.along < 1) ||
      (!outside && !past_the_ends(view, view.normals[top], point))) {
    return {outside ? best.distance : height, view.normals[top], top, best.along};
  }
  for (std::uint32_t i = 0; i < view.count; ++i) {
    // Rounding can put the point behind an edge that is nearly in line with the top one.
    const bool in_line = dot(view.normals[i], view.normals[top]) > 0.999F;
    if (i == top || (outside && !in_line && plane_distance(view, i, point) <= 0)) continue;
    const ClosestPoint candidate = closest_on_edge(view, i, point);
    if (candidate.distance < best.distance) best = candidate;
  }
  return best;
}

void clip_to_corners(LineClip& clip, const ConvexView& view, Vec2 from, Vec2 translation) {
  const float span = length(translation);
  const Vec2 direction = translation / span;
  for (std::uint32_t i = 0; i < view.count; ++i) {
    const Vec2 offset = view.vertices[i] - from;
    const float side = cross(direction, offset);
    if (std::abs(side) > view.radius) continue;
    const float half = std::sqrt((view.radius - side) * (view.radius + side));
    const float middle = dot(direction, offset);
    const float enter = (middle - half) / span;
    if (enter < clip.enter) {
      clip.enter = enter;
      clip.normal = (direction * half + perpendicular(direction) * side) / -view.radius;
    }
    clip.exit = std::max(clip.exit, (middle + half) / span);
  }
}

void clip_to_edges(LineClip& clip, const ConvexView& view, Vec2 from, Vec2 translation) {
  for (std::uint32_t i = 0; i < view.count; ++i) {
    const Vec2 normal = view.normals[i];
    const Vec2 start = view.vertices[i] - from + normal * view.radius;
    const Vec2 end = view.vertices[view.next(i)] - from + normal * view.radius;
    const float start_side = cross(translation, start);
    const float end_side = cross(translation, end);
    const float rate = dot(normal, translation);
    if (std::min(start_side, end_side) > 0 || std::max(start_side, end_side) < 0 || rate == 0) {
      continue;
    }
    // A line that runs almost along the edge must still cross it between its ends.
    const float at_start = dot(translation, start) / length_squared(translation);
    const float at_end = dot(translation, end) / length_squared(translation);
    const float at = std::clamp(dot(normal, start) / rate, std::min(at_start, at_end),
                                std::max(at_start, at_end));
    if (rate < 0 && at <= clip.enter) {
      clip.enter = at;
      clip.normal = normal;
    }
    clip.exit = std::max(clip.exit, at);
  }
}

// Increases from 0 to 4 as a direction makes one full turn from +x.
float pseudo_angle(Vec2 direction) {
  const float slant = direction.x / (std::abs(direction.x) + std::abs(direction.y));
  return direction.y < 0 ? 3 + slant : 1 - slant;
}

// Iterates once over a rotated shape's edges, from the one whose normal has the lowest angle.
class EdgeCursor {
 public:
  EdgeCursor(const Convex& shape, Rotation rotation)
      : shape_(shape), rotation_(rotation), remaining_(shape.count > 1 ? shape.count : 0) {
    for (std::uint32_t i = 0; i < remaining_; ++i) {
      normals_[i] = rotate(rotation, shape.normals[i]);
      angles_[i] = pseudo_angle(normals_[i]);
      if (angles_[i] < angles_[at_]) at_ = i;
    }
  }

  bool done() const { return remaining_ == 0; }
  float next_angle() const { return done() ? kInfinity : angles_[at_]; }
  Vec2 vertex() const { return rotate(rotation_, shape_.vertices[at_]); }
  Vec2 take_edge() {
    const Vec2 normal = normals_[at_];
    at_ = shape_.next(at_);
    --remaining_;
    return normal;
  }

 private:
  const Convex& shape_;
  Rotation rotation_;
  std::uint32_t remaining_;
  std::uint32_t at_ = 0;
  std::array<Vec2, kMaxVertices> normals_;
  std::array<float, kMaxVertices> angles_{};
};

}  // namespace

ClosestPoint closest_point(const ConvexView& view, Vec2 point) {
  ClosestPoint closest = closest_on_core(view, point);
  closest.distance -= view.radius;
  return closest;
}

std::optional<LineClip> clip_line(const ConvexView& view, Vec2 from, Vec2 translation) {
  LineClip clip{kInfinity, -kInfinity, {}};
  if (view.radius > 0) clip_to_corners(clip, view, from, translation);
  if (view.count > 1) clip_to_edges(clip, view, from, translation);
  return clip.enter <= clip.exit ? std::optional(clip) : std::nullopt;
}

std::optional<LineClip> clip_line_inset(const ConvexView& view, float depth, Vec2 from,
                                        Vec2 translation) {
  if (view.radius > 0) {
    ConvexView thinner = view;
    thinner.radius = std::max(view.radius - depth, view.radius / 2);
    return clip_line(thinner, from, translation);
  }
  LineClip clip{-kInfinity, kInfinity, {}};
  for (std::uint32_t i = 0; i < view.count; ++i) {
    const float height = plane_distance(view, i, from) + depth;
    const float rate = dot(view.normals[i], translation);
    if (rate > 0) {
      clip.exit = std::min(clip.exit, -height / rate);
    } else if (rate == 0) {
      if (height >= 0) return std::nullopt;
    } else if (const float enter = -height / rate; enter >= clip.enter) {
      clip.enter = enter;
      clip.normal = view.normals[i];
    }
  }
  return clip.enter < clip.exit ? std::optional(clip) : std::nullopt;
}

// Merges the edges of a and of the negated b, in the order of their normals.
MinkowskiDifference::MinkowskiDifference(const Convex& a, Rotation rotation_a, const Convex& b,
                                         Rotation rotation_b)
    : radius_(a.radius + b.radius) {
  EdgeCursor edges_a(a, rotation_a);
  EdgeCursor edges_b(b, {-rotation_b.cos, -rotation_b.sin});
  do {
    witnesses_[count_] = edges_a.vertex();
    vertices_[count_] = witnesses_[count_] + edges_b.vertex();
    const float angle_a = edges_a.next_angle();
    const float angle_b = edges_b.next_angle();
    if (!edges_b.done() && angle_b <= angle_a) normals_[count_] = edges_b.take_edge();
    if (!edges_a.done() && angle_a <= angle_b) normals_[count_] = edges_a.take_edge();
    ++count_;
  } while (!edges_a.done() || !edges_b.done());
}

Vec2 MinkowskiDifference::witness_on_a(const ClosestPoint& closest) const {
  return lerp(witnesses_[closest.edge], witnesses_[view().next(closest.edge)], closest.along);
}

}  // namespace tickbox
