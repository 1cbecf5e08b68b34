#pragma once

#include <algorithm>
#include <vector>

#include "sim/model/ids.h"
#include "sim/state/archive.h"

namespace tickbox {

/// The player ids that have been used, as runs: a server counts up, so it has one or a few.
class PlayerIdSet {
 public:
  bool contains(PlayerId id) const {
    const auto run = first_after(id);
    return run != runs_.begin() && id <= std::prev(run)->last;
  }

  /// It must be new.
  void add(PlayerId id) {
    const auto place = static_cast<std::size_t>(first_after(id) - runs_.begin());
    if (place > 0 && runs_[place - 1].last + 1 == id) {
      runs_[place - 1].last = id;
    } else {
      runs_.insert(first_after(id), {id, id});
    }
  }

  /// 0 if there is none.
  PlayerId highest_below(PlayerId id) const {
    const auto run = first_after(id - 1);
    return run == runs_.begin() ? 0 : std::min(std::prev(run)->last, id - 1);
  }

  /// The lowest unused id that is not below `id`; 0 if there is none.
  PlayerId first_unused_from(PlayerId id) const {
    while (id != 0 && contains(id)) id = std::prev(first_after(id))->last + 1;
    return id;
  }

  template <class Walker>
  void walk(Walker& walker) {
    PlayerId before = 0;
    walk_list(walker, "player_ids", runs_, [&](Run& run) {
      walker.field("player_ids.first", run.first);
      walker.field("player_ids.last", run.last);
      walker.require(before < run.first && run.first <= run.last, "player ids are out of order");
      before = run.last;
    });
  }

 private:
  struct Run {
    PlayerId first = 0;
    PlayerId last = 0;
  };

  std::vector<Run>::const_iterator first_after(PlayerId id) const {
    return std::partition_point(runs_.begin(), runs_.end(),
                                [id](const Run& run) { return run.first <= id; });
  }

  std::vector<Run> runs_;
};

}  // namespace tickbox
