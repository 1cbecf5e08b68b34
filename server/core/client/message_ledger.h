#pragma once

#include "server/core/client/seat.h"
#include "sim/world/limits/message_cost.h"
#include "sim/world/world.h"

namespace tickbox {

/// Charges a room's players for the rules that their messages set off. One whose messages have cost
/// more than its share of the thread waits that off before the next is taken.
class MessageLedger {
 public:
  /// Call it after a step. `seat` is that of the cost's player, or null if it has left.
  void charge(const MessageCost& cost, Seat* seat, const World& world, Instant now);

  // Newcomers inherit the wait of those who have left, or leaving and joining again would end it.
  void open(Seat& seat) const { seat.hold_messages(newcomers_held_until_); }
  void close(const Seat& seat);

 private:
  /// The room pays first, so that a costly message now and then delays nothing.
  RateLimiter shared_work_{std::chrono::seconds(30)};
  Tick newcomers_held_until_ = 0;
  Tick leavers_last_message_tick_ = 0;
};

}  // namespace tickbox
