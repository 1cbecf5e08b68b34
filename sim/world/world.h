#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sim/dynamics/physics.h"
#include "sim/model/game.h"
#include "sim/world/match.h"
#include "sim/world/player.h"

namespace tickbox {

/// The match, its players and its entities.
class World {
 public:
  const Game& game() const;
  Tick tick() const;
  /// How many ticks have been simulated: it stands still in a pause.
  Tick clock() const;
  const Physics& physics() const;
  const Match& match() const;
  /// Empty for a machine with no states.
  const std::string& state_name(const MachineRun& run) const;

  /// In id order.
  std::span<const Player* const> players() const;
  /// Null if there is none.
  const Player* player(PlayerId id) const;
  /// The highest id that has ever joined.
  PlayerId last_player_id() const;

  /// A living entity, or one that despawned in this tick or the last; else null.
  const Entity* entity(EntityId id) const;
  /// The living entity of that name, or null.
  const Entity* find(std::string_view name) const;
  /// The living entities that are not scenery, in id order.
  std::span<const Entity* const> actors() const;
  /// The living entities, scenery too, in id order.
  std::vector<const Entity*> all_entities() const;
  /// Also of an entity that has despawned.
  Vec2 position(const Entity& entity) const;

  /// The entities that this tick's physics step may have changed, in no defined order. Some may
  /// have despawned since.
  std::span<const EntityId> moved() const;
  /// The entities that were spawned, despawned or otherwise `changed` in this tick, each once, in
  /// no defined order.
  std::span<const EntityId> changed() const;
  /// The last tick in which scenery came, went or changed.
  Tick scenery_changed() const;
};

}  // namespace tickbox
