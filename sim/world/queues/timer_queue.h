#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "sim/model/ids.h"

namespace tickbox {

/// Entities by the tick at which they are due, so that idle ones cost nothing. Entries are deleted
/// lazily: the caller skips those that are out of date, and `prune` keeps them from piling up.
class TimerQueue {
 public:
  void add(Tick due, EntityId entity);

  /// Pops the entities due by `now`, in id order, each once. The span lasts until the next call.
  std::span<const EntityId> take(Tick now);

  /// Drops the entries for which `is_current(due, entity)` is false, once there may be many.
  template <class IsCurrent>
  void prune(IsCurrent is_current) {
    if (later_.size() < prune_at_) return;
    const auto is_stale = [&](const Entry& entry) {
      return !is_current(entry.first, entry.second);
    };
    std::erase_if(later_, is_stale);
    const bool freezes = later_.size() > kMostCopied;
    if (freezes) std::ranges::remove_copy_if(frozen_, std::back_inserter(later_), is_stale);
    std::sort(later_.begin(), later_.end());  // a sorted array is also a heap
    later_.erase(std::unique(later_.begin(), later_.end()), later_.end());
    if (freezes) freeze();
    prune_at_ = 2 * later_.size() + kMinPruneSize;
  }

  /// Like assignment, but leaves room to grow. It shares all but the latest entries.
  void copy_from(const TimerQueue& other);

 private:
  using Entry = std::pair<Tick, EntityId>;
  static constexpr std::size_t kMinPruneSize = 64;
  static constexpr std::size_t kMostCopied = 512;

  void freeze();

  Tick now_ = 0;
  std::vector<EntityId> next_;  // due in the next tick, like every entity with an untriggered rule
  std::vector<Entry> later_;    // a heap, the earliest first
  // A large heap is frozen into a sorted list, so that no mark copies a level's idle timers.
  std::shared_ptr<const std::vector<Entry>> frozen_storage_;
  std::span<const Entry> frozen_;  // its part that has not been taken
  std::vector<EntityId> taken_;
  std::size_t prune_at_ = kMinPruneSize;
};

}  // namespace tickbox
