#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "sim/model/game.h"

namespace tickbox {

inline constexpr Tick kNever = std::numeric_limits<Tick>::max();

/// The state of one running machine.
struct MachineState {
  std::uint32_t machine = 0;  // an index into `Game::machines`
  StateIndex state = 0;       // the innermost
  Tick state_tick = 0;        // the tick in which it was entered
  /// When each timed or untriggered rule of the active states is next due, outermost first. An
  /// entity's timers follow `World::clock`, and the match's follow `World::tick`.
  std::vector<Tick> due;
  /// By state: where one with a history resumes, or 0. It is empty until such a state is left.
  std::vector<StateIndex> resume_at = {};
  /// In a client's replica: it is the server's to run. This is not saved or hashed.
  bool inert = false;

  Tick first_due() const {
    return due.empty() ? kNever : *std::min_element(due.begin(), due.end());
  }

  friend bool operator==(const MachineState&, const MachineState&) = default;
};

/// Goes down from `state` to one that has no children, by history or else by `initial`.
inline StateIndex innermost_from(const MachineDef& machine, StateIndex state,
                                 std::span<const StateIndex> resume_at = {}) {
  while (const auto initial = machine.states[state].initial) {
    state = !resume_at.empty() && resume_at[state] != 0 ? resume_at[state] : *initial;
  }
  return state;
}

/// In its first state, with no timer set yet.
inline MachineState initial_machine_state(const Game& game, std::uint32_t machine, Tick tick) {
  return {machine, innermost_from(game.machines[machine], 0), tick, {}};
}

}  // namespace tickbox
