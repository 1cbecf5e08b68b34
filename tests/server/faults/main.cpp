// fault_simulator [SEEDS [FIRST]]: runs that many seeds (200) from that one (1).

#include <array>
#include <iostream>
#include <string>

#include "protocol/io/files.h"
#include "tests/server/faults/fault_run.h"

namespace {

/// The game, with these layers as its sight blockers.
std::shared_ptr<const tickbox::LoadedGame> load_game(const std::string& blockers) {
  std::string text = tickbox::read_file(TICKBOX_SOURCE_DIR "/tests/server/faults/game.json");
  const std::string key = R"("sight_blockers": [)";
  text.insert(text.find(key) + key.size(), blockers);
  return std::make_shared<const tickbox::LoadedGame>(tickbox::load_game_text(text));
}

int run_seeds(std::uint64_t first, std::uint64_t count) {
  constexpr std::uint64_t kSeedsThatMeetEveryFault = 200;
  const std::array games{load_game(""), load_game(R"("wall")")};
  tickbox::FaultTally tally;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    try {
      tickbox::run_faults(games[seed % 2], seed, tally);
    } catch (const std::exception& error) {
      std::cerr << "seed " << seed << " fails: " << error.what()
                << "\nTo run it alone: fault_simulator 1 " << seed << '\n';
      return 1;
    }
  }
  int status = 0;
  std::cout << count << " seeds from " << first << " keep every invariant, through\n";
  for (const auto& [what, times] : tally) {
    std::cout << "  " << times << ' ' << what << '\n';
    if (times == 0 && count >= kSeedsThatMeetEveryFault) status = 1;
  }
  if (status != 0) std::cerr << "Some kind of fault never happened, and so was not tested.\n";
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run_seeds(argc > 2 ? std::stoull(argv[2]) : 1, argc > 1 ? std::stoull(argv[1]) : 200);
  } catch (const std::exception& error) {
    std::cerr << "fault_simulator [SEEDS [FIRST]]: " << error.what() << '\n';
    return 2;
  }
}
