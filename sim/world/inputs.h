#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/control/controller.h"
#include "sim/model/game.h"

namespace tickbox {

struct HeldInput {
  Vec2 value;            // an axis is x, and a button x = 0 or 1
  bool pressed = false;  // since the controllers last ran
};

/// One for each of `Game::inputs`.
using Inputs = std::vector<HeldInput>;

enum class ButtonEdge : std::uint8_t { kNone, kPress, kRelease };

/// Clamps a value to its range and holds it.
ButtonEdge hold(HeldInput& input, InputKind kind, Vec2 value);
/// Whether there were any.
bool forget_presses(Inputs& inputs);

/// Its place in `Game::inputs`.
std::optional<std::uint32_t> find_input(const Game& game, std::string_view name);

/// Where among a game's inputs are those that controllers read.
class ControllerWiring {
 public:
  explicit ControllerWiring(const Game& game);
  ControllerInput read(const Inputs& inputs) const;

 private:
  using Place = std::optional<std::uint32_t>;
  Place move_, jump_, drop_, throttle_, steer_, drift_;
};

}  // namespace tickbox
