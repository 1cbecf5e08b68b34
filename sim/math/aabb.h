#pragma once

#include "sim/math/vec2.h"

namespace tickbox {

/// An axis-aligned box.
struct Aabb {
  Vec2 low;
  Vec2 high;
};

constexpr Aabb around(Vec2 centre, float reach) {
  return {centre - Vec2{reach, reach}, centre + Vec2{reach, reach}};
}
constexpr Aabb merged(const Aabb& a, const Aabb& b) {
  return {min(a.low, b.low), max(a.high, b.high)};
}
constexpr Aabb grown(const Aabb& box, float margin) {
  return {box.low - Vec2{margin, margin}, box.high + Vec2{margin, margin}};
}
/// All that the box covers while it moves by `shift`.
constexpr Aabb swept(const Aabb& box, Vec2 shift) {
  return merged(box, {box.low + shift, box.high + shift});
}

/// Boxes that only touch count.
constexpr bool overlaps(const Aabb& a, const Aabb& b) {
  const Vec2 gap = max(a.low - b.high, b.low - a.high);
  return std::max(gap.x, gap.y) <= 0;
}
constexpr bool contains(const Aabb& outer, const Aabb& inner) {
  const Vec2 excess = max(outer.low - inner.low, inner.high - outer.high);
  return std::max(excess.x, excess.y) <= 0;
}

}  // namespace tickbox
