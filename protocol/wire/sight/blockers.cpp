#include "protocol/wire/sight/blockers.h"

#include <algorithm>

namespace tickbox::vision {

void Blockers::update(const World& world) {
  if (world.scenery_changed() > tick_) update_scenery(world);
  update_actors(world);
  tick_ = world.tick();
}

void Blockers::update_scenery(const World& world) {
  std::vector<const Entity*> entities = world.all_entities();
  std::erase_if(entities, [&](const Entity* entity) {
    return !entity->scenery || !blocks_sight(world, *entity);
  });
  trees_[kScenery].update(world, entities);
}

void Blockers::update_actors(const World& world) {
  were_blocking_.swap(blocking_actors_);
  blocking_actors_.clear();
  static_actors_.clear();
  moving_actors_.clear();
  auto known = were_blocking_.begin();
  for (const Entity* actor : world.actors()) {
    while (known != were_blocking_.end() && *known < actor->id) ++known;
    const bool blocked = known != were_blocking_.end() && *known == actor->id;
    if (!(actor->description_changed > tick_ ? blocks_sight(world, *actor) : blocked)) continue;
    blocking_actors_.push_back(actor->id);
    const bool still = world.physics().kind(actor->body) == BodyKind::kStatic;
    (still ? static_actors_ : moving_actors_).push_back(actor);
  }
  trees_[kStatic].update(world, static_actors_);
  trees_[kMoving].update(world, moving_actors_);
}

}  // namespace tickbox::vision
