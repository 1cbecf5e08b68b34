#pragma once

#include <optional>
#include <set>
#include <vector>

#include "protocol/wire/sight/sight.h"
#include "sim/model/event.h"

namespace tickbox {

/// Interest management: which entities and events one client may be sent.
class Interest {
 public:
  /// Player 0 is a spectator, who sees everything. `recovered` is the viewpoint of a player who had
  /// no entity when its room was last saved.
  Interest(const World& world, PlayerId player, std::optional<Vec2> recovered = std::nullopt);

  /// Call after every step.
  void follow(Sight& sight);

  PlayerId player() const { return observer_.player; }
  /// Whether anything may be hidden from it.
  bool limited() const { return limited_; }
  /// Nothing unless it is `limited`.
  std::optional<PlayerSight> view(Sight& sight) const {
    return limited_ ? std::optional(sight.of(observer_)) : std::nullopt;
  }
  /// Whether the client may be sent this event of the current tick. `view` is that tick's.
  bool admits(const World& world, std::optional<PlayerSight>& view, const Event& event) const;

 private:
  void follow_player(const World& world);
  void follow_despawns(Sight& sight);
  void note_drops(const World& world);
  bool sees(const World& world, PlayerSight& view, EntityId id) const;

  Observer observer_;
  bool limited_ = false;
  // The world forgets an entity in the tick that ends its collisions, so these remember those that
  // despawned in view: until that tick, and for that tick.
  std::set<EntityId> despawned_;
  std::vector<EntityId> forgotten_;
  std::vector<EntityId> dropped_unseen_;  // the observer's, in the next tick
};

}  // namespace tickbox
