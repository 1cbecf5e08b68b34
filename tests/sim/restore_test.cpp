#include "tests/sim/random_game.h"
#include "tools/determinism/stand_ins.h"

namespace tickbox {
namespace {

std::string event_lines(const Simulation& simulation) {
  std::string lines;
  for (const Event& event : simulation.events())
    write_event(lines, simulation.tick(), event, Privacy::kAll);
  return lines;
}

std::string first_difference(const Simulation& a, const Simulation& b) {
  const std::vector<StateDifference> found = differences(a, b);
  if (found.empty()) return "no field differs";
  const StateDifference& first = found.front();
  return first.subject + ' ' + std::to_string(first.id) + ' ' + first.field + ": " +
         to_json(first.a) + " and " + to_json(first.b);
}

void expect_same_colliders(const Simulation& a, const Simulation& b) {
  for (const Entity* entity : a.world().all_entities()) {
    const CompoundShape& first = *a.world().physics().compound(entity->body);
    const CompoundShape& second = *b.world().physics().compound(b.world().entity(entity->id)->body);
    const std::vector<ColliderDef> none;
    ASSERT_TRUE((first.colliders ? *first.colliders : none) ==
                (second.colliders ? *second.colliders : none))
        << "entity " << entity->id;
    ASSERT_EQ(first.mirrored, second.mirrored) << "entity " << entity->id;
    ASSERT_EQ(first.scale, second.scale) << "entity " << entity->id;
  }
}

// A restore hashes everything afresh, so this also holds the running hash to the full walk.
TEST(Restore, AtRandomTicksOfRandomGamesEqualsTheUnbrokenRun) {
  for (std::uint64_t seed = 1; seed <= seeds_to_try(); ++seed) {
    const std::shared_ptr<const Game> game = random_game(seed);
    Simulation unbroken(game, seed);
    Simulation restored = Simulation::restore(game, unbroken.save());
    StandIns players(seed);
    Random random(seed);
    while (unbroken.tick() < 400) {
      const std::vector<Command> commands = players.next_commands(unbroken.world());
      unbroken.step(commands);
      restored.step(commands);
      SCOPED_TRACE("seed " + std::to_string(seed) + ", tick " + std::to_string(unbroken.tick()));
      ASSERT_EQ(event_lines(restored), event_lines(unbroken));
      ASSERT_THAT(event_lines(unbroken), testing::Not(testing::HasSubstr("script_error")));
      if (random.up_to(15) == 0) {
        restored = Simulation::restore(game, restored.save());
        expect_same_colliders(restored, unbroken);
      }
      ASSERT_TRUE(restored.save() == unbroken.save()) << first_difference(restored, unbroken);
      ASSERT_EQ(restored.hash(), unbroken.hash()) << first_difference(restored, unbroken);
    }
  }
}

// A save that is compared only with another save would hide a fault in saving.
TEST(Restore, GivesEachBodyItsOwnColliders) {
  std::string entities;
  for (const char* x : {"4", "-4", "4"}) {
    for (const char* y : {"1", "-1"}) {
      entities += std::string(entities.empty() ? "" : ",") + R"({"colliders": [{"polygon": )" +
                  "[[0, 0], [" + x + ", " + y + "], [" + x + ", 0]]}]}";
    }
  }
  const Play play(R"("entities": [)" + entities + "]");
  expect_same_colliders(Simulation::restore(play.game, play.simulation.save()), play.simulation);
}

Simulation played_for(const std::shared_ptr<const Game>& game, Tick ticks) {
  Simulation simulation(game, 1);
  StandIns players(1);
  while (simulation.tick() < ticks) simulation.step(players.next_commands(simulation.world()));
  return simulation;
}

TEST(Restore, RefusesAStateThatIsCutShortOrOfAnotherGame) {
  const std::shared_ptr<const Game> game = random_game(1);
  const std::string saved = played_for(game, 60).save();
  for (std::size_t size = 0; size < saved.size(); size += 397) {
    EXPECT_THROW(Simulation::restore(game, saved.substr(0, size)), BadSave) << size;
  }
  EXPECT_THROW(Simulation::restore(game, saved + 'x'), BadSave);
  EXPECT_THROW(Simulation::restore(game_with(""), saved), BadSave);
}

TEST(Restore, RefusesADamagedStateOrRunsOnFromIt) {
  const std::shared_ptr<const Game> game = random_game(1);
  const std::string saved = played_for(game, 60).save();
  Random random(1);
  std::uint64_t refused = 0;
  for (std::uint64_t trial = 0; trial < 25 * seeds_to_try(); ++trial) {
    std::string damaged = saved;
    const std::size_t place = random.up_to(saved.size() - 1);
    damaged[place] = static_cast<char>(damaged[place] ^ 1 << random.up_to(7));
    try {
      Simulation simulation = Simulation::restore(game, damaged);
      for (int i = 0; i < 3; ++i) simulation.step();
      EXPECT_TRUE(simulation.ending() || simulation.tick() > 3);
    } catch (const BadSave&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0U);
}

TEST(Hash, CoversWhatNoSnapshotShows) {
  const char* const game = R"("inputs": {"go": "button"}, "entities": [
    {"name": "e", "body": "dynamic", "machine": {"rules": [{"on": "signal", "name": "a", "do": "return"}]}}])";
  const std::uint64_t plain = Play(game).run("").simulation.hash();
  for (const char* change :
       {"world.random()", "world.find('e'):send('a')", "match:send('a')", "match.joinable = false",
        "match.vars._secret = 1", "world.find('e').input.go = true", "world.spawn():despawn()"}) {
    EXPECT_NE(Play(game).run(change).simulation.hash(), plain) << change;
  }
}

TEST(Differences, NameTheSubjectAndTheField) {
  const char* const game = R"("entities": [{"name": "e", "vars": {"bag": [1, 2]}}])";
  Play a(game);
  Play b(game);
  EXPECT_EQ(first_difference(a.simulation, b.simulation), "no field differs");
  a.step();
  b.run("world.find('e').vars.bag[2] = 5");
  EXPECT_EQ(first_difference(a.simulation, b.simulation), "entity 1 vars.bag[1]: 2 and 5");
}

TEST(Scenery, IsListedOnlyWhileItHasVars) {
  Play play(R"("entities": [{"colliders": [{"box": [1, 1]}]}])");
  const World& world = play.simulation.world();
  play.run("world.get(1).vars.hit = true");
  EXPECT_THAT(world.actors(), testing::SizeIs(1));
  play.run("world.get(1).vars.hit = nil").until(5);
  EXPECT_THAT(world.actors(), testing::IsEmpty());
  EXPECT_EQ(world.entity(1)->changed, 2);
  EXPECT_EQ(world.scenery_changed(), 2);
}

}  // namespace
}  // namespace tickbox
