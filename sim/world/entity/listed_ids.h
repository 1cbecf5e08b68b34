#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "sim/model/entity_list.h"

namespace tickbox {

/// The ids of the entities that the game lists. Those with no scope get the first ids, and those
/// of a scope get the next free ones each time that it opens, all in the order of the list.
class ListedIds {
 public:
  /// The list must outlive this.
  explicit ListedIds(const EntityList& list);

  /// Indices into the list. `scope` is not 0.
  std::span<const std::uint32_t> in_scope(StateIndex scope) const;
  /// `first` is the id of the scope's first entity.
  void open(StateIndex scope, EntityId first);
  void close(StateIndex scope) { open(scope, 0); }

  /// 0 while its scope is closed.
  EntityId id_of(std::size_t index) const;

  template <class Walker>
  void walk(Walker& walker) {
    if (walker.version() < 2) return;
    for (auto& entry : scopes_) walker.field("first_id_of_scope", entry.second.first);
  }

 private:
  struct Scope {
    std::vector<std::uint32_t> indices;
    EntityId first = 0;
  };

  const EntityList* list_;
  std::map<StateIndex, Scope> scopes_;
};

}  // namespace tickbox
