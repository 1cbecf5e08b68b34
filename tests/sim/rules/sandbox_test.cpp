#include "protocol/io/input_error.h"
#include "tests/sim/play.h"

namespace tickbox {
namespace {

TEST(Sandbox, ReachesNothingOutside) {
  expect_results({
      {"return {io, os, debug, package, require, load, dofile, warn, collectgarbage, coroutine,"
       " string.dump, string.pack, math.randomseed, getmetatable(match)}",
       "{}"},
      {"return {tostring({}), tostring(type), ('%p'):format({})}",
       R"(["table: ?","function: ?","?"])"},
      {"setmetatable({}, {__gc = type})", "error: cannot have __gc"},
      {"setmetatable({}, {__mode = 'k'})", "error: cannot have __mode"},
  });
}

TEST(Sandbox, GivesTheSameOnEveryMachine) {
  expect_results({
      {"return {0 / 0 .. '', -(0 / 0) .. '', ('%5.1f'):format(0 / 0)}", R"(["nan","nan","  nan"])"},
      {"local two, ten = 2, 10 return {two ^ 10, ten ^ -2, 27 ^ (1 / 3), math.log(1000, 10)}",
       "[1024.0,0.01,3.0,3.0]"},
      {"local s = '' for k in pairs{b = 1, a = 1, [2] = 1, [-1.5] = 1, [true] = 1, B = 1} do"
       " s = s .. tostring(k) .. ' ' end return s",
       R"("-1.5 2 B a b true ")"},
      {"local t, s = {z = 1, y = 2, 7}, '' for k in next, t do s = s .. k t[k] = nil end return s",
       R"("1yz")"},
      {"local t = {'bb', 'c', 'aa', 'a', 'cc'} table.sort(t, function(a, b) return #a < #b end) "
       "return t",
       R"(["c","a","bb","aa","cc"])"},
      {"local t = {3, 1, 2} table.sort(t, function() return true end) return #t", "3"},
      {"for k in pairs{[{}] = 1} do end", "error: has no order"},
  });
}

TEST(Sandbox, FreezesAllThatScriptFilesMake) {
  const std::string script = R"(
    local hidden = {deep = {1, 2}}
    Point = {}
    Point.__index = Point
    Point.__add = function(a, b) return setmetatable({x = a.x + b.x}, Point) end
    function Point:twice() return self.x * 2 end
    origin = setmetatable({x = 1}, Point)
    lazy = setmetatable({}, {__index = function(t, k) t[k] = 1 end})
    function peek() return hidden end
    function counter() local n = 0 return function() n = n + 1 return n end end)";
  expect_results(
      {
          {"return {(origin + origin):twice(), getmetatable(origin + origin) == Point, "
           "getmetatable(origin) == Point}",
           "[4,true,true]"},
          {"return {peek(), #peek().deep, rawget(origin, 'x'), (next(origin)), "
           "table.concat(peek().deep)}",
           R"([{"deep":[1,2]},2,1,"x","12"])"},
          {"local count = counter() count() return count()", "2"},
          {"fresh = 1", "error: cannot write the global 'fresh'"},
          {"peek = nil", "error: cannot write the global 'peek'"},
          {"self = nil", "error: cannot write the global 'self'"},
          {"rawset(_G, 'fresh', 1)", "error: cannot write the global"},
          {"peek().deep[1] = 0", "error: made at load"},
          {"table.insert(peek().deep, 3)", "error: made at load"},
          {"getmetatable(origin).twice = nil", "error: made at load"},
          {"setmetatable(origin, nil)", "error: made at load"},
          {"return lazy.key", "error: made at load"},
          {"math.pi = 3", "error: made at load"},
          {"world.spawn = nil", "error: made at load"},
      },
      "", script);
}

std::string load_error(const std::string& members, const std::string& script) {
  try {
    game_with(members, script);
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

TEST(Sandbox, RefusesAtLoadWhatCouldKeepState) {
  using testing::HasSubstr;
  EXPECT_THAT(load_error("", "local n = 0\nfunction f()\n  return function() n = n + 1 end\nend"),
              HasSubstr("lib.lua:3: cannot write 'n'"));
  EXPECT_THAT(load_error("", "words = ('a b'):gmatch('%a')"), HasSubstr("iterator"));
  EXPECT_THAT(load_error("", "function time() end"), HasSubstr("cannot define 'time'"));
  EXPECT_THAT(load_error("", "\nluck = math.random()"),
              HasSubstr("lib.lua:2: there is no world yet"));
  EXPECT_THAT(load_error("", "while true do end"), HasSubstr("budget"));
  EXPECT_THAT(load_error("", "\n\nx = = 1"), HasSubstr("lib.lua:3: unexpected symbol"));
  EXPECT_THAT(load_error(R"("match": {"machine": {"enter": "_ENV = {}"}})", ""),
              HasSubstr("cannot write '_ENV'"));
  EXPECT_EQ(load_error("", "local n = 0 local function add() n = n + 1 end add() total = n"),
            "none");
}

TEST(Sandbox, NamesTheLineOfAnErrorInAScriptFileAndItsCaller) {
  Play play(R"x("match": {"machine": {"enter": "broken()"}})x",
            "function broken()\n  return nil + 1\nend");
  EXPECT_THAT(play.lines_of("script_error"),
              testing::ElementsAre(
                  testing::HasSubstr("lib.lua:2, called from game.json:1: match.machine.enter")));
}

TEST(Sandbox, SurvivesDeepRecursion) {
  expect_results({
      {"local function f() return 1 + f() end f()", "error: stack overflow"},
      {"local function f() return ('x'):gsub('x', f) end f()", "error: stack overflow"},
      {"return ('a'):rep(999):match(('a?'):rep(999))", "error: too complex"},
      {"return select(2, xpcall(error, function(e) return e.code end, {code = 7}))", "7"},
  });
}

class Runaway : public testing::TestWithParam<const char*> {};

TEST_P(Runaway, BlowsTheBudgetAlikeInARestoredMatch) {
  const char* const game =
      R"x("prefabs": {"echo": {"machine": {"enter": "world.spawn('echo'):send('x'); self:despawn()"}}})x";
  Play play(game);
  play.run("local t = {} for i = 1, 999 do t[i] = 'k' .. i end");
  Simulation restored = Simulation::restore(play.game, play.simulation.save());
  const Command runaway = DoCommand{GetParam()};
  play.simulation.step({&runaway, 1});
  restored.step({&runaway, 1});

  ASSERT_TRUE(play.simulation.ending());
  EXPECT_EQ(play.simulation.ending()->reason, Ending::Reason::kBudget);
  EXPECT_THAT(play.simulation.ending()->message, testing::HasSubstr("budget"));
  EXPECT_EQ(restored.hash(), play.simulation.hash());
}

INSTANTIATE_TEST_SUITE_P(
    Budget, Runaway,
    testing::Values("for i = 1, math.huge do local s = {'k' .. i % 999} if i % 99 == 0 then "
                    "match.vars.i = i end end",
                    "while true do pcall(function() while true do end end) end",
                    "xpcall(error, function() while true do end end) match.vars.escaped = true",
                    "local s = 'x' while true do s = s .. s end", "local s = ('x'):rep(1e12)",
                    "local s = (''):rep(math.maxinteger)", "local s = ('x'):rep(1e9 // 4):rep(4)",
                    "local a, b = ('x'):rep(1e6), ('x'):rep(1e6) while a == b do end",
                    "local s = ('a'):rep(40):find(('a*'):rep(20) .. 'b')",
                    "table.move({}, 1, math.maxinteger - 1, 2)",
                    "local function f(...) return f(1, ...) end f()",
                    "local t = {('x'):rep(9999)} for i = 1, 50 do t = {t, t} end match.vars.t = t",
                    "while true do world.emit('x') end", "world.spawn('echo')"));

TEST(Budget, IsNotSpentByLargeMessages) {
  Play play(
      R"("match": {"machine": {"rules": [{"on": "message", "name": "m", "if": "event.data"}]}})");
  play.step({Play::join(1)});
  const Command large = MessageCommand{1, "m", std::string(std::size_t{16} << 20, 'x')};
  play.simulation.step(std::vector<Command>(11, large));
  EXPECT_FALSE(play.simulation.ending());
}

// A rule with no loop runs uncounted, so none of these may pass for one.
TEST(Budget, StopsARuleHoweverItComesToLoop) {
  const std::pair<std::string, std::string> rules_and_scripts[] = {
      {"::again:: goto again", ""},
      {"repeat until false", ""},
      {"for _ = 1, 1e99 do end", ""},
      {"for _ in math.abs, 1 do end", ""},
      {"local function f() return f() end f()", ""},
      {"spin()", "spin = loop"},
      {"_G['sp' .. 'in']()", "spin = loop"},
      {"_ENV['sp' .. 'in']()", "spin = loop"},
      {"math['sp' .. 'in']()", "math.spin = loop"},
      {"self.state:spin()", "string.spin = loop"},
      {"return odd + 1", "odd = setmetatable({}, {__add = loop})"},
      {"return self.state % 1", "getmetatable('').__mod = loop"},
      {"return unknown", "setmetatable(_G, {__index = loop})"},
  };
  for (const auto& [rule, script] : rules_and_scripts) {
    const Play play(R"("match": {"machine": {"initial": "a", "states": {"a": {"enter": )" +
                        to_json(rule) + "}}}}",
                    "local function loop() while true do end end " + script);
    EXPECT_TRUE(play.simulation.ending()) << rule;
  }
}

TEST(Budget, IsRenewedInEveryTick) {
  Play play(R"("match": {"machine": {"rules": [{"do": "for i = 1, 4e6 do end"}]}})");
  EXPECT_FALSE(play.until(4).simulation.ending());
}

}  // namespace
}  // namespace tickbox
