#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sim/model/game.h"

namespace tickbox {

inline constexpr Tick kNever = std::numeric_limits<Tick>::max();

/// Where one running machine is.
struct MachineRun {
  std::uint32_t machine = 0;  // a place in `Game::machines`
  StateIndex state = 0;       // the innermost
  Tick state_tick = 0;        // at which that was entered
  /// When each timed or untriggered rule of the active states is next due, outermost first. An
  /// entity's count on `World::clock` and the match's on `World::tick`.
  std::vector<Tick> due;
};

/// The state in which a machine comes to rest when it is sent to `state`.
inline StateIndex innermost_initial(const MachineDef& machine, StateIndex state) {
  while (const auto initial = machine.states[state].initial) state = *initial;
  return state;
}

/// In its first state, with no timer set yet.
inline MachineRun first_run(const Game& game, std::uint32_t machine, Tick tick) {
  return {machine, innermost_initial(game.machines[machine], 0), tick, {}};
}

}  // namespace tickbox
