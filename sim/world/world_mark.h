#pragma once

#include "sim/physics/physics_mark.h"
#include "sim/world/world.h"

namespace tickbox {

/// What `World::mark` keeps.
struct WorldMark {
  Packed match;  // with the waiting signals
  ImageTree<PackedImage>::Version match_vars;
  ImageTree<PackedImage>::Version players;
  ImageTree<EntityImage>::Version entities;
  PhysicsMark physics;
  PoseHistory::Mark history;
  nav::Ledger navigation;
  TileChanges tile_changes;

  // These are derived, and cheaper to copy than to derive again.
  std::vector<EntityId> despawned;
  TimerQueue lifetimes;
  HashTotals totals;
  std::uint64_t hash = 0;
  bool simulating = false;
  bool joinable = true;
};

}  // namespace tickbox
