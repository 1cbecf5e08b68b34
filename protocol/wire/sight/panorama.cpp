#include "protocol/wire/sight/panorama.h"

#include <algorithm>
#include <cmath>

namespace tickbox::vision {
namespace {

constexpr Float4 kFar{1e30F, 1e30F, 1e30F, 1e30F};

/// Four vectors.
struct Vec2x4 {
  Float4 x;
  Float4 y;
};

Float4 cross4(const Vec2x4& a, const Vec2x4& b) { return a.x * b.y - a.y * b.x; }

Vec2x4 choose(Int4 first, const Vec2x4& a, const Vec2x4& b) {
  return {first ? a.x : b.x, first ? a.y : b.y};
}

/// A vector of no length stays so.
Vec2x4 unit(Float4 x, Float4 y) {
  const Float4 square = x * x + y * y + 1e-30F;
  const Float4 scale = 1 / Float4{std::sqrt(square[0]), std::sqrt(square[1]), std::sqrt(square[2]),
                                  std::sqrt(square[3])};
  return {x * scale, y * scale};
}

}  // namespace

void Quads::set(std::size_t lane, const Blocker& blocker) {
  const Convex& shape = blocker.piece->shape;
  const bool fits = shape.radius == 0 && shape.count <= 4;
  const auto& [low, high] = blocker.box;
  const std::array<Vec2, 4> box{low, {high.x, low.y}, high, {low.x, high.y}};
  for (std::uint32_t i = 0; i < 4; ++i) {
    const Vec2 corner =
        fits ? to_world(blocker.pose, shape.vertices[std::min(i, shape.count - 1)]) : box[i];
    x[i][lane] = corner.x;
    y[i][lane] = corner.y;
  }
  entity[lane] = static_cast<std::int32_t>(blocker.entity);
  // One piece of a polygon hides nothing from an eye that is inside another.
  exact[lane] = fits && blocker.piece->outline == nullptr ? -1 : 0;
}

Panorama::Shadows Panorama::shadows_of(const Quads& quads, Vec2 eye, EntityId body, float skin) {
  const auto corner = [&](std::size_t i) { return Vec2x4{quads.x[i] - eye.x, quads.y[i] - eye.y}; };
  Vec2x4 from = corner(0);
  Vec2x4 to = from;
  Vec2x4 low = from;
  Vec2x4 high = from;
  for (std::size_t i = 1; i < 4; ++i) {
    const Vec2x4 next = corner(i);
    from = choose(cross4(next, from) > 0, next, from);
    to = choose(cross4(to, next) > 0, next, to);
    low = {min(low.x, next.x), min(low.y, next.y)};
    high = {max(high.x, next.x), max(high.y, next.y)};
  }
  const Vec2x4 along = unit(to.x - from.x, to.y - from.y);
  const Vec2x4 right = unit(along.y * skin - from.y, from.x - along.x * skin);
  const Vec2x4 left = unit(to.y + along.y * skin, -to.x - along.x * skin);
  const Float4 chord = cross4(from, along);
  Float4 front = chord;
  for (std::size_t i = 0; i < 4; ++i) front = min(front, cross4(corner(i), along));

  // The tangents mean nothing to an eye among the corners, so all that it sees is in doubt.
  const Int4 outside = max(max(low.x, low.y), -min(high.x, high.y)) > skin;
  const Int4 present = (quads.entity != 0) & (quads.entity != static_cast<std::int32_t>(body));
  const Float4 zero{};
  return {outside ? right.x : zero,
          outside ? right.y : zero,
          outside ? left.x : zero,
          outside ? left.y : zero,
          along.y,
          -along.x,
          present ? (outside ? front : -kFar) : kFar,
          (present & outside & quads.exact & (chord > 0)) ? chord : kFar};
}

void Panorama::cast(std::span<const Quads> blockers, Vec2 eye, EntityId body, float skin) {
  skin_ = skin;
  count_ = blockers.size();
  shadows_.resize(std::max<std::size_t>(count_, 1));
  if (blockers.empty()) shadows_[0] = shadows_of({}, eye, body, skin);
  for (std::size_t i = 0; i < count_; ++i) shadows_[i] = shadows_of(blockers[i], eye, body, skin);
}

Panorama::Sighting Panorama::sight(Vec2 centre, float radius, std::uint8_t& hint) const {
  Float4 deepest = -kFar;
  Float4 nearest = -kFar;  // as `deepest`, if each shadow began at its blocker's front
  Float4 group{};
  Float4 deepest_group{};
  for (const Shadows& shadows : shadows_) {
    const Float4 sides = shadows.within_sides(centre);
    const Float4 back = shadows.along_back(centre);
    const Float4 depth = min(sides, back - shadows.chord);
    deepest_group = depth > deepest ? group : deepest_group;
    deepest = max(deepest, depth);
    nearest = max(nearest, min(sides, back - shadows.front));
    group += 1;
  }
  if (move_mask(nearest > -2 * skin_) == 0) return Sighting::kClear;
  const Float4 most = horizontal_max(deepest);
  // The deepest shadow is the likeliest to hide it next time.
  hint = static_cast<std::uint8_t>(horizontal_max(deepest == most ? deepest_group : Float4{})[0]);
  if (most[0] > radius) return Sighting::kHidden;
  return most[0] > 0 ? Sighting::kShaded : Sighting::kUnknown;
}

}  // namespace tickbox::vision
