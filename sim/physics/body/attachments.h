#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "sim/physics/body/bodies.h"
#include "sim/state/archive.h"

namespace tickbox {

/// A body that another carries. It is kinematic for as long as that lasts.
struct Attachment {
  Slot child = 0;
  Slot parent = 0;
  Vec2 offset;  // this and the angle are in the parent's frame, before any mirroring
  float angle = 0;

  // What the child gets back when it is detached.
  BodyKind kind = BodyKind::kKinematic;
  bool bullet = false;
  Character character = {};
};

/// A body's origin and angle.
struct Placement {
  Vec2 position;
  float angle = 0;
};

/// Every attachment, in the order of its child's entity. They form trees.
class Attachments {
 public:
  /// How many attachments may lie between a body and its root.
  static constexpr int kMaxDepth = 16;

  bool empty() const { return by_child_.empty(); }
  std::size_t size() const { return by_child_.size(); }
  auto begin() const { return by_child_.begin(); }
  auto end() const { return by_child_.end(); }

  /// Null if the body is not attached.
  const Attachment* find(const Bodies& bodies, Slot child) const;
  std::vector<EntityId> children_of(EntityId parent) const;
  Slot root_of(const Bodies& bodies, Slot body) const;
  bool connects(const Bodies& bodies, Slot a, Slot b) const {
    return !empty() && root_of(bodies, a) == root_of(bodies, b);
  }

  /// The child must not be attached.
  void insert(const Bodies& bodies, const Attachment& attachment);
  void erase(const Bodies& bodies, const Attachment& attachment);

  std::uint64_t hash() const { return hash_; }
  void walk(Archive& archive, const Bodies& bodies, const std::function<Slot(EntityId)>& slot_of);

 private:
  PooledMap<EntityId, Attachment> by_child_;
  PooledSet<std::pair<EntityId, EntityId>> links_;  // parent, child
  std::uint64_t hash_ = 0;
};

/// Where the child belongs when its parent is at `parent`.
Placement placement_of(const Bodies& bodies, const Attachment& attachment, Placement parent);

}  // namespace tickbox
