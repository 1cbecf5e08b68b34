#include "protocol/scenario/rewind_check.h"
#include "sim/model/shared_content.h"
#include "tests/sim/play.h"

namespace tickbox {
namespace {

std::string game_with_grids(const std::string& rule) {
  const std::string row = to_json(Value::List(100, std::int64_t{0}));
  std::string rows = row;
  for (int i = 1; i < 70; ++i) rows += ',' + row;
  const std::string vars = R"("vars": {"n": 0, "flat": )" + row + R"(, "rows": [)" + rows + "]}";
  return R"("players": {)" + vars + R"(}, "prefabs": {"board": {)" + vars + R"(}},
    "entities": [{"prefab": "board", "name": "first"}],
    "match": {)" +
         vars + R"(, "machine": {"rules": [{"do": )" + to_json(rule) + "}]}}";
}

const SharedContent* content_of(const Value& vars, std::string_view key) {
  const SharedContent* content = vars.find(key)->shared();
  EXPECT_TRUE(content != nullptr && content->is_summed());
  return content;
}

TEST(LargeVars, AreNeverCopiedWhileOnlyRead) {
  Play play(game_with_grids(R"(
    for _, holder in ipairs{match, world.player(1), world.find("first"), world.spawn("board")} do
      holder.vars.n = tick + holder.vars.flat[5] + holder.vars.rows[3][4] + #holder.vars.rows
    end)"));
  Simulation::Mark mark;
  play.step({Play::join(1)}).simulation.mark(mark);
  play.until(3).simulation.rewind(mark);
  play.until(3).simulation.save();
  EXPECT_THAT(play.said(), testing::IsEmpty());

  const World& world = play.simulation.world();
  const Game& game = *play.game;
  ASSERT_EQ(world.actors().size(), 4U);
  for (const char* key : {"flat", "rows"}) {
    EXPECT_EQ(content_of(world.match().vars, key), content_of(game.match_vars, key));
    EXPECT_EQ(content_of(world.player(1)->vars, key), content_of(game.players.vars, key));
    for (const Entity* board : world.actors()) {
      EXPECT_EQ(content_of(board->vars, key), content_of(game.prefabs.at("board").vars, key));
    }
  }
}

TEST(LargeVars, ManyKeysStaySummedThroughEveryWalk) {
  Play play;
  play.run("for i = 1, 200 do match.vars['key' .. i] = i end");
  const Value& vars = play.simulation.world().match().vars;
  const SharedContent* content = vars.shared();
  ASSERT_NE(content, nullptr);
  Simulation::Mark mark;
  play.simulation.mark(mark);
  play.simulation.save();
  play.run("match.vars.key7 = 0").simulation.rewind(mark);
  EXPECT_EQ(vars.shared(), content);
  EXPECT_TRUE(content->is_summed());
}

TEST(LargeVars, AWriteReachesNoCopy) {
  Play play(game_with_grids("local unused"));
  play.run("match.vars.copy = match.vars.rows world.spawn('board', {name = 'second'})");
  play.run("match.vars.copy[2][3] = 1 world.find('first').vars.rows[2][3] = 2");
  EXPECT_EQ(play.value_of("{match.vars.rows[2][3], match.vars.copy[2][3],"
                          " world.find('first').vars.rows[2][3],"
                          " world.find('second').vars.rows[2][3],"
                          " world.spawn('board').vars.rows[2][3]}"),
            "[0,1,2,0,0]");
}

TEST(LargeVars, SurviveRewindsAndRestoresWhateverIsWritten) {
  Play play(game_with_grids(R"(
    local v = ({match, world.find("first")})[tick % 2 + 1].vars
    local random = world.random
    v.rows[random(#v.rows)][random(90)] = tick
    local step = tick // 2 % 8
    if step == 0 then table.insert(v.flat, random(#v.flat), ("x"):rep(600))
    elseif step == 1 then table.remove(v.rows, random(#v.rows))[1] = "gone"
    elseif step == 2 then v.copy = v.rows[1] v.copy[#v.copy + 1] = {tick}
    elseif step == 3 then v.flat[#v.flat] = nil v.copy = 0
    elseif step == 4 then for i = 1, 70 do v["key" .. random(99)] = i end
    elseif step == 5 then v["key" .. random(99)] = nil match:send("grid", v.flat)
    elseif step == 6 then local old = v.flat v.flat = v.rows[2] old[1] = tick v.rows[3] = old
    else world.spawn("board", {lifetime = 0.05}).vars.flat[1] = tick end)"));
  RewindCheck check(Simulation(play.game, 0));
  while (play.simulation.tick() < 34) {
    ASSERT_EQ(check.step(play.simulation, {}), std::nullopt);
    for (const Event& event : play.simulation.events()) {
      ASSERT_FALSE(std::holds_alternative<ScriptErrorEvent>(event));
    }
    const Simulation restored = Simulation::restore(play.game, play.simulation.save());
    ASSERT_EQ(restored.hash(), play.simulation.hash());
    ASSERT_EQ(restored.world().memory_bytes(), play.simulation.world().memory_bytes());
  }
}

}  // namespace
}  // namespace tickbox
