// Times another engine on a game's bodies.

#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include "protocol/game/load.h"
#include "tools/bench/physics/peer.h"

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() != 3 || (arguments[0] != "box2d" && arguments[0] != "chipmunk")) {
    std::fputs("usage: bench_peer box2d|chipmunk GAME TICKS\n", stderr);
    return 2;
  }
  const auto game = tickbox::load_game_file(arguments[1]).game;
  const int ticks = std::stoi(arguments[2]);
  const auto peer = arguments[0] == "box2d" ? tickbox::make_box2d_peer(*game)
                                            : tickbox::make_chipmunk_peer(*game);

  const std::clock_t start = std::clock();
  for (int tick = 0; tick < ticks; ++tick) peer->step(1 / static_cast<float>(game->tick_rate));
  const double ms = 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("{\"ms_a_tick\":%g,\"begins\":%ld}\n", ms / ticks, peer->begins);
}
