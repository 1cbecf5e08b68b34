#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/world/entity/entity.h"

namespace tickbox {

/// A player whom the game's rules play.
struct Bot {
  struct ButtonChange {
    std::uint32_t input = 0;
    bool down = false;
  };

  std::optional<MachineState> machine;  // its timers follow `World::tick`
  bool yields = false;                  // it gives its seat to a person who needs one
  /// What rules have pressed and released since the machines last heard of it.
  std::vector<ButtonChange> button_changes = {};
};

struct Player {
  PlayerId id = 0;
  std::string name;
  std::uint32_t seat = 0;
  EntityId entity = 0;  // 0 while it has no living one
  bool connected = true;
  double score = 0;
  Value vars;  // an object, or null
  Inputs inputs;
  std::optional<float> view;
  Tick lag = 0;  // how many ticks in the past its last input was aimed
  std::optional<std::string> team;
  std::optional<Bot> bot;

  // The fields below are not saved or hashed.
  bool left = false;                   // it left in this tick, and is removed when the tick ends
  Tick changed = 0;                    // the last tick in which anything but its inputs changed
  std::optional<Vec2> last_viewpoint;  // of the last entity that it lost
  HashCache hash_cache;
};

}  // namespace tickbox
