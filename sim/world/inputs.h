#pragma once

#include <cstdint>
#include <vector>

#include "sim/model/game.h"

namespace tickbox {

struct HeldInput {
  Vec2 value;            // an axis is x, and a button x = 0 or 1
  bool pressed = false;  // since the controllers last ran
};

/// One for each of `Game::inputs`.
using Inputs = std::vector<HeldInput>;

enum class Edge : std::uint8_t { kNone, kPress, kRelease };

/// Clamps a value to its range and holds it.
Edge hold(HeldInput& input, InputKind kind, Vec2 value);

}  // namespace tickbox
