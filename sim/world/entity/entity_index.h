#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/game.h"
#include "sim/state/node_pool.h"
#include "sim/world/entity/entity_set.h"

namespace tickbox {

/// Finds the living entities by name, tag, scope and role. It is derived from them, and not saved.
class EntityIndex {
 public:
  explicit EntityIndex(const Game& game);

  void add(const Entity& entity);
  /// The entity is among the entries of its sets only after `compact`.
  void add_later(const Entity& entity);
  /// The entity stays among the entries of its sets until `compact`.
  void remove(const Entity& entity);
  /// Call when `Entity::scenery` has changed.
  void reclassify(const Entity& entity);
  void compact();

  std::size_t size() const { return size_; }
  std::size_t machine_count() const { return machine_count_; }

  /// Null if there is none.
  const Entity* named(std::string_view name) const;
  const EntitySet& tagged(std::string_view tag) const;
  const EntitySet& in_scope(StateIndex scope) const;
  /// The entities that are not scenery.
  const EntitySet& actors() const { return actors_; }
  /// Those that have a controller.
  const EntitySet& controlled() const { return controlled_; }
  /// Those whose machines have a rule for a press or a release.
  const EntitySet& button_listeners() const { return button_listeners_; }
  bool is_button_listener(const Entity& entity) const {
    return entity.machine && listens_to_buttons_[entity.machine->machine];
  }

  /// Compacts one scope's set at once, so that a match can reopen the scope in the same tick.
  void compact_scope(StateIndex scope);

 private:
  template <class Visit>
  void for_each_set_of(const Entity& entity, Visit visit);
  void count(const Entity& entity);
  EntitySet& set_of_tag(const std::string& tag);

  std::vector<bool> listens_to_buttons_;  // by machine
  std::size_t size_ = 0;
  std::size_t machine_count_ = 0;
  PooledMap<std::string_view, const Entity*> names_;
  std::map<std::string, EntitySet, std::less<>> tags_;
  std::vector<decltype(tags_)::node_type> spare_tags_;  // emptied sets, which keep their memory
  std::map<StateIndex, EntitySet> scopes_;
  EntitySet actors_;
  EntitySet controlled_;
  EntitySet button_listeners_;
  std::vector<const Entity*> pending_;  // whose sets wait for `compact`
};

}  // namespace tickbox
