#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/math/vec2.h"
#include "sim/model/ids.h"

namespace tickbox {

enum class BodyKind : std::uint8_t { kStatic, kKinematic, kDynamic, kCharacter };

enum class ShapeKind : std::uint8_t { kBox, kCircle, kCapsule, kPolygon, kChain };

/// Which colliders may meet.
struct Filter {
  LayerBits layer = 1;
  LayerBits mask = kAllLayers;

  friend bool operator==(Filter, Filter) = default;
};

constexpr bool meets(Filter a, Filter b) {
  return (a.layer & b.mask) != 0 && (b.layer & a.mask) != 0;
}

inline constexpr std::size_t kMaxShapePoints = 100'000;
inline constexpr std::size_t kMaxColliderNameBytes = 64;

/// A polygon's convex parts, kept so that it is cut only once. They follow from its points, so they
/// take no part in a comparison.
struct PolygonParts {
  struct Cut {
    std::vector<Vec2> outline;  // the parts are void once the collider's points differ from it
    std::vector<std::vector<Vec2>> list;
  };
  std::shared_ptr<const Cut> cut;

  friend bool operator==(const PolygonParts& /*a*/, const PolygonParts& /*b*/) { return true; }
};

struct ColliderDef {
  ShapeKind shape = ShapeKind::kBox;
  Vec2 size;                 // a box's width and height; in y, a capsule's distance between centres
  float radius = 0;          // of a circle or capsule
  std::vector<Vec2> points;  // of a polygon or chain, as written
  Vec2 offset;
  float angle = 0;
  bool sensor = false;
  Vec2 one_way;  // the unit direction, in the body's frame, from which it is solid; zero for all
  float density = 1;
  float friction = 0.6F;
  float restitution = 0;
  Filter filter;
  Vec2 surface_velocity = {};  // in the body's frame
  bool enabled = true;
  std::string name = {};  // empty, or unique in its body
  PolygonParts parts = {};

  friend bool operator==(const ColliderDef&, const ColliderDef&) = default;
};

/// Immutable, so that every instance of a prefab shares one list. Null is no colliders.
using Colliders = std::shared_ptr<const std::vector<ColliderDef>>;

/// A measure of the work of building these colliders. A small shape counts as one point.
inline std::size_t points_in(const Colliders& colliders) {
  constexpr std::size_t kSmall = 8;
  if (!colliders) return 0;
  std::size_t points = 0;
  for (const ColliderDef& collider : *colliders) {
    points += collider.points.size() > kSmall ? collider.points.size() : 1;
  }
  return points;
}

struct BodyDef {
  BodyKind kind = BodyKind::kStatic;
  bool fixed_rotation = false;
  bool bullet = false;
  Vec2 position;
  float angle = 0;
  Vec2 velocity;
  float angular_velocity = 0;
  float linear_damping = 0;
  float angular_damping = 0;
  float gravity_scale = 1;
  float mass = 0;  // 0: from the colliders' density
  float scale = 1;
  Colliders colliders;
  bool mirrored = false;  // the colliders are flipped in x
  float step_height = 0;  // of a character

  friend bool operator==(const BodyDef&, const BodyDef&) = default;
};

}  // namespace tickbox
