// Times searches with a navigator alone, and then whole ticks of a game with 200 agents.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "protocol/game/load.h"
#include "sim/navigation/navigator.h"
#include "sim/simulation.h"
#include "tools/bench/navigation/maps.h"

namespace tickbox::bench {
namespace {

constexpr std::array kKinds = {"rooms", "scatter10", "scatter20", "scatter30", "caves", "maze"};
constexpr float kRadius = 0.4F;
constexpr int kSearches = 500;
constexpr int kAgents = 200;
constexpr int kTicks = 1200;

/// In CPU time, so that a busy machine matters less.
template <class Task>
double time_us(Task task) {
  const std::clock_t start = std::clock();
  task();
  return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC;
}

double quantile(std::vector<double> samples, double share) {
  std::ranges::sort(samples);
  return samples[static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1))];
}

nav::Obstacle obstacle_of(const Aabb& box) {
  return {.box = box,
          .count = 4,
          .vertices = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}}};
}

void time_searches(const char* kind, int size) {
  const TileMap map(kind, size, 1);
  const std::vector<Vec2> free = map.regions()[0];
  PhysicsBudget budget;
  nav::Navigator navigator(1);
  navigator.set_payer({&budget});
  EntityId last = 0;
  for (const Aabb& box : map.boxes()) navigator.obstacles().set(++last, {{obstacle_of(box)}});

  std::mt19937 random(1);
  std::vector<nav::Navigator::Query> queries(kSearches);
  for (auto& query : queries) {
    query = {free[random() % free.size()], free[random() % free.size()], kRadius, {}};
  }
  const auto time_each = [&](auto prepare) {
    std::vector<double> times;
    for (nav::Navigator::Query query : queries) {
      prepare(query);
      times.push_back(time_us([&] { navigator.find_path(query); }));
    }
    return times;
  };
  const auto as_it_is = [](const auto& /*query*/) {};
  const double cold_us = time_us([&] { time_each(as_it_is); });
  const double megabytes = static_cast<double>(navigator.ledger().bytes()) / 1e6;
  const std::int64_t units_before = budget.spent();
  std::vector<double> warm;
  const double warm_us = time_us([&] { warm = time_each(as_it_is); });
  const std::int64_t units = (budget.spent() - units_before) / kSearches;

  // The map has a wall all round it, so this is the hardest case: neither side is small.
  const auto from_outside = [](auto& query) { query.from = {-5, -5}; };
  time_each(from_outside);
  const std::vector<double> no_way = time_each(from_outside);
  const std::vector<double> changed = time_each([&](const auto& query) {
    navigator.obstacles().set(last + 1,
                              {{obstacle_of(around(query.from + Vec2{0.49F, 0}, 0.01F))}});
  });
  std::printf("| %s | %.0f | %.0f | %lld | %.0f | %.0f | %.0f | %.1f |\n", kind,
              quantile(warm, 0.5), quantile(warm, 0.99), static_cast<long long>(units),
              quantile(no_way, 0.5), quantile(changed, 0.5), (cold_us - warm_us) / 1000, megabytes);
}

std::string text_of(Vec2 v) { return '[' + std::to_string(v.x) + ',' + std::to_string(v.y) + ']'; }

/// Twenty agents walk from place to place, and nine chase each of them. A door opens or shuts every
/// second, which makes them all search again.
std::string game_of(const TileMap& map) {
  const std::vector<Vec2> free = map.regions()[0];
  std::mt19937 random(1);
  const auto place = [&] { return text_of(free[random() % free.size()]); };
  std::string places = place();
  for (int i = 1; i < 100; ++i) places += ',' + place();
  std::string text =
      R"json({"tickbox": 1, "match": {"vars": {"places": [)json" + places + R"json(]}},
    "prefabs": {
      "agent": {"body": "character", "colliders": [{"circle": 0.4}],
                "controller": {"type": "top_down", "speed": 5},
                "machine": {"enter": "if self.id > 20 then self.controller.goal = world.get(self.id % 20 + 1) end",
                            "rules": [{"every": 0.5, "if": "self.id <= 20 and self.controller.status ~= 'moving'",
                                       "do": "self.controller.goal = match.vars.places[world.random(100)]"}]}}},
    "entities": [)json";
  for (int i = 0; i < kAgents; ++i) text += R"({"prefab": "agent", "position": )" + place() + "},";
  for (const Aabb& box : map.boxes()) {
    text += R"({"position": )" + text_of((box.low + box.high) / 2) + R"(, "colliders": [{"box": )" +
            text_of(box.high - box.low) + "}]},";
  }
  return text + R"({"position": )" + place() + R"(, "colliders": [{"box": [1, 1]}], "machine":
    {"rules": [{"every": 1, "do": "self.layer = 1 - self.layer"}]}}]})";
}

void time_agents(const char* kind, int size) {
  const std::string text = game_of(TileMap(kind, size, 1));
  Simulation simulation(load_game_files({"game.json", {{"game.json", text}}}).game, 1);
  std::vector<double> times;
  std::vector<double> units;
  for (int tick = 0; tick < kTicks; ++tick) {
    times.push_back(time_us([&] { simulation.step(); }) / 1000);
    units.push_back(static_cast<double>(simulation.world().last_physics_budget().spent()));
    for (const Event& event : simulation.events()) {
      if (const auto* error = std::get_if<ScriptErrorEvent>(&event))
        std::puts(error->message.c_str());
    }
  }
  std::printf("| %s | %.2f | %.2f | %.1f | %.0f | %.0f |\n", kind, quantile(times, 0.5),
              quantile(times, 0.99), quantile(times, 1), quantile(units, 0.5), quantile(units, 1));
}

}  // namespace
}  // namespace tickbox::bench

int main(int argc, char** argv) {
  using namespace tickbox::bench;  // NOLINT(google-build-using-namespace)
  const int size = argc > 1 ? std::max(2, std::stoi(argv[1]) / 8) * 8 : 256;
  std::puts(
      "| map | median µs | p99 µs | mean units | no way µs | after an edit µs | build ms | MB |");
  for (const char* kind : kKinds) time_searches(kind, size);
  std::puts("\n| map | median tick ms | p99 ms | worst ms | median units | most units |");
  for (const char* kind : kKinds) time_agents(kind, size);
}
