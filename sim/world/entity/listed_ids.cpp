#include "sim/world/entity/listed_ids.h"

#include <algorithm>

namespace tickbox {

ListedIds::ListedIds(const EntityList& list) : list_(&list) {
  for (std::uint32_t i = 0; i < list.size(); ++i) {
    const StateIndex scope = list.pattern_of(i).scope.value_or(0);
    if (scope != 0) scopes_[scope].indices.push_back(i);
  }
}

std::span<const std::uint32_t> ListedIds::in_scope(StateIndex scope) const {
  const auto found = scopes_.find(scope);
  if (found == scopes_.end()) return {};
  return found->second.indices;
}

void ListedIds::open(StateIndex scope, EntityId first) {
  if (const auto found = scopes_.find(scope); found != scopes_.end()) found->second.first = first;
}

EntityId ListedIds::id_of(std::size_t index) const {
  const auto count_before = [index](const Scope& scope) {
    return static_cast<EntityId>(std::ranges::lower_bound(scope.indices, index) -
                                 scope.indices.begin());
  };
  if (const StateIndex own = list_->pattern_of(index).scope.value_or(0); own != 0) {
    const Scope& scope = scopes_.at(own);
    return scope.first != 0 ? scope.first + count_before(scope) : 0;
  }
  auto id = static_cast<EntityId>(index + 1);
  for (const auto& entry : scopes_) id -= count_before(entry.second);
  return id;
}

}  // namespace tickbox
