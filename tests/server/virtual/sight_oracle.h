#pragma once

// Who sees what, by the rules in docs/protocol.md and by brute force. It shares no code with the
// server's sight: it walks round an outline, and measures how far each line clears the blockers.

#include <cstdint>
#include <map>
#include <optional>

#include "sim/world/world.h"

namespace tickbox {

/// A line of sight within 5 cm of a blocker's edge may go either way.
enum class Seen : std::uint8_t { kNo, kMaybe, kYes };

using Places = std::map<EntityId, Vec2>;

/// The despawned entity that has left this one behind, while the world still has it; else 0.
EntityId lost_parent_of(const World& world, const Entity& entity);

/// Players' entities must be centred on their positions.
struct SightOracle {
  PlayerId player = 0;  // 0 for a spectator
  std::optional<float> radius;
  std::optional<Vec2> last_place;  // of its entity

  /// `earlier` is where one that has despawned was a tick before, or else spawned.
  Seen sees(const World& world, const Entity& entity, const Places& earlier = {}) const;
  /// The same for an entity that is at another position, whatever it is attached to.
  Seen would_see(const World& world, const Entity& entity, Vec2 position) const;
  /// Whether the roster names a player's entity although that is out of sight.
  bool names_anyway(const World& world, const Entity& entity) const;
};

}  // namespace tickbox
