#include "protocol/scenario/rewind_check.h"
#include "sim/world/past.h"
#include "tests/sim/random_game.h"
#include "tools/determinism/stand_ins.h"

namespace tickbox {
namespace {

std::string divergence(const Simulation& wanted, const Simulation& seen, bool with_events = true) {
  return first_divergence(wanted, seen, with_events).value_or("");
}

/// What the indices and the broad phase answer, which no saved state holds.
std::vector<std::uint64_t> answers_of(const World& world) {
  std::vector<std::uint64_t> answers{world.index().size(), world.index().machine_count(),
                                     world.memory_bytes()};
  const auto add = [&](const auto& ids) {
    answers.push_back(ids.size());
    answers.insert(answers.end(), ids.begin(), ids.end());
  };
  const EntityIndex& index = world.index();
  for (const EntitySet* set : {&index.actors(), &index.controlled(), &index.button_listeners(),
                               &index.tagged("thing"), &index.tagged("shot"), &index.in_scope(1)}) {
    answers.push_back(set->size());
    for (const Entity* entity : set->entries()) answers.push_back(entity->id);
  }
  for (const Entity* entity : world.all_entities()) {
    const Vec2 position = world.position(*entity);
    add(world.physics().touching(entity->body));
    add(world.physics().joints_of(entity->body));
    add(world.physics().overlap(position, 0.5F, kAllLayers));
    std::optional<std::vector<PosedBody>> past;
    if (entity->id % 3 > 0 && !world.history().empty())
      past = bodies_in_past(world, entity->id % 3);
    const auto hit = world.physics().raycast({0, 7}, position, {kAllLayers, {}, past});
    answers.push_back(hit ? hit->entity : 0);
    answers.push_back(world.find(entity->name()) == entity ? 1 : 0);
  }
  return answers;
}

TEST(Rewind, AtEveryTickOfRandomGamesEqualsTheUnbrokenRun) {
  for (std::uint64_t seed = 1; seed <= seeds_to_try(); ++seed) {
    const std::shared_ptr<const Game> game = random_game(seed);
    Simulation unbroken(game, seed);
    RewindCheck check(Simulation(game, seed));
    StandIns players(seed);
    while (unbroken.tick() < 300) {
      ASSERT_EQ(check.step(unbroken, players.next_commands(unbroken.world())), std::nullopt)
          << "seed " << seed << ", tick " << unbroken.tick();
    }
  }
}

/// Plays on, marks and rewinds at random. Each branch is held to a simulation that was restored
/// from bytes. Now and then it runs one of `scripts`.
void explore(const std::shared_ptr<const Game>& game, std::uint64_t seed,
             const std::vector<std::string>& scripts) {
  Simulation simulation(game, seed);
  Simulation reference(game, seed);
  std::array<Simulation::Mark, 8> marks;
  std::array<std::string, 8> saves;
  StandIns players(seed);
  Random random(seed);
  for (int turn = 0; turn < 60; ++turn) {
    SCOPED_TRACE("seed " + std::to_string(seed) + ", turn " + std::to_string(turn));
    for (std::uint64_t left = random.up_to(random.up_to(2) == 0 ? 70 : 4); left > 0; --left) {
      std::vector<Command> commands = players.next_commands(simulation.world());
      if (random.up_to(25) == 0) {
        commands.emplace_back(DoCommand{scripts[random.up_to(scripts.size() - 1)]});
      }
      if (simulation.ending()) break;
      simulation.step(commands);
      reference.step(commands);
      ASSERT_EQ(divergence(reference, simulation), "") << "tick " << simulation.tick();
    }
    const std::size_t which = random.up_to(marks.size() - 1);
    if (marks[which].empty() || (random.up_to(1) == 0 && !simulation.ending())) {
      simulation.mark(marks[which]);
      saves[which] = simulation.save();
      continue;
    }
    simulation.rewind(marks[which]);
    reference = Simulation::restore(game, saves[which]);
    ASSERT_EQ(divergence(reference, simulation), "");
    // A query refits the broad phase, so some steps must come without one.
    if (random.up_to(1) == 0) {
      ASSERT_EQ(answers_of(simulation.world()), answers_of(reference.world()));
    }
  }
}

TEST(Rewind, GoesAnywhereInATreeOfMarksOfRandomGames) {
  for (std::uint64_t seed = 1; seed <= seeds_to_try() && !HasFailure(); ++seed) {
    explore(random_game(seed), seed,
            {"meddle()", "scatter()", "meddle() meddle()", "match.vars.time = time"});
  }
}

TEST(Rewind, GoesAnywhereAmongSleepersAndChangingScenery) {
  std::string entities = R"({"position": [0, -1], "colliders": [{"box": [60, 2]}]})";
  for (int i = 0; i < 12; ++i) {
    const std::string x = std::to_string(i * 3 - 18);
    entities += R"(, {"position": [)" + x + R"(, 0.25], "colliders": [{"box": [2, 0.5]}]})";
    entities += R"(, {"prefab": "arch", "position": [)" + x + ", 0.5]}";
  }
  const auto game = game_with(R"("gravity": [0, -10], "rewind": 0.05, "prefabs": {
    "arch": {"body": "dynamic", "tags": ["thing"], "colliders": [
      {"polygon": [[-0.8, 0], [-0.4, 0], [0, 0.4], [0.4, 0], [0.8, 0], [0, 1]]}]},
    "cloud": {"body": "kinematic", "colliders": [{"circle": 2, "sensor": true}]}},
    "entities": [)" + entities +
                              "]");
  const auto on_one = [](const std::string& lua) {
    return "local e = world.get(math.random(2, 30)) if e and e.alive then " + lua + " end";
  };
  for (std::uint64_t seed = 1; seed <= seeds_to_try() / 2 && !HasFailure(); ++seed) {
    explore(game, seed,
            {on_one("e:despawn()"), on_one("e.position = e.position + vec(0.7, 0.1)"),
             on_one("e.vars.hit = not e.vars.hit or nil"), on_one("e.scale = 1.2"),
             on_one("e.velocity = vec(1, 3)"),
             on_one("world.spawn('arch', {position = e.position + vec(0, 1.5)})"),
             on_one("world.spawn('cloud', {position = e.position})"),
             on_one("e:despawn() match:finish({by = e})")});
  }
}

TEST(Rewind, RevivesAMatchThatRanOutOfBudgetInMidTick) {
  const std::string members = R"("prefabs": {
    "stuck": {"machine": {"enter": "while true do end"}},
    "fine": {"machine": {"enter": "self.vars.started = true"}}})";
  for (const char* fatal :
       {"world.spawn('fine') world.spawn('stuck') world.spawn('fine')", "string.rep('x', 1e10)"}) {
    Play play(members);
    Play reference(members);
    Simulation::Mark alive;
    Simulation::Mark ended;
    play.simulation.mark(alive);
    play.run(fatal).simulation.mark(ended);
    const std::string saved = play.simulation.save();
    ASSERT_TRUE(play.simulation.ending()) << fatal;

    play.simulation.rewind(alive);
    EXPECT_FALSE(play.simulation.ending());
    // The second ends the match outside any script, so the last one must not be blamed.
    std::string too_long;
    too_long.resize(10'100'000, ' ');
    for (const std::string& lua : {std::string("world.spawn('fine')"), too_long}) {
      const std::vector<Command> commands{DoCommand{lua}};
      play.simulation.step(commands);
      reference.simulation.step(commands);
      EXPECT_EQ(divergence(reference.simulation, play.simulation), "");
    }
    EXPECT_TRUE(play.simulation.ending());
    play.simulation.rewind(ended);
    EXPECT_EQ(play.simulation.save(), saved);
  }
}

TEST(Rewind, StampsWhatDiffersLaterThanAnyTickThatWasRead) {
  Play play(R"("entities": [{"colliders": [{"box": [1, 1]}]}, {"name": "e"}, {"name": "idle"}])");
  const World& world = play.simulation.world();
  Simulation::Mark mark;
  play.step({Play::join(1)}).simulation.mark(mark);
  play.run("world.get(1).scale = 2 match.score = 1 world.player(1).score = 1").until(10);
  ASSERT_THAT(play.said(), testing::IsEmpty());

  play.simulation.rewind(mark);
  EXPECT_GT(world.entity(1)->changed, 10);
  EXPECT_GT(world.entity(1)->description_changed, 10);
  EXPECT_GT(world.scenery_changed(), 10);
  EXPECT_GT(world.match().changed, 10);
  EXPECT_GT(world.player(1)->changed, 10);
  play.run("world.find('e').vars.new = true");
  EXPECT_GT(world.entity(2)->changed, 10);
  EXPECT_EQ(world.entity(3)->changed, 0);
}

TEST(Mark, BelongsToOneSimulationThatItMayOutlive) {
  Simulation::Mark mark;
  Simulation other(random_game(1), 1);
  EXPECT_THROW(other.rewind(mark), std::invalid_argument);
  {
    Simulation first(random_game(1), 1);
    first.mark(mark);
    first.step();
    Simulation moved = std::move(first);
    moved.rewind(mark);
    EXPECT_EQ(divergence(other, moved, false), "");
    EXPECT_THAT(moved.events(), testing::IsEmpty());
  }
  EXPECT_THROW(other.rewind(mark), std::invalid_argument);
  other.mark(mark);
  other.step();
  other.rewind(mark);
  EXPECT_EQ(other.tick(), 0);
}

TEST(RewindCheck, NamesTheFirstFieldThatDiffers) {
  const auto game = game_with(R"("match": {"vars": {"lives": 3}})");
  Simulation match(game, 1);
  RewindCheck check(Simulation(game, 1, parse_json(R"({"lives": 2})")));
  EXPECT_EQ(check.step(match, {}), "after a rewind, match, vars.lives: wanted 3, saw 2");
}

}  // namespace
}  // namespace tickbox
