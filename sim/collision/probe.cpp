#include "sim/collision/probe.h"

#include "sim/collision/outline.h"

namespace tickbox {
namespace {

// Any shorter, and a shift's length would underflow.
bool negligible(Vec2 shift) { return length_squared(shift) < 1e-30F; }

float magnitude(Vec2 v) { return std::max(std::abs(v.x), std::abs(v.y)); }

// From a's position to the centre of the circle b.
Vec2 offset_of_circle(const Pose& pose_a, const Convex& b, const Pose& pose_b) {
  return pose_b.position - pose_a.position + rotate(pose_b.rotation, b.vertices[0]);
}

Gap gap_to_circle(const Convex& shape, const Pose& pose, Vec2 offset, float radius) {
  const Nearest place = nearest_on(outline_of(shape), unrotate(pose.rotation, offset));
  const Vec2 core =
      lerp(shape.vertices[place.edge], shape.vertices[shape.next(place.edge)], place.along);
  return {place.distance - radius, rotate(pose.rotation, place.normal),
          to_world(pose, core + place.normal * shape.radius)};
}

std::optional<Passage> passage_through(const Outline& outline, float depth, Vec2 from, Vec2 shift) {
  if (negligible(shift)) {
    const Nearest place = nearest_on(outline, from);
    if (outline.radius > 0) depth = std::min(depth, outline.radius / 2);
    return place.distance < -depth ? std::optional(Passage{0, 1, place.normal}) : std::nullopt;
  }
  const std::optional<Chord> chord = chord_within(outline, depth, from, shift);
  if (!chord || chord->enter >= 1 || chord->exit <= 0) return std::nullopt;
  return Passage{std::max(chord->enter, 0.F), std::min(chord->exit, 1.F), chord->normal};
}

std::optional<Passage> cast_circle(const Convex& shape, const Pose& pose, float depth, Vec2 offset,
                                   float radius, Vec2 shift) {
  std::optional<Passage> passage =
      passage_through(outline_of(shape, radius), depth, unrotate(pose.rotation, offset),
                      unrotate(pose.rotation, shift));
  if (passage) passage->normal = rotate(pose.rotation, passage->normal);
  return passage;
}

// Whether the circles that hold the shapes stay apart throughout the move.
bool out_of_reach(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b,
                  Vec2 shift) {
  const Vec2 middle = pose_b.position - pose_a.position + rotate(pose_b.rotation, b.centroid) -
                      rotate(pose_a.rotation, a.centroid) + shift * 0.5F;
  const float reach =
      a.outer_radius + b.outer_radius + 0.5F * (std::abs(shift.x) + std::abs(shift.y));
  return length_squared(middle) > reach * reach;
}

}  // namespace

Gap gap_between(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b) {
  if (b.count == 1) return gap_to_circle(a, pose_a, offset_of_circle(pose_a, b, pose_b), b.radius);
  if (a.count == 1) {
    const Gap back = gap_to_circle(b, pose_b, offset_of_circle(pose_b, a, pose_a), a.radius);
    return {back.distance, -back.normal, back.point + back.normal * back.distance};
  }
  const Difference difference(a, pose_a.rotation, b, pose_b.rotation);
  const Nearest place = nearest_on(difference.outline(), pose_b.position - pose_a.position);
  return {place.distance, place.normal,
          pose_a.position + (difference.source(place) + place.normal * a.radius)};
}

Gap gap_to_point(const Convex& shape, const Pose& pose, Vec2 point) {
  return gap_to_circle(shape, pose, point - pose.position, 0);
}

std::optional<RayHit> cast_ray(const Convex& shape, const Pose& pose, Vec2 from, Vec2 shift) {
  if (negligible(shift)) return std::nullopt;
  const std::optional<Chord> chord =
      chord_through(outline_of(shape), to_local(pose, from), unrotate(pose.rotation, shift));
  if (!chord || chord->enter < 0 || chord->enter > 1) return std::nullopt;
  return RayHit{std::abs(chord->enter), rotate(pose.rotation, chord->normal)};
}

float rounding_depth(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b) {
  constexpr float kUlp = 1.2e-7F;
  return kUlp *
         (std::max(magnitude(pose_a.position), magnitude(pose_b.position)) + magnitude(a.centroid) +
          magnitude(b.centroid) + 2 * (a.outer_radius + b.outer_radius));
}

std::optional<Passage> cast_shape(const Convex& a, const Pose& pose_a, const Convex& b,
                                  const Pose& pose_b, Vec2 shift) {
  if (out_of_reach(a, pose_a, b, pose_b, shift)) return std::nullopt;
  const float depth = rounding_depth(a, pose_a, b, pose_b);
  if (b.count == 1) {
    return cast_circle(a, pose_a, depth, offset_of_circle(pose_a, b, pose_b), b.radius, shift);
  }
  if (a.count == 1) {
    std::optional<Passage> passage =
        cast_circle(b, pose_b, depth, offset_of_circle(pose_b, a, pose_a), a.radius, -shift);
    if (passage) passage->normal = -passage->normal;
    return passage;
  }
  const Difference difference(a, pose_a.rotation, b, pose_b.rotation);
  return passage_through(difference.outline(), depth, pose_b.position - pose_a.position, shift);
}

}  // namespace tickbox
