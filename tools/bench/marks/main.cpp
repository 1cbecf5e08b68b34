// Times marks and rewinds beside plain steps. Three simulations of one game play the same ticks in
// turn, a few at a time, so that a busy machine slows them alike.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "protocol/game/load.h"
#include "sim/simulation.h"

namespace tickbox {
namespace {

constexpr int kRounds = 50;
constexpr int kTicksARound = 12;

template <class Work>
double time_us(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

/// One figure for each round.
class Samples {
 public:
  void add(double sample) { samples_.push_back(sample); }
  double median() {
    std::sort(samples_.begin(), samples_.end());
    return samples_[samples_.size() / 2];
  }

 private:
  std::vector<double> samples_;
};

double time_steps(Simulation& simulation) {
  return time_us([&] {
    for (int i = 0; i < kTicksARound; ++i) simulation.step();
  });
}

void time_game(const std::string& path) {
  const std::shared_ptr<const Game> game = load_game_file(path).game;
  Simulation plain(game, 1);
  Simulation rewinding(game, 1);
  Simulation rolling(game, 1);
  Simulation::Mark near;
  Simulation::Mark far;
  const double first_mark_us = time_us([&] { rewinding.mark(near); });
  rolling.mark(far);

  Samples step, mark, rewind, share, rollback, save, restore;
  for (int round = 0; round < kRounds; ++round) {
    const double plain_us = time_steps(plain);
    step.add(plain_us / kTicksARound);

    double mark_us = 0;
    double rewind_us = 0;
    double replay_us = 0;
    for (int i = 0; i < kTicksARound; ++i) {
      mark_us += time_us([&] { rewinding.mark(near); });
      rewinding.step();
      rewind_us += time_us([&] { rewinding.rewind(near); });
      replay_us += time_us([&] { rewinding.step(); });
    }
    mark.add(mark_us / kTicksARound);
    rewind.add(rewind_us / kTicksARound);
    // What a rewind leaves to the next step shows as a replay that is slower than a plain step.
    share.add((mark_us + rewind_us + std::max(replay_us - plain_us, 0.0)) / plain_us);

    double rollback_us = time_us([&] { rolling.mark(far); });
    time_steps(rolling);
    rollback_us += time_us([&] { rolling.rewind(far); });
    rollback.add((rollback_us + time_steps(rolling)) / plain_us * kTicksARound);
  }
  if (rewinding.hash() != plain.hash() || rolling.hash() != plain.hash()) {
    throw std::runtime_error(path + ": a rewind changed the result");
  }

  Samples query;
  for (int i = 0; i < 5; ++i) {
    std::string saved;
    save.add(time_us([&] { saved = plain.save(); }));
    std::optional<Simulation> restored;
    restore.add(time_us([&] { restored = Simulation::restore(game, saved); }));
    rewinding.rewind(near);
    query.add(time_us([&] { rewinding.world().physics().raycast({}, {1, 0}, kAllLayers); }));
  }
  std::printf("%-10s %8.1f %7.1f %7.1f %7.2f %7.1f %9.1f %10.0f %8.0f %8.0f\n",
              std::filesystem::path(path).stem().string().c_str(), step.median(), mark.median(),
              rewind.median(), share.median(), query.median(), rollback.median(), first_mark_us,
              save.median(), restore.median());
}

}  // namespace
}  // namespace tickbox

int main(int count, char** arguments) try {
  std::puts("In microseconds, but `both` and `rollback` are in steps.");
  std::printf("%-10s %8s %7s %7s %7s %7s %9s %10s %8s %8s\n", "game", "step", "mark", "rewind",
              "both", "query", "rollback", "first mark", "save", "restore");
  for (int i = 1; i < count; ++i) tickbox::time_game(arguments[i]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
