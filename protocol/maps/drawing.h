#pragma once

#include <cstdint>
#include <vector>

#include "protocol/maps/affine.h"
#include "sim/model/body_def.h"

namespace tickbox {

enum class DrawingKind : std::uint8_t {
  kRectangle,
  kEllipse,
  kCapsule,
  kPolygon,
  kPolyline,
  kPoint,
  kText,
};

/// A shape as Tiled draws it. One with a size reaches from the origin to that size.
struct Drawing {
  DrawingKind kind = DrawingKind::kRectangle;
  Vec2 size;
  std::vector<Vec2> points;
};

/// The middle of its bounding box.
Vec2 centre_of(const Drawing& drawing);

/// `surface` with the shape that the drawing has at `place`: a box, circle or capsule if one fits,
/// else a polygon. Throws InputError, with no place, for what cannot be a collider.
ColliderDef collider_of(const Drawing& drawing, const Affine& place, ColliderDef surface);

}  // namespace tickbox
