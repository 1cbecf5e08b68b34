#pragma once

#include <memory>
#include <set>
#include <string>

#include "sim/model/game.h"
#include "sim/model/reading/field.h"

namespace tickbox::client {

/// What a client needs of a `welcome`.
struct Welcome {
  /// Throws FieldError.
  explicit Welcome(const Field& line);

  /// Has only the rates, units, gravity, layers, inputs and the level that the server has granted.
  std::shared_ptr<const Game> facts;
  std::string game_version;
  PlayerId player = 0;  // 0 for a spectator
  std::string resume;
  std::int64_t seq = 0;
  Tick tick = 0;
  bool real_clock = true;
  std::set<std::string, std::less<>> paused_states;  // of the match
};

}  // namespace tickbox::client
