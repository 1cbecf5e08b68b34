#include "protocol/game/load.h"

#include <algorithm>

#include "protocol/game/reader.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxNameLength = 64;

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-';
}

LoadedGame read_game(const std::shared_ptr<GameFiles>& files, FileSource& source) {
  try {
    GameReader reader(files->main, source);
    Game game = reader.read();
    if (game.name.empty()) game.name = name_from_path(utf8_path(files->main));
    return {std::make_shared<const Game>(std::move(game)),
            files,
            reader.warnings(),
            {},
            reader.take_machine_paths()};
  } catch (const InputError& error) {
    throw error.in(files->main);
  }
}

}  // namespace

std::vector<Diagnostic> in_folder(const std::filesystem::path& folder,
                                  std::vector<Diagnostic> diagnostics) {
  for (Diagnostic& each : diagnostics) each.file = (folder / utf8_path(each.file)).string();
  return diagnostics;
}

bool is_valid_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameLength &&
         std::all_of(name.begin(), name.end(), is_name_character);
}

std::string name_from_path(const std::filesystem::path& path) {
  std::string name = path.stem().string().substr(0, kMaxNameLength);
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !is_name_character(c); }, '_');
  return name.empty() ? "game" : name;
}

LoadedGame load_game_file(const std::filesystem::path& path) {
  try {
    return load_game_text(read_file(path), path);
  } catch (const InputError& error) {
    throw error.in(path.string());
  }
}

LoadedGame load_game_files(GameFiles files) {
  const auto shared = std::make_shared<GameFiles>(std::move(files));
  GameFileSource source(*shared);
  return read_game(shared, source);
}

LoadedGame load_game_text(std::string text, const std::filesystem::path& path) {
  // Paths are stored relative to the game's folder, so that script errors are the same wherever the
  // game is run from. Only diagnostics show the folder.
  const auto files = std::make_shared<GameFiles>();
  files->main = path.filename().string();
  files->contents.emplace(files->main, std::move(text));
  GameFileSource source(*files, path.parent_path());
  try {
    LoadedGame loaded = read_game(files, source);
    loaded.folder = path.parent_path();
    loaded.warnings = in_folder(loaded.folder, std::move(loaded.warnings));
    return loaded;
  } catch (const InputError& error) {
    throw InputError(in_folder(path.parent_path(), error.diagnostics()));
  }
}

}  // namespace tickbox
