#include "protocol/wire/replication/row_book.h"

#include <algorithm>

namespace tickbox {

void RowBook::open(Tick tick) {
  std::ranges::inplace_merge(entries_, entries_.begin() + static_cast<std::ptrdiff_t>(sorted_), {},
                             &Entry::id);
  if (tick != tick_) {
    // To forget a row is safe: whoever still has the body is then sent a new one.
    std::erase_if(entries_, [this](const Entry& entry) { return entry.checked < tick_; });
  }
  tick_ = tick;
  sorted_ = entries_.size();
  next_ = 0;
}

}  // namespace tickbox
