#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "sim/model/ids.h"

namespace tickbox {

/// Which entities are due when, so that those that are not cost nothing. An entry is never taken
/// back: its reader skips one that no longer holds, and `prune` keeps those from piling up.
class Agenda {
 public:
  void add(Tick due, EntityId entity);

  /// Those due by `now`, in id order, each once. It lasts until the next call.
  std::span<const EntityId> take(Tick now);

  /// Drops the entries for which `holds(due, entity)` is false, once there may be many.
  template <class Holds>
  void prune(Holds holds) {
    if (later_.size() < prune_at_) return;
    std::erase_if(later_, [&](const Entry& entry) { return !holds(entry.first, entry.second); });
    std::sort(later_.begin(), later_.end());  // and so a heap
    later_.erase(std::unique(later_.begin(), later_.end()), later_.end());
    prune_at_ = 2 * later_.size() + kLeastToPrune;
  }

 private:
  using Entry = std::pair<Tick, EntityId>;
  static constexpr std::size_t kLeastToPrune = 64;

  Tick now_ = 0;
  std::vector<EntityId> next_;  // due in the next tick, as all with an untriggered rule are
  std::vector<Entry> later_;    // a heap, the earliest first
  std::vector<EntityId> taken_;
  std::size_t prune_at_ = kLeastToPrune;
};

}  // namespace tickbox
