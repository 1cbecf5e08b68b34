#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/io/files.h"
#include "sim/model/game.h"

namespace tickbox {

/// A game with its source files, which a recording embeds.
struct LoadedGame {
  std::shared_ptr<const Game> game;
  std::shared_ptr<const GameFiles> files;
  std::vector<Diagnostic> warnings = {};        // what its maps have that was skipped
  std::filesystem::path folder = {};            // what the paths in `files` are relative to
  std::vector<std::string> machine_paths = {};  // where each machine is in the GameDocument
};

/// Puts the game's folder before each diagnostic's file.
std::vector<Diagnostic> in_folder(const std::filesystem::path& folder,
                                  std::vector<Diagnostic> diagnostics);

// Each throws InputError with every error in the game and the files that it names.

LoadedGame load_game_file(const std::filesystem::path& path);
/// Reads nothing from disk.
LoadedGame load_game_files(GameFiles files);
/// Loads `text` as the contents of `path`. The files that it names are relative to that path.
LoadedGame load_game_text(std::string text, const std::filesystem::path& path = "game.json");

/// A game's or a room's name is 1 to 64 of A-Z, a-z, 0-9, "_" and "-".
bool is_valid_name(std::string_view name);
/// Makes a valid name from a file's stem.
std::string name_from_path(const std::filesystem::path& path);

}  // namespace tickbox
