#pragma once

#include <string>

#include "protocol/game/load.h"

namespace tickbox {

/// Twelve hexadecimal digits that depend on the names and bytes of a game's files, and nothing
/// else.
std::string game_version(const GameFiles& files);

/// What clients are told of a game, and what is too slow to work out for each room.
struct GameEdition {
  explicit GameEdition(const LoadedGame& game);

  std::string version;
  std::string sync_members;
};

}  // namespace tickbox
