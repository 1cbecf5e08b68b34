#include "sim/physics/body/shape_cache.h"

#include "sim/model/reading/field.h"

namespace tickbox {
namespace {

/// No definition has a number above kMaxMagnitude. A larger one would overflow a shape's area and
/// bounds.
bool has_sane_size(const ColliderDef& collider) {
  const auto sane = [](Vec2 v) { return std::max(std::abs(v.x), std::abs(v.y)) <= kMaxMagnitude; };
  return sane(collider.size) && sane(collider.offset) && sane(collider.one_way) &&
         sane(collider.surface_velocity) && collider.name.size() <= kMaxColliderNameBytes &&
         sane({collider.radius, collider.density}) &&
         sane({collider.friction, collider.restitution}) &&
         std::all_of(collider.points.begin(), collider.points.end(), sane);
}

}  // namespace

void walk_colliders(Archive& archive, std::vector<ColliderDef>& colliders) {
  walk(archive, colliders);
  if (!archive.restoring()) return;
  for (ColliderDef& collider : colliders) {
    archive.require(has_sane_size(collider) && !prepare_shape(collider) && collider.friction >= 0 &&
                        collider.density >= 0,
                    "a collider is not valid");
  }
}

ShapeCache::Key ShapeCache::key_of(const Colliders& colliders, float scale, bool mirrored) {
  return {reinterpret_cast<std::uintptr_t>(colliders.get()), mirrored ? -scale : scale};
}

ShapeCache::Key ShapeCache::key_of(const CompoundShape& shape) {
  return key_of(shape.colliders, shape.scale, shape.mirrored);
}

const SharedShape* ShapeCache::acquire(const Colliders& colliders, float scale, bool mirrored) {
  SharedShape& shared = shapes_[key_of(colliders, scale, mirrored)];
  if (shared.ref_count++ == 0) {
    shared.compound =
        std::make_shared<const CompoundShape>(make_compound_shape(colliders, scale, mirrored));
    Colliders listed = colliders;
    Digest digest(0);
    digest.field("scale", scale);
    digest.field("mirrored", mirrored);
    walk(digest, listed);
    shared.digest = digest.value();
  }
  return &shared;
}

const SharedShape* ShapeCache::acquire(const SharedShape& copy) {
  SharedShape& shared = shapes_[key_of(*copy.compound)];
  if (shared.ref_count++ == 0) {
    shared = copy;
    shared.ref_count = 1;
  }
  return &shared;
}

void ShapeCache::release(const SharedShape* shared) {
  if (--shared->ref_count > 0) return;
  shapes_.erase(key_of(*shared->compound));
}

}  // namespace tickbox
