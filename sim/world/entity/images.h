#pragma once

// A mark's copies of the world's objects. The fields that are saved are packed by their walks.

#include "sim/state/image_tree.h"
#include "sim/state/packer.h"
#include "sim/world/entity/entity.h"

namespace tickbox {

/// A player, or the match's vars.
struct PackedImage {
  Packed fields;
  HashCache hash_cache;
};

/// What decides where the EntityIndex lists an entity.
struct IndexKey {
  const EntityIdentity* identity = nullptr;  // null if it is not listed
  bool scenery = false;
  bool controlled = false;
  std::optional<std::uint32_t> machine;

  static IndexKey of(const Entity& entity) {
    if (!entity.alive()) return {};
    return {entity.identity.get(), entity.scenery, entity.controller() != nullptr,
            entity.machine ? std::optional(entity.machine->machine) : std::nullopt};
  }
  friend bool operator==(const IndexKey&, const IndexKey&) = default;
};

struct EntityImage : PackedImage {
  std::shared_ptr<const EntityIdentity> identity;
  BodyHandle body;
  // These two are its tombstone's.
  Colliders last_colliders;
  std::vector<EntityId> dropped;
  bool scenery = false;
  IndexKey index_key;
};

}  // namespace tickbox
