// Lua's `#`, put in place of its own: see cmake/lua.cmake.
//
// A table with holes has several borders. Which of them Lua's own finds depends on when the table
// last grew, and that depends on how its other keys hash, which differs between runs.

#include <lua.hpp>

// From Lua 5.4's ltable.h and lobject.h, which are not installed.
struct Table;
struct TValue {
  lua_Integer content;
  unsigned char tag;  // its low four bits are the type
};
const TValue* luaH_getint(Table* table, lua_Integer key);  // NOLINT(readability-identifier-naming)

namespace {

static_assert(LUA_VERSION_NUM == 504);

bool holds(Table* table, lua_Unsigned index) {
  return index <= LUA_MAXINTEGER &&
         (luaH_getint(table, static_cast<lua_Integer>(index))->tag & 0x0f) != LUA_TNIL;
}

/// `held` is 0, or an index that the table holds.
lua_Unsigned border_from(Table* table, lua_Unsigned held) {
  lua_Unsigned stride = 1;
  for (; holds(table, held + stride); stride *= 2) held += stride;
  for (stride /= 2; stride > 0; stride /= 2) held += holds(table, held + stride) ? stride : 0;
  return held;
}

}  // namespace

/// It steps over a few short holes, so that `{1, nil, 3}` has the length that people know.
extern "C" lua_Unsigned tickbox_lua_length(Table* table) {
  constexpr int kMostHoles = 8;
  constexpr lua_Unsigned kLongestHole = 3;
  lua_Unsigned border = border_from(table, 0);
  for (int holes = 0; holes < kMostHoles; ++holes) {
    lua_Unsigned hole = 1;
    while (hole <= kLongestHole && !holds(table, border + hole + 1)) ++hole;
    if (hole > kLongestHole) break;
    border = border_from(table, border + hole + 1);
  }
  return border;
}
