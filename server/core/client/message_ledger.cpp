#include "server/core/client/message_ledger.h"

#include <algorithm>

namespace tickbox {
namespace {

// 2,000,000 units a second, which is a few hundredths of a thread at most.
constexpr Duration kTimePerUnit = std::chrono::nanoseconds(500);
// Signals that go on for longer after a message are the game's own loop, which it merely started.
constexpr Tick kChargedTicks = 4;

}  // namespace

void MessageLedger::charge(const MessageCost& cost, Seat* seat, const World& world, Instant now) {
  const Tick sent = seat != nullptr ? seat->last_message_tick() : leavers_last_message_tick_;
  if (world.tick() - sent >= kChargedTicks) return;
  const Duration time = kTimePerUnit * cost.units;
  if (shared_work_.try_spend(time, now)) return;

  const Duration period = Duration(std::chrono::seconds(1)) / world.game().tick_rate;
  const Tick next = world.tick() + 1;
  if (seat == nullptr) {
    newcomers_held_until_ = std::max(newcomers_held_until_, next) + time / period;
  } else if (const Tick delay = seat->work_rate().spend(time, now) / period; delay > 0) {
    seat->hold_messages(next + delay);
  }
}

void MessageLedger::close(const Seat& seat) {
  newcomers_held_until_ = std::max(newcomers_held_until_, seat.messages_held_until());
  leavers_last_message_tick_ = std::max(leavers_last_message_tick_, seat.last_message_tick());
}

}  // namespace tickbox
