// fault_simulator [SEEDS [FIRST]]: runs that many seeds (200) from that one (1).

#include <array>
#include <iostream>
#include <string>

#include "protocol/io/files.h"
#include "tests/server/faults/fault_run.h"
#include "tests/server/faults/prediction_run.h"

namespace {

/// One of this folder's games, with these layers as its sight blockers, and at that level if it
/// names one.
std::shared_ptr<const tickbox::LoadedGame> load_game(const std::string& name,
                                                     const std::string& blockers,
                                                     const std::string& level = "") {
  std::string text = tickbox::read_file(TICKBOX_SOURCE_DIR "/tests/server/faults/" + name);
  const std::string key = R"("sight_blockers": [)";
  text.insert(text.find(key) + key.size(), blockers);
  const std::string usual = R"("prediction": "controller")";
  if (!level.empty())
    text.replace(text.find(usual), usual.size(), R"("prediction": ")" + level + '"');
  return std::make_shared<const tickbox::LoadedGame>(tickbox::load_game_text(text));
}

int run_seeds(std::uint64_t first, std::uint64_t count) {
  constexpr std::uint64_t kSeedsThatMeetEveryFault = 200;
  constexpr std::uint64_t kSeedsPerPrediction = 5;  // such a run takes that much longer
  const std::string wall = R"("wall")";
  const std::array games{load_game("game.json", ""), load_game("game.json", wall)};
  const std::array predicted{
      load_game("predicted.json", "", "world"), load_game("predicted.json", wall, "own"),
      load_game("predicted.json", "", "own"), load_game("predicted.json", wall)};
  tickbox::FaultTally tally;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    try {
      tickbox::run_faults(games[seed % 2], seed, tally);
      if (seed % kSeedsPerPrediction == 0) {
        tickbox::run_prediction_faults(predicted[seed % predicted.size()], seed, tally);
      }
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
