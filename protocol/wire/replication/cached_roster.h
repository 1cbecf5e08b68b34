#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/wire/replication/cached_vars.h"
#include "sim/world/world.h"

namespace tickbox {

/// A snapshot's `players`: when they last changed, and their JSON.
class CachedRoster {
 public:
  /// The last refresh was at the tick `since`, or is −1.
  void refresh(const World& world, Tick since);

  /// The tick of the refresh that last found a change.
  Tick changed() const { return changed_; }
  /// The players' entities, in id order.
  std::span<const EntityId> entities() const { return entities_; }
  /// A player whose entity is among `hidden`, which is sorted, is written as if it had none.
  /// `vars_known` is for `CachedVars::write`.
  void write(JsonWriter& json, std::span<const EntityId> hidden, Tick vars_known) const;

 private:
  struct Record {
    PlayerId id = 0;
    EntityId entity = 0;
    // The members before and after `entity`.
    std::string identity = {};
    std::string status = {};
    CachedVars vars = {};
  };

  /// Returns whether it changed.
  static bool refresh_record(Record& record, const Player& player, Tick tick);

  Tick changed_ = 0;
  std::vector<Record> records_;  // in id order
  std::vector<EntityId> entities_;
};

}  // namespace tickbox
