#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>

#include "protocol/wire/messages/subscription.h"
#include "sim/world/world.h"

namespace tickbox {

/// The world as a client rebuilds it from snapshots, by the steps in docs/protocol.md.
class Replica {
 public:
  struct Row {
    Tick tick = 0;
    std::array<double, 6> numbers{};  // x, y, vx, vy, angle, angular velocity
  };
  struct Item {
    Value state;
    Value description;
    std::optional<Row> row;
  };

  explicit Replica(SnapshotForm form) : form_(form) {}

  void apply(Value snapshot);

  Tick tick() const { return tick_; }
  const Value& match() const { return match_; }
  const Value& players() const { return players_; }
  const std::map<EntityId, Item>& entities() const { return entities_; }

 private:
  void apply_record(Value record);
  void apply_row(const Value::List& row);

  SnapshotForm form_;
  Tick tick_ = 0;
  Value match_;
  Value players_;
  std::map<EntityId, Item> entities_;
};

/// What a client from whom nothing is hidden should make of a world at one tick.
class ExpectedWorld {
 public:
  using Choice = std::function<bool(const Entity&)>;

  explicit ExpectedWorld(const World& world);

  /// Throws BrokenInvariant unless the replica holds just the entities that `shown` accepts, each
  /// as it is: exactly, or within the tolerance of a row. No other may be named as a parent, nor in
  /// the roster unless `named` accepts it.
  void check(const Replica& replica, const Choice& shown, const Choice& named = nullptr) const;

 private:
  void check_roster(const Replica& replica, const Choice& named) const;
  void check_item(const Entity& entity, const Replica& replica) const;
  void check_row(const Entity& entity, const Replica::Row& row) const;

  const World& world_;
  Replica whole_{SnapshotForm::kFull};
};

}  // namespace tickbox
