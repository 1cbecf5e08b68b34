#pragma once

#include <memory>

#include "sim/collision/compound_shape.h"
#include "sim/state/archive.h"
#include "sim/state/node_pool.h"

namespace tickbox {

struct SharedShape {
  std::shared_ptr<const CompoundShape> compound;
  std::uint64_t digest = 0;  // of its colliders, scale and mirroring
  mutable std::uint32_t ref_count = 0;
};

/// Cuts each list of colliders into pieces once, however many bodies have it.
class ShapeCache {
 public:
  const SharedShape* acquire(const Colliders& colliders, float scale, bool mirrored);
  /// Takes a copy of a shape that the cache once held, and so need not cut it up again.
  const SharedShape* acquire(const SharedShape& copy);
  void release(const SharedShape* shared);

 private:
  // The address is only a cache key: equal lists at two addresses give equal shapes.
  using Key = std::pair<std::uintptr_t, float>;
  static Key key_of(const Colliders& colliders, float scale, bool mirrored);
  static Key key_of(const CompoundShape& shape);

  PooledMap<Key, SharedShape> shapes_;
};

/// Also checks restored colliders, and prepares their shapes.
void walk_colliders(Archive& archive, std::vector<ColliderDef>& colliders);

template <class Walker>
void walk(Walker& walker, std::vector<ColliderDef>& colliders) {
  walk_list(walker, "colliders", colliders, [&](ColliderDef& collider) {
    walker.field("shape", collider.shape);
    walker.require(collider.shape <= ShapeKind::kChain, "a collider is not valid");
    walker.field("size", collider.size);
    walker.field("radius", collider.radius);
    walk_list(walker, "points", collider.points, [&](Vec2& at) { walker.field("point", at); });
    walker.field("offset", collider.offset);
    walker.field("angle", collider.angle);
    walker.field("sensor", collider.sensor);
    walker.field("one_way", collider.one_way);
    walker.field("density", collider.density);
    walker.field("friction", collider.friction);
    walker.field("restitution", collider.restitution);
    walker.field("layer", collider.filter.layer);
    walker.field("mask", collider.filter.mask);
    if (walker.version() < 2) return;
    walker.field("surface_velocity", collider.surface_velocity);
    walker.field("enabled", collider.enabled);
    walker.field("name", collider.name);
  });
}

/// Only a restore copies them.
template <class Walker>
void walk(Walker& walker, Colliders& colliders) {
  std::vector<ColliderDef> list;
  const bool reads = colliders && !walker.restoring();
  walk(walker, reads ? const_cast<std::vector<ColliderDef>&>(*colliders) : list);
  if (walker.restoring())
    colliders = std::make_shared<const std::vector<ColliderDef>>(std::move(list));
}

}  // namespace tickbox
