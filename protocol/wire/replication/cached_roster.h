#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/wire/replication/cached_vars.h"
#include "protocol/wire/replication/id_list.h"
#include "sim/world/world.h"

namespace tickbox {

/// A snapshot's `players`: when they last changed, and their JSON.
class CachedRoster {
 public:
  /// The last refresh was at the tick `since`, or is −1.
  void refresh(const World& world, Tick since);

  /// The tick of the refresh that last found a change, other than in `entities`.
  Tick changed() const { return changed_; }
  /// Each player's entity, or 0. A new list replaces this one when they change.
  const IdList& entities() const { return entities_; }
  /// `named` is `entities`, with 0 for those that are hidden. `vars_known` is for
  /// `CachedVars::write`.
  void write(JsonWriter& json, std::span<const EntityId> named, Tick vars_known) const;

 private:
  struct Record {
    PlayerId id = 0;
    // The members before and after `entity`.
    std::string identity = {};
    std::string status = {};
    CachedVars vars = {};
  };

  /// Returns whether it changed.
  static bool refresh_record(Record& record, const Player& player, Tick tick);

  Tick changed_ = 0;
  std::vector<Record> records_;  // in id order
  IdList entities_;
};

}  // namespace tickbox
