#pragma once

#include <string>

#include "protocol/sync/exact_parts.h"
#include "protocol/wire/replication/cached_vars.h"
#include "protocol/wire/replication/motion_row.h"
#include "sim/world/world.h"

namespace tickbox {

/// One entity that is not scenery: when its parts last changed, and their JSON.
class CachedActor {
 public:
  explicit CachedActor(EntityId id) : id_(id) {}

  /// `entity` may have moved in memory since the last refresh, which was at the tick `since`.
  void refresh(const World& world, const Entity& entity, Tick since);

  EntityId id() const { return id_; }
  const Entity& entity() const { return *entity_; }
  /// It is no part of `state`, since only a client that has the parent may be told of it.
  EntityId parent() const { return parent_; }
  bool has_velocity() const { return kind_ != BodyKind::kStatic; }

  // The ticks of the refreshes that last found a change.
  Tick description_changed() const { return description_changed_; }  // to its description
  Tick status_changed() const { return status_changed_; }            // to anything but its motion
  Tick changed() const { return changed_; }                          // to anything

  // Members of its record, without the braces.
  const std::string& state(const World& world);
  const std::string& description(const World& world);
  /// Its `exact`, for an `own` client.
  const SentExact& exact(const World& world);
  /// They are no part of `state`, since what a client is sent of them depends on what it has.
  const CachedVars& vars() const { return vars_; }

  const Motion& motion() const { return motion_; }
  /// Its row of the current tick.
  const MotionRow& present_row(const RowFormat& format, Tick tick);
  /// Writes one of its rows, of this tick or an earlier one.
  void write_row(JsonWriter& json, const RowFormat& format, const MotionRow& row, Tick tick);

 private:
  void refresh_status(const World& world);

  EntityId id_;
  EntityId parent_ = 0;
  const Entity* entity_ = nullptr;
  BodyKind kind_ = BodyKind::kStatic;
  bool blocked_ = false;
  bool grounded_ = false;
  Motion motion_;
  Tick description_changed_ = -1;
  Tick status_changed_ = -1;
  Tick changed_ = -1;
  Tick row_written_ = -1;  // the tick of the snapshot that `row_text_` is for
  Tick written_row_ = -1;  // and that of its row
  MotionRow present_row_{.tick = -1};
  std::string status_;
  SentExact exact_;
  Tick exact_checked_ = -1;
  CachedVars vars_;
  // These three are empty until they are asked for.
  std::string state_;
  std::string description_;
  std::string row_text_;
};

}  // namespace tickbox
