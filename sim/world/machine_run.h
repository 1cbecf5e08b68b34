#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sim/model/ids.h"
#include "sim/model/machine_def.h"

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

}  // namespace tickbox
