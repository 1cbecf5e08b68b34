// What scripts tell their author: prints, warnings and call stacks.

#include "sim/rules/interpreter.h"
#include "sim/rules/lua/call.h"
#include "tests/sim/play.h"

namespace tickbox {
namespace {

using testing::ElementsAre;

Play::Lines placed_log(std::span<const LogLine> log) {
  Play::Lines lines;
  for (const LogLine& line : log) lines.push_back(line.where + ": " + line.message);
  return lines;
}

Play::Lines printed_by(const std::string& lua) {
  Play play(R"("entities": [{"name": "rock"}])");
  play.run(lua);
  EXPECT_THAT(play.said(), testing::IsEmpty()) << lua;
  Play::Lines lines;
  for (const LogLine& line : play.simulation.log()) lines.push_back(line.message);
  return lines;
}

std::string match_that_does(const std::string& lua, const std::string& key = "do") {
  return R"("match": {"machine": {"rules": [{)" + to_json(key) + ": " + to_json(lua) + "}]}}";
}

TEST(Print, ShowsWhatTostringGives) {
  EXPECT_THAT(printed_by("print('a', 1, 2.0, nil, true) print()"),
              ElementsAre("a\t1\t2.0\tnil\ttrue", ""));
  EXPECT_THAT(printed_by("print(world.find('rock'), match, vec(1, 2), {})"),
              ElementsAre("entity 1\tmatch\tvec(1.0, 2.0)\ttable: ?"));
  EXPECT_THAT(printed_by("print(setmetatable({}, {__tostring = function() return 'me' end}))"),
              ElementsAre("me"));
}

TEST(Print, NamesItsPlaceAndLastsOneTick) {
  Play play(match_that_does("if tick == 1 then\nprint('rule') greet() end"),
            "print('loading')\nfunction greet()\n  print('hello')\nend");
  EXPECT_THAT(placed_log(play.simulation.log()), ElementsAre("lib.lua:1: loading"));
  Simulation::Mark start;
  play.simulation.mark(start);
  EXPECT_THAT(
      placed_log(play.step().simulation.log()),
      ElementsAre("game.json:1: match.machine.rules[0].do, line 2: rule", "lib.lua:3: hello"));
  play.simulation.rewind(start);
  EXPECT_TRUE(play.simulation.log().empty());
  EXPECT_EQ(play.step().simulation.log().size(), 2U);
  EXPECT_TRUE(play.step().simulation.log().empty());
  play.save_and_restore();
  EXPECT_TRUE(play.simulation.log().empty());
}

TEST(Print, IsInOrderWithTheEvents) {
  Play play;
  play.run("print(1) world.emit('e') print(2)");
  std::string lines;
  write_events_and_log(lines, 1, play.simulation.events(), play.simulation.log());
  EXPECT_EQ(lines, R"({"type":"print","tick":1,"message":"1","where":"do"}
{"type":"custom","tick":1,"name":"e","data":null}
{"type":"print","tick":1,"message":"2","where":"do"}
)");
}

TEST(Print, KeepsOnlySoMuchOfATick) {
  const Play::Lines many = printed_by("for i = 1, 5000 do print(i) end");
  ASSERT_EQ(many.size(), 1001U);
  EXPECT_EQ(many.back(), "(print has reached its limit of 1,000 lines in this tick)");
  const Play::Lines large = printed_by("local s = ('x'):rep(600000) print(s) print(s) print(s)");
  ASSERT_EQ(large.size(), 3U);
  EXPECT_EQ(large[0].size() + large[1].size(), std::size_t{1} << 20);
  EXPECT_EQ(large[2], "(print has reached its limit of 1 MiB in this tick)");
}

TEST(Print, NeverChangesAHash) {
  const std::string script = R"(
    BROKEN = setmetatable({}, {__tostring = function() error("no") end})
    ENDLESS = setmetatable({}, {__tostring = function() while true do end end})
    NESTED = setmetatable({}, {__tostring = function(t) print(t, t) return "" end})
    TEXT = ("x"):rep(1000000))";
  const std::string work = " match.vars.n = world.random()";
  for (const std::string prints : {"for i = 1, 500 do print(TEXT) end", "print(BROKEN)",
                                   "for i = 1, 20 do print(ENDLESS) end", "print(NESTED)"}) {
    Play loud(match_that_does(prints + work), script);
    Play silent(match_that_does(work), script);
    EXPECT_EQ(loud.until(2).simulation.hash(), silent.until(2).simulation.hash()) << prints;
    EXPECT_THAT(loud.said(), testing::IsEmpty()) << prints;
    EXPECT_FALSE(loud.simulation.log().empty()) << prints;
  }
}

int warn_of_a_slip(lua::Call& call) { return call.warn("a slip"), 0; }

TEST(Warning, ComesOnceForEachLineAndStopsNothing) {
  const Game game;
  lua::Interpreter interpreter(game);
  lua::lua_pushcclosure(interpreter.state(), lua::protect<warn_of_a_slip>, 0);
  lua::lua_setglobal(interpreter.state(), "slip");
  const Script file{"for i = 1, 3 do slip() end\nslip() print('on')", "lib.lua", "", 1};
  std::vector<ScriptError> errors;
  interpreter.run_file(file, errors);
  EXPECT_TRUE(errors.empty());
  EXPECT_THAT(placed_log(interpreter.log().lines()),
              ElementsAre("lib.lua:1: a slip", "lib.lua:2: a slip", "lib.lua:2: on"));
}

constexpr const char* kFailingScript = R"(local function inner()
  error("no")
end
function outer()
  inner()
end
function endless(n) if n == 0 then while true do end end endless(n - 1) end)";

ScriptErrorEvent error_of_rule(const std::string& lua, const std::string& key = "do") {
  Play play(match_that_does(lua, key), kFailingScript);
  return std::get<ScriptErrorEvent>(play.step().simulation.events().back());
}

TEST(CallStack, HasEachFrameOfLua) {
  const ScriptErrorEvent error = error_of_rule("local x\nouter()");
  EXPECT_EQ(error.message, "no");
  EXPECT_EQ(error.where, "lib.lua:2, called from game.json:1: match.machine.rules[0].do");
  EXPECT_THAT(error.stack, ElementsAre("lib.lua:2: in inner", "lib.lua:5: in outer",
                                       "game.json:1: match.machine.rules[0].do, line 2"));
  EXPECT_THAT(error_of_rule("outer()", "if").stack,
              ElementsAre("lib.lua:2: in inner", "lib.lua:5: in the function of line 4",
                          "(tail call)", "game.json:1: match.machine.rules[0].if"));
}

TEST(CallStack, IsCutShortAndShowsWhereTheBudgetWent) {
  const ScriptErrorEvent error = error_of_rule("endless(100)");
  EXPECT_THAT(error.message, testing::HasSubstr("budget"));
  ASSERT_EQ(error.stack.size(), 18U);
  EXPECT_THAT(
      Play::Lines(error.stack.end() - 3, error.stack.end()),
      ElementsAre("lib.lua:7: in endless", "...", "game.json:1: match.machine.rules[0].do"));
}

TEST(CallStack, IsNotPublic) {
  std::string line;
  write_event(line, 1, error_of_rule("outer()"), Privacy::kPublic);
  EXPECT_THAT(line, testing::Not(testing::HasSubstr("lib.lua:5")));
  write_event(line, 1, error_of_rule("outer()"), Privacy::kAll);
  EXPECT_THAT(line, testing::HasSubstr("lib.lua:5"));
}

}  // namespace
}  // namespace tickbox
