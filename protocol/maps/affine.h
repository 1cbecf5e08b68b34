#pragma once

#include "sim/math/pose.h"

namespace tickbox {

/// Any mix of moving, turning, mirroring and stretching, as the images of the axes and the origin.
struct Affine {
  Vec2 x{1, 0};
  Vec2 y{0, 1};
  Vec2 origin;

  static constexpr Affine shift(Vec2 by) { return {{1, 0}, {0, 1}, by}; }
  static constexpr Affine stretch(Vec2 by) { return {{by.x, 0}, {0, by.y}, {}}; }
  static constexpr Affine turn(Rotation by) { return {{by.cos, by.sin}, {-by.sin, by.cos}, {}}; }

  constexpr Vec2 direction(Vec2 v) const { return x * v.x + y * v.y; }
  constexpr Vec2 operator()(Vec2 point) const { return direction(point) + origin; }
};

/// First `inner`, then `outer`.
constexpr Affine operator*(const Affine& outer, const Affine& inner) {
  return {outer.direction(inner.x), outer.direction(inner.y), outer(inner.origin)};
}

}  // namespace tickbox
