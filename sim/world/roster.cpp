#include "sim/world/roster.h"

#include <algorithm>

namespace tickbox {

Roster::Place Roster::place_of(EntityId id, Place from) {
  return std::partition_point(from, entries_.end(),
                              [id](const Entity* entry) { return entry->id < id; });
}

void Roster::add(Entity& entity) {
  const bool newest = entries_.empty() || entries_.back()->id < entity.id;
  entries_.insert(newest ? entries_.end() : place_of(entity.id, entries_.begin()), &entity);
}

void Roster::tidy() {
  if (struck_.empty()) return;
  std::sort(struck_.begin(), struck_.end());
  auto kept = place_of(struck_.front(), entries_.begin());
  auto unread = kept;
  for (const EntityId id : struck_) {
    const auto gap = place_of(id, unread);
    kept = std::move(unread, gap, kept);
    unread = gap + 1;
  }
  entries_.erase(kept, unread);
  struck_.clear();
}

}  // namespace tickbox
