#include "tests/sim/heap.h"
#include "tests/sim/play.h"

namespace tickbox {
namespace {

constexpr const char* kBusyGame =
    R"json("gravity": [0, -10], "rewind": 0.1, "inputs": {"move": "axis"},
  "players": {"prefab": "hero", "spawn_points": [[-9, 1]], "vars": {"name": "a name that is not short"}},
  "prefabs": {
    "hero": {"body": "character", "colliders": [{"box": [1, 1]}],
             "controller": {"type": "platformer", "speed": 6, "jump_speed": 9}},
    "shot": {"body": "dynamic", "tags": ["a tag that is not short"], "lifetime": 0.1,
             "colliders": [{"circle": 0.2}], "vars": {"path": [1, 2], "age": 0},
             "machine": {"rules": [{"do": "self.vars.age = self.vars.age + 1"}]}}},
  "entities": [
    {"position": [0, -1], "colliders": [{"box": [40, 2]}]},
    {"name": "pivot", "position": [9, 9]},
    {"name": "bob", "body": "dynamic", "position": [11, 9], "colliders": [{"circle": 0.3}]},
    {"body": "dynamic", "position": [-4, 0],
     "colliders": [{"polygon": [[-0.8, 0], [-0.4, 0], [0, 0.4], [0.4, 0], [0.8, 0], [0, 1]]}],
     "machine": {"rules": [{"every": 2, "do": "self.velocity = vec(0, 2)"}]}},
    {"name": "gun", "vars": {"bag": {"items": ["a text that is not short", 2]}, "shots": 0},
     "machine": {"initial": "idle", "states": {
       "idle": {"rules": [{"after": 0.1, "to": "firing"}]},
       "firing": {"enter": "world.spawn('shot', {position = vec(0, 0.2)}) self:send('fired', {n = 1})",
                  "rules": [{"after": 0.1, "to": "idle"}, {"do": "self.vars.shots = tick"}]}}}}],
  "joints": [{"type": "distance", "a": "pivot", "b": "bob"}],
  "match": {"vars": {"log": [0]}, "machine": {"rules": [
    {"do": "match.vars.log[1] = tick world.player(1).score = tick"}]}})json";

/// Keeps a mark of each of the last ticks, as a predicting client does. Returns how often `mark`
/// and `rewind` allocated after the first 600 ticks.
std::size_t allocations_in_rollbacks(std::size_t depth, const std::string& setup = "") {
  Play play(kBusyGame);
  play.step({Play::join(1)}).run(setup).until(30);
  EXPECT_THAT(play.said(), testing::IsEmpty());
  Simulation& simulation = play.simulation;
  std::vector<Simulation::Mark> marks(depth + 1);
  const auto mark_of = [&](Tick tick) -> Simulation::Mark& { return marks[tick % marks.size()]; };
  std::size_t allocations = 0;
  const auto counting = [&](auto call) {
    const std::size_t before = heap_allocations;
    call();
    if (simulation.tick() > 600) allocations += heap_allocations - before;
  };
  for (Tick now = simulation.tick(); now < 900; ++now) {
    if (now > 60) counting([&] { simulation.rewind(mark_of(now - static_cast<Tick>(depth))); });
    while (simulation.tick() <= now) {
      counting([&] { simulation.mark(mark_of(simulation.tick())); });
      simulation.step();
    }
    counting([&] { simulation.mark(mark_of(simulation.tick())); });
    counting([&] { simulation.rewind(mark_of(now)); });
    counting([&] { simulation.rewind(mark_of(now + 1)); });
  }
  EXPECT_GT(heap_allocations, 0U);
  return allocations;
}

TEST(Marks, AllocateNothingInASteadyState) {
  EXPECT_EQ(allocations_in_rollbacks(1), 0U);
  EXPECT_EQ(allocations_in_rollbacks(12), 0U);
}

TEST(Marks, AllocateNothingForLargeVars) {
  EXPECT_EQ(allocations_in_rollbacks(3, R"(
    local grid = {}
    for i = 1, 200 do grid[i] = i end
    match.vars.log, world.player(1).vars.grid, world.find("gun").vars.grid = grid, grid, grid)"),
            0U);
}

}  // namespace
}  // namespace tickbox
