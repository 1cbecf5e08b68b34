#include "protocol/wire/sight/shadow.h"

#include "sim/collision/convex_view.h"

namespace tickbox::vision {
namespace {

bool surrounds(const Convex& shape, Vec2 point) {
  if (length_squared(point - shape.centroid) > shape.outer_radius * shape.outer_radius)
    return false;
  if (shape.count <= 2) return closest_point(view_of(shape), point).distance <= 0;
  for (std::uint32_t i = 0; i < shape.count; ++i) {
    if (dot(shape.normals[i], point - shape.vertices[i]) > 0) return false;
  }
  return true;
}

Segment tangents_of_circle(Vec2 centre, float radius) {
  if (radius == 0) return {centre, centre};
  const float distance_squared = length_squared(centre);
  const float tangent = std::sqrt(std::max(distance_squared - radius * radius, 0.F));
  const Vec2 middle = centre * (tangent * tangent / distance_squared);
  const Vec2 aside = perpendicular(centre) * (tangent * radius / distance_squared);
  return {middle - aside, middle + aside};
}

/// Keeps the part in which a height, which is linear along the segment, is not negative.
void keep_above(Stretch& stretch, float at_from, float at_to) {
  if (at_from < 0 && at_to < 0) {
    stretch = {1, 0};
  } else if (at_from < 0) {
    stretch.low = std::max(stretch.low, at_from / (at_from - at_to));
  } else if (at_to < 0) {
    stretch.high = std::min(stretch.high, at_from / (at_from - at_to));
  }
}

}  // namespace

std::optional<Segment> silhouette(const Convex& shape, const Pose& pose) {
  if (surrounds(shape, to_local(pose, {}))) return std::nullopt;
  Segment chord = tangents_of_circle(to_world(pose, shape.vertices[0]), shape.radius);
  for (std::uint32_t i = 1; i < shape.count; ++i) {
    const Segment corner = tangents_of_circle(to_world(pose, shape.vertices[i]), shape.radius);
    if (cross(corner.from, chord.from) > 0) chord.from = corner.from;
    if (cross(chord.to, corner.to) > 0) chord.to = corner.to;
  }
  return chord;
}

Shadow::Shadow(const Segment& chord, float skin) {
  if (!(cross(chord.from, chord.to) > 0)) return;  // it is seen edge on
  const Vec2 along = normalized(chord.to - chord.from);
  right_ = normalized(perpendicular(chord.from - along * skin));
  left_ = -normalized(perpendicular(chord.to + along * skin));
  back_ = -perpendicular(along);
  depth_ = dot(back_, chord.from);
}

Stretch Shadow::clip(const Segment& segment, float slack) const {
  Stretch stretch;
  const float depth = depth_ - slack;
  keep_above(stretch, dot(back_, segment.from) - depth, dot(back_, segment.to) - depth);
  keep_above(stretch, dot(right_, segment.from), dot(right_, segment.to));
  keep_above(stretch, dot(left_, segment.from), dot(left_, segment.to));
  return stretch;
}

}  // namespace tickbox::vision
