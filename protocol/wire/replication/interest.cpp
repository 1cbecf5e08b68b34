#include "protocol/wire/replication/interest.h"

#include <algorithm>
#include <utility>

namespace tickbox {

// A newcomer is in the world only from the next tick on, and until then has the game's radius.
Interest::Interest(const World& world, PlayerId player, std::optional<Vec2> recovered)
    : observer_{player, world.game().players.view, recovered} {
  // Its `join` rules may give it one, as they have others. With no viewpoint, any radius will do.
  const auto has_radius = [](const Player* other) { return other->view.has_value(); };
  if (!observer_.radius && std::ranges::any_of(world.players(), has_radius)) observer_.radius = 0;
  follow_player(world);
  note_drops(world);
}

void Interest::follow(Sight& sight) {
  follow_player(sight.world());
  observer_.dropped_unseen = std::exchange(dropped_unseen_, {});
  if (limited_) follow_despawns(sight);
  note_drops(sight.world());
}

void Interest::note_drops(const World& world) {
  if (!limited_) return;
  for (const Entity* parent : world.despawned()) {
    const std::vector<EntityId>& dropped = parent->tombstone->dropped;
    if (dropped.empty() || despawned_.contains(parent->id)) continue;
    dropped_unseen_.insert(dropped_unseen_.end(), dropped.begin(), dropped.end());
  }
  std::ranges::sort(dropped_unseen_);
}

void Interest::follow_player(const World& world) {
  if (player() == 0) return;
  observer_.follow(world);
  limited_ = limits_sight(world, observer_);
}

void Interest::follow_despawns(Sight& sight) {
  const World& world = sight.world();
  for (const EntityId id : forgotten_) despawned_.erase(id);
  forgotten_.clear();
  for (const EntityId id : despawned_) {
    if (world.entity(id) == nullptr) forgotten_.push_back(id);
  }
  for (const Event& event : world.events()) {
    const auto* despawn = std::get_if<DespawnEvent>(&event);
    if (despawn != nullptr && sight.of(observer_).sees(despawn->entity)) {
      despawned_.insert(despawn->entity);
    }
  }
}

bool Interest::sees(const World& world, PlayerSight& view, EntityId id) const {
  const Entity* entity = world.entity(id);
  return entity != nullptr && entity->alive() ? view.sees(id) : despawned_.contains(id);
}

bool Interest::admits(const World& world, std::optional<PlayerSight>& view,
                      const Event& event) const {
  if (const auto* custom = std::get_if<CustomEvent>(&event)) {
    const auto& audience = custom->audience;
    return !audience || (player() != 0 && std::ranges::count(*audience, player()) > 0);
  }
  if (!view) return true;
  if (const auto* collision = std::get_if<CollisionEvent>(&event)) {
    return sees(world, *view, collision->a) && sees(world, *view, collision->b);
  }
  if (const auto* state = std::get_if<StateEvent>(&event)) {
    return state->entity == 0 || sees(world, *view, state->entity);
  }
  if (const auto* spawn = std::get_if<SpawnEvent>(&event)) {
    return view->sees_at(spawn->entity, spawn->position);  // a rule may have moved it since
  }
  const auto* despawn = std::get_if<DespawnEvent>(&event);
  return despawn == nullptr || despawned_.contains(despawn->entity);
}

}  // namespace tickbox
