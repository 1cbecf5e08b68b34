#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/client/welcome.h"
#include "sim/model/command.h"
#include "sim/model/game.h"

namespace tickbox::client {

/// A time in milliseconds, on any clock that never runs backwards.
using Milliseconds = double;

struct SentInput {
  std::int64_t seq = 0;
  InputCommand command;
  std::optional<Tick> tick;  // that it asked for
  Milliseconds sent_at = 0;
  std::optional<Tick> applied_at = std::nullopt;  // known from its ack
  bool resent = false;                            // so `sent_at` tells nothing of the delay
};

/// A player's inputs, kept for prediction and for sending again after a reconnect.
class InputLog {
 public:
  /// More than this would make the server close the connection.
  static constexpr std::size_t kMaxUnsettled = 10'000;

  /// Throws InputError if too many are waiting already.
  const SentInput& add(InputCommand command, std::optional<Tick> tick, Milliseconds now);
  /// Null if no input has that `seq`.
  const SentInput* acknowledge(std::int64_t seq, Tick tick);
  /// The inputs that were applied by `tick` become part of `held`.
  void settle(Tick tick);
  /// Appends the lines to send after a reconnect.
  void resume(std::string& out, const Welcome& welcome);
  /// For a new player.
  void clear();

  /// The value of each input that has ever been set, as of the last `settle`.
  const std::vector<InputChange>& held() const { return held_; }
  /// The commands that the server says it applied in that tick.
  std::vector<Command> applied_in(Tick tick) const;
  /// The commands that a tick after `confirmed` is likely to apply. Late ones count for the first.
  std::vector<Command> expected_in(Tick tick, Tick confirmed) const;
  /// The first tick whose `expected_in` has changed since the last call, if any has.
  std::optional<Tick> take_first_change() { return std::exchange(first_change_, std::nullopt); }

 private:
  template <class IsSettled>
  void settle_if(IsSettled is_settled);
  void note_change(Tick tick) { first_change_ = std::min(first_change_.value_or(tick), tick); }

  std::vector<InputChange> held_;  // in the order of the inputs
  std::vector<SentInput> unsettled_;
  /// What a resume has sent again of `held_`. It has no ack, but does no harm if it is applied
  /// twice.
  InputCommand restored_;
  std::int64_t seq_ = 0;
  std::optional<Tick> first_change_;
};

/// Appends its `input` line. A `seq` of 0 is left out.
void write_input(std::string& out, const SentInput& input, const Game& game);

}  // namespace tickbox::client
