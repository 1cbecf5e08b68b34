#pragma once

#include <span>
#include <vector>

#include "sim/model/entity_def.h"

namespace tickbox {

/// The entities that a game starts with. Most of a large game's differ from a neighbour only in
/// where they are and how they move, so they share the rest as a pattern.
///
/// An EntityRef in their vars indexes this list. Its entity has their scope, an outer one or none.
class EntityList {
 public:
  void add(EntityDef entity);

  std::size_t size() const { return placements_.size(); }
  EntityDef operator[](std::size_t index) const;

  /// All of the entity but its pose and velocities, which are zero.
  const EntityDef& pattern_of(std::size_t index) const {
    return patterns_[placements_[index].pattern];
  }
  std::span<const EntityDef> patterns() const { return patterns_; }

 private:
  struct Placement {
    std::uint32_t pattern = 0;
    Vec2 position;
    float angle = 0;
    Vec2 velocity;
    float angular_velocity = 0;
  };

  std::vector<EntityDef> patterns_;
  std::vector<Placement> placements_;
};

}  // namespace tickbox
