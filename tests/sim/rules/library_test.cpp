// The parts of the standard library that are ours must agree with Lua's own.

#include <lua.hpp>

#include "tests/sim/play.h"

namespace tickbox {
namespace {

/// What the statements return in a Lua with its own string library.
std::string stock_result_of(const std::string& statements) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
  luaL_requiref(state.get(), "_G", luaopen_base, 1);
  luaL_requiref(state.get(), "string", luaopen_string, 1);
  luaL_loadstring(state.get(), statements.c_str());
  lua_pcall(state.get(), 0, 1, 0);
  return to_json(std::string(lua_tostring(state.get(), -1), lua_rawlen(state.get(), -1)));
}

const char* const kPatternTrial = R"x(
  local function draw(n) seed = (seed * 1103515245 + 12345) % 2147483648 return seed // 65536 % n + 1 end
  local function mix(parts, most)
    local text = '' for _ = 2, draw(most) do text = text .. parts[draw(#parts)] end return text
  end
  local function show(ok, ...)
    if not ok then return 'error' end
    local text = '' for i = 1, select('#', ...) do text = text .. tostring((select(i, ...))) .. ',' end
    return text
  end
  local function all(text, pattern, from)
    local found = '' for a, b in text:gmatch(pattern, from) do found = found .. show(true, a, b) end
    return found
  end
  local letters = {'a', 'a', 'b', 'B', '1', ' ', '(', ')', ']', '-', '.', '\0'}
  local items = {'a', 'b', '.', '.', '*', '+', '-', '?', '^', '$', '(', ')', '(.)', '(a*)', '()', '%a', '%d', '%S',
                 '%u', '%p', '%W', '%.', '%', '[ab]', '[^a]', '[a-c1]', '[]]', '[%d-]', '[', '%b()', '%f[%w]', '%1'}
  local report = ''
  for _ = 1, 60 do
    local text, pattern, from = mix(letters, 10), mix(items, 6), draw(14) - 5
    report = report .. ('%q %q: %s %s %s %s %s %s\n'):format(text, pattern,
      show(pcall(string.find, text, pattern, from)), show(pcall(string.find, text, pattern, from, true)),
      show(pcall(string.match, text, pattern)), show(pcall(all, text, pattern, from)),
      show(pcall(string.gsub, text, pattern, mix({'x', '%0', '%1', '%2', '%%'}, 3), draw(9) - 1)),
      show(pcall(string.gsub, text, pattern, {a = 'A', b = false})))
  end
  return report)x";

TEST(Library, PatternsAgreeWithLuasOwn) {
  Play play;
  for (int seed = 1; seed <= 60; ++seed) {
    const std::string trial = "local seed = " + std::to_string(seed) + kPatternTrial;
    const std::string wanted = stock_result_of(trial);
    ASSERT_GT(wanted.size(), 1000U) << wanted;
    ASSERT_EQ(play.result_of(trial), wanted) << "seed " << seed;
  }
}

TEST(Library, TheLengthOfATableDependsOnlyOnItsKeys) {
  const char* const made_and_grown = R"(
    local differing = 0
    for keys = 0, 1023 do
      local made, grown = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {}
      for i = 10, 1, -1 do
        made[i] = keys >> (i - 1) & 1 == 1 or nil
        grown['key' .. i] = true
        grown[i] = made[i]
        grown['key' .. i] = nil
      end
      assert(made[#made + 1] == nil and (#made == 0 or made[#made]))
      if #made ~= rawlen(grown) then differing = differing + 1 end
    end
    return differing)";
  expect_results({
      {"return {#{}, #{1, 2, 3}, #{1, nil, 3}, #{nil, nil, nil, 4}, #{[9] = 1}}", "[0,3,3,4,0]"},
      {made_and_grown, "0"},
      {"local t = {} for i = 1, 63 do t[(1 << i) - 1] = i end return #t", "9223372036854775807"},
  });
}

TEST(Library, Tables) {
  expect_results({
      {"local t = {1, 3} table.insert(t, 2, 2) table.insert(t, 4) return t", "[1,2,3,4]"},
      {"local t = {1, 2, 3} return {table.remove(t, 1), table.remove(t), t, table.remove({})}",
       "[1,3,[2]]"},
      {"return table.move({1, 2, 3}, 1, 3, 2)", "[1,1,2,3]"},
      {"return table.move({1, 2, 3}, 2, 3, 1, {})", "[2,3]"},
      {"return table.concat({1, 'b', 2.5, 'd'}, ', ', 1, 3)", R"("1, b, 2.5")"},
      {"return {table.pack(nil, nil).n, table.unpack({1, 2, 3}, 2)}", "[2,2,3]"},
      {"local t = {'b', 'B', 'a'} table.sort(t) return t", R"(["B","a","b"])"},
      {"table.insert({}, 5, 1)", "error: argument 2 of insert must be a place in the list"},
      {"table.concat({{}})", "error: item 1, which is a table"},
      {"table.sort({1, 'a'})", "error: attempt to compare"},
  });
}

}  // namespace
}  // namespace tickbox
