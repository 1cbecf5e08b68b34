#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/wire/messages/clock_kind.h"
#include "sim/model/game.h"

namespace tickbox {

inline constexpr int kProtocolVersion = 1;

/// What a `welcome` says besides the facts of its game.
struct Welcome {
  std::string_view room;
  ClockKind clock = ClockKind::kReal;
  Tick tick = 0;
  PlayerId player = 0;  // 0 for a spectator
  std::string_view resume;
  std::int64_t seq = 0;
  std::string_view game_version = {};
  Prediction prediction = Prediction::kController;
};

/// Appends its line.
void write_welcome(std::string& out, const Game& game, const Welcome& welcome);

}  // namespace tickbox
