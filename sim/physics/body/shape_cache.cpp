#include "sim/physics/body/shape_cache.h"

namespace tickbox {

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
