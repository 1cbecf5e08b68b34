#include "protocol/maps/fit.h"

#include "sim/collision/compound_shape.h"
#include "sim/math/aabb.h"

namespace tickbox {
namespace {

ColliderDef without_shape(ColliderDef collider) {
  collider.size = {};
  collider.radius = collider.angle = 0;
  collider.points.clear();
  return collider;
}

Aabb bounds_of(ColliderDef collider) {
  collider.enabled = true;
  const CompoundShape compound =
      make_compound_shape(std::make_shared<const std::vector<ColliderDef>>(1, collider), 1);
  Aabb box = bounds(compound.pieces.front().shape, {});
  for (const Piece& piece : compound.pieces) box = merged(box, bounds(piece.shape, {}));
  return box;
}

ColliderDef transformed(const ColliderDef& collider, const Affine& transform) {
  // In the order of ShapeKind.
  constexpr ObjectShapeKind kKinds[] = {ObjectShapeKind::kRectangle, ObjectShapeKind::kEllipse,
                                        ObjectShapeKind::kCapsule, ObjectShapeKind::kPolygon,
                                        ObjectShapeKind::kPolyline};
  const ObjectShape shape{kKinds[static_cast<std::size_t>(collider.shape)],
                          collider.size + Vec2{collider.radius, collider.radius} * 2,
                          collider.points};
  const Affine place = Affine::translation(collider.offset) *
                       Affine::rotation(Rotation::of(collider.angle)) *
                       Affine::translation(-shape.size / 2);
  return collider_of(shape, transform * place, without_shape(collider));
}

}  // namespace

Colliders fitted_colliders(const BodyDef& prefab, const ObjectShape& shape) {
  std::vector<ColliderDef> colliders =
      prefab.colliders ? *prefab.colliders : std::vector<ColliderDef>(1);
  const Affine unscaled = Affine::scaling({1 / prefab.scale, 1 / prefab.scale});
  ColliderDef first = collider_of(shape, unscaled * Affine::translation(-centre_of(shape)),
                                  without_shape(colliders.front()));
  if (colliders.size() > 1) {
    const Aabb from = bounds_of(colliders.front());
    const Aabb to = bounds_of(first);
    const Vec2 old_size = from.high - from.low;
    const Vec2 new_size = to.high - to.low;
    // A straight line has no extent across itself.
    const auto ratio = [](float a, float b) { return a > 0 && b > 0 ? a / b : 1; };
    const Affine stretch =
        Affine::scaling({ratio(new_size.x, old_size.x), ratio(new_size.y, old_size.y)}) *
        Affine::translation(-(from.low + from.high) / 2);
    for (std::size_t i = 1; i < colliders.size(); ++i) {
      colliders[i] = transformed(colliders[i], stretch);
    }
  }
  colliders.front() = std::move(first);
  return std::make_shared<const std::vector<ColliderDef>>(std::move(colliders));
}

}  // namespace tickbox
