#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/game/load.h"
#include "protocol/recording/input_log.h"

namespace tickbox {

/// An assertion about the state at some ticks, or about the number of events in them.
struct Expectation {
  std::string field;  // "expect[2]"
  int line = 0;
  // If neither is set, a state is checked at the last tick and events are counted over the run.
  std::optional<Tick> from;
  std::optional<Tick> to;
  double within = 0.0001;

  Value entity;  // a name or an id; null for the whole snapshot
  Value has;
  std::optional<bool> gone;

  Value event;  // null unless it counts events
  Value count;
};

struct Scenario {
  std::string file;
  std::string about;
  LoadedGame game;
  std::filesystem::path game_folder;  // of the game's files, if they are on disk
  std::optional<std::uint64_t> seed;
  Value vars;  // merged over the game's `match.vars`
  Tick ticks = 0;
  CommandSchedule commands;
  std::vector<Expectation> expectations;

  /// How its match starts.
  RecordingHeader header() const {
    return {game, seed.value_or(game.game->default_seed()), vars, {}, {}};
  }
};

/// Whether a file that could also be a game or a recording is a scenario, by its name or its keys.
bool is_scenario(std::string_view text, const std::filesystem::path& path);

/// Loads `text` as the contents of `path`. Throws InputError with every error.
Scenario load_scenario(std::string text, const std::filesystem::path& path);

std::vector<std::string_view> scenario_keys();
std::vector<std::string_view> expectation_keys();

}  // namespace tickbox
