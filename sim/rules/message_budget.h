#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/state/node_pool.h"
#include "sim/world/limits/message_cost.h"
#include "sim/world/world.h"

namespace tickbox {

/// What the rules that players' messages set off may spend in one tick, apart from the tick's own
/// budget. They share one pool. Each player also has a reserve, which no other can drain, and a
/// script gets only half of what is left of it, so that the next has some too.
class MessageBudget {
 public:
  static constexpr std::int64_t kReserveUnits = 2'000'000;  // of all players together

  void reset(std::int64_t pool_units) {
    pool_ = pool_units;
    reserves_.clear();
    costs_.clear();
  }

  /// What one script may spend.
  std::int64_t allowance(const World& world, PlayerId player);
  /// What is more than the allowance is a debt of the pool.
  void pay(const World& world, PlayerId player, std::int64_t units);
  /// What has been paid since the reset, in order of player.
  std::span<const MessageCost> costs() const { return costs_; }

 private:
  std::int64_t& reserve_of(const World& world, PlayerId player);

  std::int64_t pool_ = 0;
  PooledMap<PlayerId, std::int64_t> reserves_;
  std::vector<MessageCost> costs_;
};

}  // namespace tickbox
