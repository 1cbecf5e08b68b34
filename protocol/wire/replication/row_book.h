#pragma once

#include <vector>

#include "protocol/wire/replication/motion_row.h"

namespace tickbox {

/// The motion rows that one audience has been sent: a team, a player who is alone, or all who see
/// everything. Each has its own book, or the moment of a new row would tell one what another sees.
class RowBook {
 public:
  struct Entry {
    EntityId id = 0;
    bool expired = true;  // the next check replaces the row
    Tick checked = -1;
    MotionRow row = {};
  };

  /// Begins a snapshot, which then asks for its bodies in id order.
  void open(Tick tick);
  /// The reference holds until the next call.
  Entry& entry(EntityId id) {
    while (next_ < sorted_ && entries_[next_].id < id) ++next_;
    if (next_ < sorted_ && entries_[next_].id == id) return entries_[next_];
    return entries_.emplace_back(Entry{id});
  }

 private:
  std::vector<Entry> entries_;
  std::size_t sorted_ = 0;  // the entries after these were added by the last snapshot
  std::size_t next_ = 0;
  Tick tick_ = -1;  // of the last snapshot
};

}  // namespace tickbox
