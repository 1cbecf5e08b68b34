#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "protocol/wire/sight/lookout.h"

namespace tickbox {

/// Whose sight is asked for. A server also asks for a player who is about to join, or has just
/// left.
struct Observer {
  PlayerId player = 0;
  std::optional<float> radius;
  std::optional<Vec2> viewpoint;  // that of its entity, or of the last that it had
  /// Sorted. In the last tick, an entity that it did not see despawned and dropped these. The world
  /// has forgotten that one, but if they follow it now, they go unseen too.
  std::vector<EntityId> dropped_unseen = {};

  /// Catches up with the player, if that is in the world.
  void follow(const World& world);
};

class PlayerSight;

/// Who sees what in one world. It only reads the world, and what it remembers from tick to tick
/// saves work and decides nothing.
///
///   Sight sight(world);
///   PlayerSight ann = sight.of(1);
///   for (const Entity* entity : world.actors()) if (ann.sees(entity->id)) …
class Sight {
 public:
  /// `world` must outlive it, and stay where it is.
  explicit Sight(const World& world) : world_(world) {}
  Sight(const Sight&) = delete;
  Sight& operator=(const Sight&) = delete;

  const World& world() const { return world_; }

  // The result holds until the world steps or is rewound, and while the observer is unchanged.
  PlayerSight of(PlayerId player);
  PlayerSight of(const Observer& observer);

 private:
  friend class PlayerSight;

  struct CachedTarget {
    std::uint32_t epoch = 0;
    vision::Target target;
  };

  void catch_up();
  vision::Lookout& lookout_of_team(const std::string& team);
  vision::Lookout& lookout_of(const Observer& observer, const Player* player);

  /// Null if the world has forgotten the entity. The next call may overwrite it.
  const vision::Target* target(EntityId id) {
    const CachedTarget& cached = targets_[id & (targets_.size() - 1)];
    return cached.epoch == epoch_ && cached.target.id == id ? &cached.target : make_target(id);
  }
  const vision::Target* make_target(EntityId id);
  vision::Target target_of(const Entity& entity) const;
  /// Parallel to `World::actors`.
  std::span<const vision::Target> actors();

  const World& world_;
  Tick tick_ = -1;
  std::uint64_t hash_ = 0;
  std::uint32_t epoch_ = 0;  // counts the states that it has been asked about
  vision::Blockers blockers_;
  std::vector<CachedTarget> targets_;                        // by the low bits of an id
  std::vector<vision::Target> actors_;                       // empty until they are asked for
  std::vector<std::pair<EntityId, EntityId>> lost_parents_;  // sorted, each after its child
  std::map<std::string, vision::Lookout> teams_;
  std::map<PlayerId, vision::Lookout> loners_;
};

/// What one player sees, at one tick.
class PlayerSight {
 public:
  /// The entity may be one that has despawned, while the world still has it.
  bool sees(EntityId entity);
  /// Whether it sees the entity, and would if that were at this position.
  bool sees_at(EntityId entity, Vec2 position);
  /// The places in `World::actors` of those that it sees. Much faster than asking for each.
  std::vector<std::uint32_t> seen_actors();

  bool has_team() const { return team_ != nullptr; }
  /// Whether it has no team and the game no blockers, so that a radius is all that can limit it.
  bool plain() const { return plain_; }

 private:
  friend class Sight;

  /// What the rules of visibility say of a target, before any geometry.
  enum class Access : std::uint8_t { kDenied, kGranted, kInSight };

  PlayerSight(Sight& sight, const Observer& observer, const vision::Lookout* team,
              vision::Lookout& lookout);

  Access access_to(const vision::Target& target) const;
  bool in_sight(const vision::Target& target);

  Sight* sight_;
  PlayerId player_;
  std::span<const EntityId> dropped_unseen_;
  const vision::Lookout* team_;  // null if it has none
  vision::Lookout* lookout_;     // the team's, or its own if no member has an entity
  bool plain_;
  bool unlimited_;  // by a radius or by blockers
};

/// Whether this observer may see less than the whole world.
inline bool limits_sight(const World& world, const Observer& observer) {
  return observer.radius || world.game().players.sight_blockers != 0 || world.has_concealed();
}

/// Whether the game file limits sight, or has an entity or a prefab with a `visible_to`.
bool hides_entities(const Game& game);
/// Whether a player has a radius, or an entity has had a `visible_to`. Rules can write both.
bool hides_entities(const World& world);

}  // namespace tickbox
