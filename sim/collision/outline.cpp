#include "sim/collision/outline.h"

#include <limits>

namespace tickbox {
namespace {

constexpr float kEndless = std::numeric_limits<float>::infinity();

float height_over(const Outline& outline, std::uint32_t edge, Vec2 point) {
  return dot(outline.normals[edge], point - outline.vertices[edge]);
}

// The edges' planes do not close the ends of an outline that is flat, such as a segment.
bool past_the_ends(const Outline& outline, Vec2 normal, Vec2 point) {
  bool before = false;
  bool after = false;
  for (std::uint32_t i = 0; i < outline.count; ++i) {
    const float side = cross(normal, outline.vertices[i] - point);
    before |= side <= 0;
    after |= side >= 0;
  }
  return !before || !after;
}

// The distance is unsigned, and is to the core.
Nearest nearest_on_edge(const Outline& outline, std::uint32_t edge, Vec2 point) {
  const Vec2 normal = outline.normals[edge];
  const Vec2 from_start = point - outline.vertices[edge];
  const Vec2 from_end = point - outline.vertices[outline.next(edge)];
  const float past_start = cross(normal, from_start);
  const float past_end = cross(normal, from_end);
  if (past_start > 0 && past_end < 0) {
    const Vec2 offset = past_start < -past_end ? from_start : from_end;
    return {std::abs(dot(normal, offset)), normal, edge, past_start / (past_start - past_end)};
  }
  const bool at_start = past_start <= 0;
  const Vec2 offset = at_start ? from_start : from_end;
  const float distance = length(offset);
  // Within rounding of the corner, the way to it is noise.
  const float noise = 2.4e-7F * (std::abs(point.x) + std::abs(point.y));
  const bool aside = distance > 1e-15F && (at_start ? -past_start : past_end) > noise;
  return {distance, aside ? offset / distance : normal, edge, at_start ? 0.F : 1.F};
}

Nearest nearest_on_core(const Outline& outline, Vec2 point) {
  if (outline.count == 1) {
    const Vec2 offset = point - outline.vertices[0];
    const float distance = length(offset);
    return {distance, distance > 1e-15F ? offset / distance : Vec2{0, 1}};
  }
  std::uint32_t top = 0;
  float height = -kEndless;
  for (std::uint32_t i = 0; i < outline.count; ++i) {
    const float candidate = height_over(outline, i, point);
    if (candidate > height) {
      height = candidate;
      top = i;
    }
  }
  Nearest best = nearest_on_edge(outline, top, point);
  const bool outside = height > 0;
  if ((best.along > 0 && best.along < 1) ||
      (!outside && !past_the_ends(outline, outline.normals[top], point))) {
    return {outside ? best.distance : height, outline.normals[top], top, best.along};
  }
  for (std::uint32_t i = 0; i < outline.count; ++i) {
    if (i == top || (outside && height_over(outline, i, point) <= 0)) continue;
    const Nearest candidate = nearest_on_edge(outline, i, point);
    if (candidate.distance < best.distance) best = candidate;
  }
  return best;
}

void widen_by_corners(Chord& chord, const Outline& outline, Vec2 from, Vec2 shift) {
  const float span = length(shift);
  const Vec2 direction = shift / span;
  for (std::uint32_t i = 0; i < outline.count; ++i) {
    const Vec2 offset = outline.vertices[i] - from;
    const float side = cross(direction, offset);
    if (std::abs(side) > outline.radius) continue;
    const float half = std::sqrt((outline.radius - side) * (outline.radius + side));
    const float middle = dot(direction, offset);
    const float enter = (middle - half) / span;
    if (enter < chord.enter) {
      chord.enter = enter;
      chord.normal = (direction * half + perpendicular(direction) * side) / -outline.radius;
    }
    chord.exit = std::max(chord.exit, (middle + half) / span);
  }
}

void widen_by_edges(Chord& chord, const Outline& outline, Vec2 from, Vec2 shift) {
  for (std::uint32_t i = 0; i < outline.count; ++i) {
    const Vec2 normal = outline.normals[i];
    const Vec2 start = outline.vertices[i] - from + normal * outline.radius;
    const Vec2 end = outline.vertices[outline.next(i)] - from + normal * outline.radius;
    const float start_side = cross(shift, start);
    const float end_side = cross(shift, end);
    const float rate = dot(normal, shift);
    if (std::min(start_side, end_side) > 0 || std::max(start_side, end_side) < 0 || rate == 0) {
      continue;
    }
    // A line that runs almost along the edge must still cross it between its ends.
    const float at_start = dot(shift, start) / length_squared(shift);
    const float at_end = dot(shift, end) / length_squared(shift);
    const float at = std::clamp(dot(normal, start) / rate, std::min(at_start, at_end),
                                std::max(at_start, at_end));
    if (rate < 0 && at <= chord.enter) {
      chord.enter = at;
      chord.normal = normal;
    }
    chord.exit = std::max(chord.exit, at);
  }
}

// Rises from 0 to 4 as a direction turns once from +x.
float bearing(Vec2 direction) {
  const float slant = direction.x / (std::abs(direction.x) + std::abs(direction.y));
  return direction.y < 0 ? 3 + slant : 1 - slant;
}

// Goes once round a turned shape, from the edge whose normal has the lowest bearing.
class EdgeTour {
 public:
  EdgeTour(const Convex& shape, Rotation rotation)
      : shape_(shape), rotation_(rotation), left_(shape.count > 1 ? shape.count : 0) {
    for (std::uint32_t i = 0; i < left_; ++i) {
      normals_[i] = rotate(rotation, shape.normals[i]);
      bearings_[i] = bearing(normals_[i]);
      if (bearings_[i] < bearings_[at_]) at_ = i;
    }
  }

  bool done() const { return left_ == 0; }
  float next_bearing() const { return done() ? kEndless : bearings_[at_]; }
  Vec2 vertex() const { return rotate(rotation_, shape_.vertices[at_]); }
  Vec2 take_edge() {
    const Vec2 normal = normals_[at_];
    at_ = shape_.next(at_);
    --left_;
    return normal;
  }

 private:
  const Convex& shape_;
  Rotation rotation_;
  std::uint32_t left_;
  std::uint32_t at_ = 0;
  std::array<Vec2, kMaxVertices> normals_;
  std::array<float, kMaxVertices> bearings_{};
};

}  // namespace

Nearest nearest_on(const Outline& outline, Vec2 point) {
  Nearest place = nearest_on_core(outline, point);
  place.distance -= outline.radius;
  return place;
}

std::optional<Chord> chord_through(const Outline& outline, Vec2 from, Vec2 shift) {
  Chord chord{kEndless, -kEndless, {}};
  if (outline.radius > 0) widen_by_corners(chord, outline, from, shift);
  if (outline.count > 1) widen_by_edges(chord, outline, from, shift);
  return chord.enter <= chord.exit ? std::optional(chord) : std::nullopt;
}

std::optional<Chord> chord_within(const Outline& outline, float depth, Vec2 from, Vec2 shift) {
  if (outline.radius > 0) {
    Outline thinner = outline;
    thinner.radius = std::max(outline.radius - depth, outline.radius / 2);
    return chord_through(thinner, from, shift);
  }
  Chord chord{-kEndless, kEndless, {}};
  for (std::uint32_t i = 0; i < outline.count; ++i) {
    const float height = height_over(outline, i, from) + depth;
    const float rate = dot(outline.normals[i], shift);
    if (rate > 0) {
      chord.exit = std::min(chord.exit, -height / rate);
    } else if (rate == 0) {
      if (height >= 0) return std::nullopt;
    } else if (const float enter = -height / rate; enter >= chord.enter) {
      chord.enter = enter;
      chord.normal = outline.normals[i];
    }
  }
  return chord.enter < chord.exit ? std::optional(chord) : std::nullopt;
}

// The edges of a and of b turned by half a turn, merged in the order of their normals.
Difference::Difference(const Convex& a, Rotation rotation_a, const Convex& b, Rotation rotation_b)
    : radius_(a.radius + b.radius) {
  EdgeTour tour_a(a, rotation_a);
  EdgeTour tour_b(b, {-rotation_b.cos, -rotation_b.sin});
  do {
    sources_[count_] = tour_a.vertex();
    vertices_[count_] = sources_[count_] + tour_b.vertex();
    const float bearing_a = tour_a.next_bearing();
    const float bearing_b = tour_b.next_bearing();
    if (!tour_b.done() && bearing_b <= bearing_a) normals_[count_] = tour_b.take_edge();
    if (!tour_a.done() && bearing_a <= bearing_b) normals_[count_] = tour_a.take_edge();
    ++count_;
  } while (!tour_a.done() || !tour_b.done());
}

Vec2 Difference::source(const Nearest& place) const {
  return lerp(sources_[place.edge], sources_[outline().next(place.edge)], place.along);
}

}  // namespace tickbox
