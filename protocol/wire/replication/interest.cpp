#include "protocol/wire/replication/interest.h"

#include <algorithm>

namespace tickbox {

// A newcomer is in the world only from the next tick on, and until then has the game's radius.
Interest::Interest(const World& world, PlayerId player, std::optional<Vec2> recovered)
    : observer_{player, world.game().players.view, recovered} {
  follow_player(world);
}

void Interest::follow(Sight& sight) {
  follow_player(sight.world());
  if (limited_) follow_despawns(sight);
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
