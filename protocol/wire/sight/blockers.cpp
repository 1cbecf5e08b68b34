#include "protocol/wire/sight/blockers.h"

#include <algorithm>
#include <utility>

namespace tickbox::vision {
namespace {

std::size_t most_left_by(std::size_t entities) { return std::min<std::size_t>(entities / 8, 256); }

void insert_in_order(std::vector<const Entity*>& entities, const Entity* entity) {
  entities.insert(std::ranges::lower_bound(entities, entity->id, {}, &Entity::id), entity);
}

}  // namespace

void Blockers::update(const World& world) {
  if (world.scenery_changed() > tick_) update_scenery(world);
  list_actors(world);
  for (const EntityId id : late_scenery_) insert_in_order(static_, world.entity(id));
  const std::size_t most_left = most_left_by(static_.size());
  for (const Entity* late : trees_[kStatic].update(world, static_, most_left)) {
    insert_in_order(moving_, late);
  }
  trees_[kMoving].update(world, moving_, 0);
  update_quads();
  tick_ = world.tick();
}

void Blockers::update_quads() {
  std::uint64_t revision = 0;
  for (const BlockerTree& tree : trees_) revision += tree.revision();
  if (std::exchange(revision_, revision) == revision) return;
  quads_.clear();
  std::size_t count = 0;
  for (const BlockerTree& tree : trees_) {
    for (const Blocker& blocker : tree.blockers()) {
      if (blocker.piece == nullptr) continue;
      few_ = count < 4 * Panorama::kMaxQuads;
      if (!few_) return;
      if (count % 4 == 0) quads_.emplace_back();
      quads_.back().set(count++ % 4, blocker);
    }
  }
  few_ = true;
}

void Blockers::update_scenery(const World& world) {
  std::vector<const Entity*> entities = world.all_entities();
  std::erase_if(entities, [&](const Entity* entity) {
    return !entity->scenery || !blocks_sight(world, *entity);
  });
  late_scenery_.clear();
  for (const Entity* late :
       trees_[kScenery].update(world, entities, most_left_by(entities.size()))) {
    late_scenery_.push_back(late->id);
  }
}

void Blockers::list_actors(const World& world) {
  were_blocking_.swap(blocking_actors_);
  blocking_actors_.clear();
  static_.clear();
  moving_.clear();
  auto known = were_blocking_.begin();
  for (const Entity* actor : world.actors()) {
    while (known != were_blocking_.end() && *known < actor->id) ++known;
    const bool blocked = known != were_blocking_.end() && *known == actor->id;
    if (!(actor->description_changed > tick_ ? blocks_sight(world, *actor) : blocked)) continue;
    blocking_actors_.push_back(actor->id);
    const bool still = world.physics().kind(actor->body) == BodyKind::kStatic;
    (still ? static_ : moving_).push_back(actor);
  }
}

}  // namespace tickbox::vision
