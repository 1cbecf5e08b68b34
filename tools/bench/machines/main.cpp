// What state machines add to a tick of 10,000 bouncing circles. The games move alike and are
// stepped in turn, a few ticks at a time, so that a busy machine slows them alike.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include "protocol/game/load.h"
#include "sim/math/pose.h"
#include "sim/math/random.h"
#include "sim/simulation.h"

namespace tickbox {
namespace {

constexpr int kAcross = 100;
constexpr int kRounds = 30;
constexpr int kTicksARound = 20;

std::string pair_of(Vec2 v) { return '[' + std::to_string(v.x) + ',' + std::to_string(v.y) + ']'; }

std::string swarm_with(const std::string& rules) {
  const std::string machine = rules.empty() ? "" : R"(, "machine": {"rules": [)" + rules + "]}";
  std::string game = R"({"tickbox": 1, "sleep": false, "prefabs": {"ball": {"body": "dynamic",
    "vars": {"beats": 0, "hits": 0}, "colliders": [{"circle": 0.4, "friction": 0, "restitution": 1}])" +
                     machine + R"(}}, "entities": [{"tags": ["hero"], "position": [500, 0]},
    {"tags": ["wall"], "colliders": [{"chain": [[-1, -1], [199, -1], [199, 199], [-1, 199], [-1, -1]]}]})";
  Random random(1);
  for (int i = 0; i < kAcross * kAcross; ++i) {
    const int row = i / kAcross;
    const Vec2 cell{static_cast<float>(i % kAcross), static_cast<float>(row)};
    const Vec2 velocity =
        rotate(Rotation::of(static_cast<float>(random.fraction()) * 2 * kPi), {5, 0});
    game += R"(, {"prefab": "ball", "position": )" + pair_of(cell * 2) + R"(, "velocity": )" +
            pair_of(velocity) + '}';
  }
  return game + "]}";
}

double cpu_ms() { return static_cast<double>(std::clock()) * 1000 / CLOCKS_PER_SEC; }

struct Contestant {
  Contestant(const char* title, const std::string& rules)
      : name(title), simulation(load_game_text(swarm_with(rules)).game, 0) {}

  void play_round() {
    const double start = cpu_ms();
    for (int i = 0; i < kTicksARound; ++i) simulation.step();
    total_ms += cpu_ms() - start;
  }

  const char* name;
  Simulation simulation;
  double total_ms = 0;
};

void compare_machines() {
  const std::string timer = R"({"every": 1, "do": "self.vars.beats = self.vars.beats + 1"}, )";
  const auto on_hit = [](const std::string& with) {
    return R"({"on": "collision_begin", "do": "self.vars.hits = self.vars.hits + 1")" + with + '}';
  };
  std::vector<Contestant> all;
  all.emplace_back("no machines", "");
  all.emplace_back(
      "a timer and a collision rule, neither due",
      R"({"after": 60, "do": "self.vars.beats = 1"}, )" + on_hit(R"(, "with": "hero")"));
  all.emplace_back("a timer each second, a rule for wall hits",
                   timer + on_hit(R"(, "with": "wall")"));
  all.emplace_back("a timer each second, a rule for every hit", timer + on_hit(""));
  all.emplace_back("an untriggered distance rule",
                   R"({"if": "self:distance(world.nearest(self.position, 'hero')) < 3",
                       "do": "self.vars.near = true"})");
  for (int round = 0; round < kRounds; ++round) {
    for (Contestant& each : all) each.play_round();
  }

  constexpr double kTicks = kRounds * kTicksARound;
  std::printf("%-44s %9s %7s %12s %9s\n", "10,000 entities, each with", "ms a tick", "added",
              "rules a tick", "ns a rule");
  for (const Contestant& each : all) {
    const double added_ms = each.total_ms - all.front().total_ms;
    const auto rules = static_cast<double>(each.simulation.script_calls());
    std::printf("%-44s %9.3f %6.1f%% %12.0f", each.name, each.total_ms / kTicks,
                100 * added_ms / all.front().total_ms, rules / kTicks);
    rules > 0 ? std::printf(" %9.0f\n", added_ms * 1e6 / rules) : std::puts("");
  }
}

}  // namespace
}  // namespace tickbox

int main() { tickbox::compare_machines(); }
