#include "sim/world/queues/timer_queue.h"

#include "sim/state/copy_list.h"

namespace tickbox {

void TimerQueue::add(Tick due, EntityId entity) {
  if (due <= now_ + 1) {
    next_.push_back(entity);
  } else {
    later_.emplace_back(due, entity);
    std::push_heap(later_.begin(), later_.end(), std::greater{});
  }
}

std::span<const EntityId> TimerQueue::take(Tick now) {
  now_ = now;
  taken_.clear();
  taken_.swap(next_);
  while (!later_.empty() && later_.front().first <= now) {
    taken_.push_back(later_.front().second);
    std::pop_heap(later_.begin(), later_.end(), std::greater{});
    later_.pop_back();
  }
  for (; !frozen_.empty() && frozen_.front().first <= now; frozen_ = frozen_.subspan(1)) {
    taken_.push_back(frozen_.front().second);
  }
  if (!std::is_sorted(taken_.begin(), taken_.end())) std::sort(taken_.begin(), taken_.end());
  taken_.erase(std::unique(taken_.begin(), taken_.end()), taken_.end());
  return taken_;
}

void TimerQueue::freeze() {
  frozen_storage_ = std::make_shared<const std::vector<Entry>>(later_);
  frozen_ = *frozen_storage_;
  later_.clear();
}

void TimerQueue::copy_from(const TimerQueue& other) {
  now_ = other.now_;
  copy_list(next_, other.next_);
  copy_list(later_, other.later_);
  frozen_storage_ = other.frozen_storage_;
  frozen_ = other.frozen_;
  prune_at_ = other.prune_at_;
}

}  // namespace tickbox
