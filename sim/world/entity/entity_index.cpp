#include "sim/world/entity/entity_index.h"

#include <algorithm>

namespace tickbox {
namespace {

bool listens_to_buttons(const MachineDef& machine) {
  for (const StateDef& state : machine.states) {
    for (const RuleDef& rule : state.rules) {
      if (is_button(rule.trigger)) return true;
    }
  }
  return false;
}

template <class Sets, class Key>
const EntitySet& set_or_empty(const Sets& sets, const Key& key) {
  static const EntitySet empty;
  const auto found = sets.find(key);
  return found != sets.end() ? found->second : empty;
}

}  // namespace

EntityIndex::EntityIndex(const Game& game) {
  for (const MachineDef& machine : game.machines) {
    listens_to_buttons_.push_back(listens_to_buttons(machine));
  }
}

const Entity* EntityIndex::named(std::string_view name) const {
  const auto found = names_.find(name);
  return found != names_.end() ? found->second : nullptr;
}

const EntitySet& EntityIndex::tagged(std::string_view tag) const {
  return set_or_empty(tags_, tag);
}

const EntitySet& EntityIndex::in_scope(StateIndex scope) const {
  return set_or_empty(scopes_, scope);
}

EntitySet& EntityIndex::set_of_tag(const std::string& tag) {
  if (const auto found = tags_.find(tag); found != tags_.end()) return found->second;
  if (spare_tags_.empty()) return tags_[tag];
  spare_tags_.back().key() = tag;
  const auto added = tags_.insert(std::move(spare_tags_.back())).position;
  spare_tags_.pop_back();
  return added->second;
}

template <class Visit>
void EntityIndex::for_each_set_of(const Entity& entity, Visit visit) {
  const EntityIdentity& identity = *entity.identity;
  if (!entity.scenery) visit(actors_);
  if (entity.controller() != nullptr) visit(controlled_);
  if (is_button_listener(entity)) visit(button_listeners_);
  if (identity.scope) visit(scopes_[*identity.scope]);
  for (auto tag = identity.tags.begin(); tag != identity.tags.end(); ++tag) {
    if (std::find(identity.tags.begin(), tag, *tag) == tag) visit(set_of_tag(*tag));
  }
}

void EntityIndex::add(const Entity& entity) {
  for_each_set_of(entity, [&](EntitySet& set) { set.add(entity); });
  count(entity);
}

void EntityIndex::add_later(const Entity& entity) {
  for_each_set_of(entity, [&](EntitySet& set) { set.add_later(entity); });
  count(entity);
  pending_.push_back(&entity);
}

void EntityIndex::count(const Entity& entity) {
  if (!entity.name().empty()) names_.emplace(entity.name(), &entity);
  if (entity.machine) ++machine_count_;
  ++size_;
}

void EntityIndex::remove(const Entity& entity) {
  for_each_set_of(entity, [&](EntitySet& set) { set.remove(entity); });
  names_.erase(entity.name());
  if (entity.machine) --machine_count_;
  --size_;
  pending_.push_back(&entity);
}

void EntityIndex::reclassify(const Entity& entity) {
  entity.scenery ? actors_.remove(entity) : actors_.add(entity);
}

void EntityIndex::compact_scope(StateIndex scope) { scopes_[scope].compact(); }

void EntityIndex::compact() {
  for (const Entity* entity : pending_) {
    for_each_set_of(*entity, [](EntitySet& set) { set.compact(); });
    for (const std::string& tag : entity->identity->tags) {
      const auto found = tags_.find(tag);
      if (found == tags_.end() || found->second.size() > 0) continue;
      spare_tags_.push_back(tags_.extract(found));
    }
  }
  pending_.clear();
  actors_.compact();
}

}  // namespace tickbox
