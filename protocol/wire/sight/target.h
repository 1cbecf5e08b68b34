#pragma once

#include <optional>
#include <span>

#include "sim/world/world.h"

namespace tickbox::vision {

/// What sight needs to know of an entity, living or despawned. It holds until the next step.
struct Target {
  EntityId id = 0;
  PlayerId owner = 0;
  EntityId parent = 0;  // or the one that has just despawned and dropped it
  Visibility visible_to = Visibility::kAll;
  bool scenery = false;
  /// Sensors are left out of a solid body's outline, or its aura would show round every corner.
  bool sensors_show = false;
  bool despawned = false;
  Pose pose;
  float reach = 0;                // of its outline, from its position
  Vec2 heart;                     // from its position to a point within its outline
  std::span<const Piece> pieces;  // with none, it is a point
  float halo = 0;                 // the reach of its outline from its heart

  bool shows(const Piece& piece) const { return sensors_show || !piece.sensor; }
};

/// It has an outline only in a game with sight blockers.
Target target_of(const World& world, const Entity& entity);
/// An entity that has despawned, as it was before its last move. Nothing if it did not move.
std::optional<Target> target_before_despawn(const World& world, const Entity& entity);

}  // namespace tickbox::vision
