#include "sim/rules/lua/keys.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "sim/rules/lua/frozen.h"

namespace tickbox::lua {
namespace {

/// Integers too large for a float to tell apart are ordered by the second part.
std::optional<std::pair<double, std::int64_t>> numeric_order(const Key& key) {
  if (const auto* integer = std::get_if<std::int64_t>(&key.value)) {
    return std::pair(static_cast<double>(*integer), *integer);
  }
  const auto* number = std::get_if<double>(&key.value);
  if (number == nullptr) return std::nullopt;
  return std::pair(*number, *number > 0 ? LUA_MAXINTEGER : LUA_MININTEGER);
}

auto handle_order(Handle handle) {
  const Vec2 vector = handle.kind() == Kind::kVector ? handle.vector() : Vec2{};
  return std::tuple(handle.kind(), vector.x, vector.y, handle.id(), handle.part());
}

std::vector<Key> keys_in_value(const Value& container) {
  std::vector<Key> keys;
  if (const auto* items = container.as<Value::List>()) {
    for (std::int64_t i = 0; i < std::ssize(*items); ++i) {
      if (!(*items)[i].is_null()) keys.push_back({i + 1});
    }
  } else if (const auto* members = container.as<Value::Object>()) {
    for (const Member& member : *members) {
      if (!member.value.is_null()) keys.push_back({std::string_view(member.key)});
    }
  }
  return keys;
}

}  // namespace

bool operator<(const Key& a, const Key& b) {
  const auto number_a = numeric_order(a);
  const auto number_b = numeric_order(b);
  if (number_a && number_b && number_a != number_b) return number_a < number_b;
  const auto* handle_a = std::get_if<Handle>(&a.value);
  const auto* handle_b = std::get_if<Handle>(&b.value);
  if (handle_a != nullptr && handle_b != nullptr) {
    return handle_order(*handle_a) < handle_order(*handle_b);
  }
  return a.value < b.value;
}

Key to_key(const Call& call, int index) {
  lua_State* state = call.state();
  switch (lua_type(state, index)) {
    case LUA_TSTRING: return {call.text(index)};
    case LUA_TBOOLEAN: return {call.boolean(index)};
    case LUA_TLIGHTUSERDATA: return {call.known_handle(index)};
    case LUA_TNUMBER:
      if (lua_isinteger(state, index) != 0) return {call.integer(index)};
      return {lua_tonumber(state, index)};
    default: throw ApiError("a table with a table or a function as a key has no order");
  }
}

int push_key(const Call& call, const Key& key) {
  return std::visit([&](auto value) { return call.push(value); }, key.value);
}

void expect_table(const Call& call, int index) {
  if (lua_type(call.state(), index) != LUA_TTABLE && !call.vars(index)) {
    call.expected(index, "a table");
  }
}

std::vector<Key> keys_in(const Call& call, int index) {
  std::vector<Key> keys;
  if (const auto view = call.vars(index)) {
    keys = keys_in_value(call.host().views.read(call, *view));
  } else {
    lua_State* state = call.state();
    push_contents(state, index);
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
      keys.push_back(to_key(call, -2));
    }
    lua_pop(state, 1);
  }
  call.charge(std::ssize(keys) * cost::kValue * call.host().instruction_cost());
  return keys;
}

std::vector<Key> ordered_keys_in(const Call& call, int index) {
  std::vector<Key> keys = keys_in(call, index);
  call.charge(keys.size() * std::bit_width(keys.size()));
  if (!std::is_sorted(keys.begin(), keys.end())) std::sort(keys.begin(), keys.end());
  return keys;
}

int push_raw_field(const Call& call, int index, const Key& key) {
  lua_State* state = call.state();
  const int table = lua_absindex(state, index);
  if (call.vars(table)) {
    push_key(call, key);
    lua_gettable(state, table);
  } else {
    push_contents(state, table);
    push_key(call, key);
    lua_rawget(state, -2);
    lua_remove(state, -2);
  }
  return 1;
}

}  // namespace tickbox::lua
