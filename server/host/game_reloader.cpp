#include "server/host/game_reloader.h"

#include <exception>
#include <utility>

#include "protocol/io/input_error.h"
#include "server/host/log.h"

namespace tickbox {

LoadedGame reload_game_file(const std::filesystem::path& path, const std::string& name) {
  LoadedGame game = load_game_file(path);
  if (game.game->name == name) return game;
  throw InputError(path.string(), 0, "name: it is served as \"" + name + "\" until a restart");
}

GameReloader::GameReloader(Lobby& lobby, std::vector<Source> games)
    : lobby_(lobby), games_(std::move(games)) {}

GameReloader::~GameReloader() {
  loop_.stop();
  thread_.join();
}

void GameReloader::request() {
  if (requested_.exchange(true)) return;
  loop_.post([this] {
    requested_ = false;
    for (const Source& source : games_) reload(source);
  });
}

void GameReloader::reload(const Source& source) {
  if (source.path == "-") return;  // stdin can be read only once
  try {
    const auto game =
        std::make_shared<const LoadedGame>(reload_game_file(source.path, source.name));
    lobby_.add_game(game);
    write_log(LogLevel::kInfo, "reloaded " + source.name + ": new rooms get version " +
                                   lobby_.edition_of(*game)->version);
  } catch (const std::exception& error) {
    write_log(LogLevel::kError, "cannot reload " + source.name + ": " + error.what());
  }
}

}  // namespace tickbox
