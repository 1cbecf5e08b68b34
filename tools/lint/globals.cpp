#include "tools/lint/globals.h"

namespace tickbox::lint {
namespace {

using namespace lua::vm;  // NOLINT(google-build-using-namespace): Lua's macros name its types bare.

std::string text_at(lua_State* state, int index) {
  std::size_t size = 0;
  const char* text = lua_tolstring(state, index, &size);
  return {text, size};
}

bool is_plain_table(lua_State* state) {
  if (lua_type(state, -1) != LUA_TTABLE) return false;
  if (lua_getmetatable(state, -1) == 0) return true;
  return lua_pop(state, 1), false;
}

Found describe_top(lua_State* state) {
  switch (lua_type(state, -1)) {
    case LUA_TNIL: return {Found::Kind::kNothing};
    case LUA_TSTRING: return {Found::Kind::kText, text_at(state, -1)};
    case LUA_TTABLE: return {is_plain_table(state) ? Found::Kind::kTable : Found::Kind::kOther};
    case LUA_TLIGHTUSERDATA: {
      const auto kind = static_cast<std::size_t>(lua::Handle(to_light_bits(state, -1)).kind());
      if (kind >= lua::handle_types().size()) return {Found::Kind::kOther};
      return {Found::Kind::kHandle, "", lua::handle_types()[kind]};
    }
    default: return {Found::Kind::kOther};
  }
}

}  // namespace

Globals::Globals(const Game& game) : interpreter_(game), built_in_(keys_at({})) {
  std::vector<ScriptError> none;  // the game has loaded
  for (const Script& file : game.scripts) interpreter_.run_file(file, none);
}

bool Globals::push(std::span<const std::string> path) const {
  lua_State* state = interpreter_.state();
  lua_pushglobaltable(state);
  for (const std::string& key : path) {
    if (lua_type(state, -1) != LUA_TTABLE) return false;
    const bool is_plain = is_plain_table(state);
    lua_pushlstring(state, key.data(), key.size());
    const int type = lua_rawget(state, -2);
    lua_remove(state, -2);
    if (type == LUA_TNIL && !is_plain) return false;
  }
  return true;
}

Found Globals::find(std::span<const std::string> path) const {
  Found found = push(path) ? describe_top(interpreter_.state()) : Found();
  lua_pop(interpreter_.state(), 1);
  return found;
}

Names Globals::keys_at(std::span<const std::string> path) const {
  lua_State* state = interpreter_.state();
  Names keys;
  if (push(path) && lua_type(state, -1) == LUA_TTABLE) {
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
      if (lua_type(state, -2) == LUA_TSTRING) keys.insert(text_at(state, -2));
    }
  }
  lua_pop(state, 1);
  return keys;
}

Names Globals::all_keys() const {
  lua_State* state = interpreter_.state();
  lua_newtable(state);
  const int queue = lua_gettop(state);
  lua_Integer queued = 0;
  std::set<const void*> seen;
  const auto pop_to_queue = [&] {
    const bool holds_more = lua_istable(state, -1) || lua_isfunction(state, -1);
    if (!holds_more || !seen.insert(lua_topointer(state, -1)).second) return lua_pop(state, 1);
    lua_rawseti(state, queue, ++queued);
  };
  lua_pushglobaltable(state);
  pop_to_queue();

  Names keys;
  for (lua_Integer next = 1; next <= queued; ++next, lua_pop(state, 1)) {
    if (lua_rawgeti(state, queue, next) == LUA_TFUNCTION) {
      for (int i = 1; lua_getupvalue(state, -1, i) != nullptr; ++i) pop_to_queue();
      continue;
    }
    if (lua_getmetatable(state, -1) != 0) pop_to_queue();
    for (lua_pushnil(state); lua_next(state, -2) != 0; pop_to_queue()) {
      if (lua_type(state, -2) == LUA_TSTRING) keys.insert(text_at(state, -2));
    }
  }
  lua_pop(state, 1);
  return keys;
}

Trace Globals::trace(std::string_view source) const {
  lua_State* state = interpreter_.state();
  const bool compiled = luaL_loadbufferx(state, source.data(), source.size(), "=", "t") == LUA_OK;
  Trace trace = compiled ? trace_chunk(state) : Trace();
  lua_pop(state, 1);
  // The sandbox collects garbage only after a script has run.
  lua_gc(state, LUA_GCSTEP, 0);
  return trace;
}

Names members_of(const lua::Type& type) {
  Names names;
  for (const lua::Property& property : type.properties) names.emplace(property.name);
  for (const lua::Function& method : type.methods) names.emplace(method.name);
  return names;
}

}  // namespace tickbox::lint
