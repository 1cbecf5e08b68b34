// Times an engine on a game's bodies.

#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include "protocol/game/load.h"
#include "tools/bench/physics/peer.h"

namespace {

std::unique_ptr<tickbox::Peer> make_peer(const std::string& engine,
                                         const std::shared_ptr<const tickbox::Game>& game) {
  if (engine == "box2d") return tickbox::make_box2d_peer(*game);
  if (engine == "chipmunk") return tickbox::make_chipmunk_peer(*game);
  return engine == "tickbox" ? tickbox::make_tickbox_peer(game) : nullptr;
}

}  // namespace

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  const auto game = arguments.size() == 3 ? tickbox::load_game_file(arguments[1]).game : nullptr;
  const auto peer = game ? make_peer(arguments[0], game) : nullptr;
  if (!peer) {
    std::fputs("usage: bench_peer box2d|chipmunk|tickbox GAME TICKS\n", stderr);
    return 2;
  }
  const int ticks = std::stoi(arguments[2]);

  const std::clock_t start = std::clock();
  for (int tick = 0; tick < ticks; ++tick) peer->step(1 / static_cast<float>(game->tick_rate));
  const double ms = 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("{\"ms_a_tick\":%g,\"begins\":%ld}\n", ms / ticks, peer->begins);
}
