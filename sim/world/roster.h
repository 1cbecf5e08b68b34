#pragma once

#include <span>
#include <vector>

#include "sim/world/entity.h"

namespace tickbox {

/// Some entities, in id order. One that is struck off stays in place until `tidy`, so that a tick
/// in which thousands go still moves the rest only once.
class Roster {
 public:
  void add(Entity& entity);
  void strike(const Entity& entity) { struck_.push_back(entity.id); }
  void tidy();

  /// With those struck off since the last `tidy`.
  std::span<Entity* const> entries() const { return entries_; }
  /// Without them.
  std::size_t size() const { return entries_.size() - struck_.size(); }

 private:
  using Place = std::vector<Entity*>::iterator;
  Place place_of(EntityId id, Place from);

  std::vector<Entity*> entries_;
  std::vector<EntityId> struck_;
};

}  // namespace tickbox
