#include "sim/rules/lua/convert.h"

#include <cmath>

#include "sim/rules/lua/keys.h"
#include "sim/rules/lua/records.h"
#include "sim/state/value_walk.h"

namespace tickbox::lua {
namespace {

void check_nesting(int depth) {
  if (depth >= kMaxNesting) throw ApiError("a table holds itself, or is nested more than 60 deep");
}

void check_nesting(const Value& value, int depth) {
  if (const auto* items = value.as<Value::List>()) {
    check_nesting(depth);
    for (const Value& item : *items) check_nesting(item, depth + 1);
  } else if (const auto* members = value.as<Value::Object>()) {
    check_nesting(depth);
    for (const Member& member : *members) check_nesting(member.value, depth + 1);
  }
}

bool counts_from_one(const std::vector<Key>& keys) {
  std::int64_t place = 0;
  return std::all_of(keys.begin(), keys.end(), [&](const Key& key) {
    const auto* integer = std::get_if<std::int64_t>(&key.value);
    return integer != nullptr && *integer == ++place;
  });
}

Value table_to_value(const Call& call, int index, int depth) {
  check_nesting(depth);
  luaL_checkstack(call.state(), 4, nullptr);
  const std::vector<Key> keys = ordered_keys_in(call, index);
  const auto copy = [&](const Key& key) {
    push_raw_field(call, index, key);
    Value value = to_value(call, -1, depth + 1);
    lua_pop(call.state(), 1);
    return value;
  };
  if (!keys.empty() && counts_from_one(keys)) {
    Value::List items;
    items.reserve(keys.size());
    for (const Key& key : keys) items.push_back(copy(key));
    return items;
  }
  Value::Object members;
  members.reserve(keys.size());
  for (const Key& key : keys) {
    const auto* name = std::get_if<std::string_view>(&key.value);
    if (name == nullptr) throw ApiError(std::string(kMixedKeys));
    call.charge(cost::of_bytes(name->size()));
    members.push_back({std::string(*name), copy(key)});
  }
  return members;
}

Value handle_to_value(const Call& call, int index, int depth) {
  const Handle handle = call.known_handle(index);
  switch (handle.kind()) {
    case Kind::kVector: return handle.vector();
    case Kind::kEntity: return EntityRef{handle.id()};
    case Kind::kPlayer: return PlayerRef{handle.id()};
    case Kind::kMatch: throw ApiError("the match cannot be stored or sent");
    case Kind::kJoint: throw ApiError("a joint cannot be stored or sent: use its id");
    case Kind::kCollider:
      throw ApiError("a collider cannot be stored or sent: use its name or index");
    default: break;
  }
  Value copy =
      handle.is_vars() ? call.host().views.read(call, handle) : record_to_value(call, handle);
  call.charge(cost::of_bytes(logical_size(copy)));
  check_nesting(copy, depth);
  return copy.is_null() ? Value::Object{} : std::move(copy);
}

struct Copier {
  const Call& call;

  void operator()(std::monostate /*null*/) const { call.push_nil(); }
  void operator()(EntityRef entity) const { call.push(Kind::kEntity, entity.id); }
  void operator()(PlayerRef player) const { call.push(Kind::kPlayer, player.id); }
  void operator()(const Value::List& items) const {
    luaL_checkstack(call.state(), 3, nullptr);
    lua_createtable(call.state(), static_cast<int>(items.size()), 0);
    lua_Integer place = 0;
    for (const Value& item : items) {
      push_value(call, item);
      lua_rawseti(call.state(), -2, ++place);
    }
  }
  void operator()(const Value::Object& members) const {
    luaL_checkstack(call.state(), 3, nullptr);
    lua_createtable(call.state(), 0, static_cast<int>(members.size()));
    for (const Member& member : members) {
      call.push(member.key);
      push_value(call, member.value);
      lua_rawset(call.state(), -3);
    }
  }
  void operator()(const auto& scalar) const { call.push(scalar); }
};

}  // namespace

Value to_value(const Call& call, int index, int depth) {
  lua_State* state = call.state();
  call.charge(cost::kValue);
  switch (lua_type(state, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return {};
    case LUA_TBOOLEAN: return call.boolean(index);
    case LUA_TNUMBER:
      if (lua_isinteger(state, index) != 0) return call.integer(index);
      if (const double number = lua_tonumber(state, index); std::isfinite(number)) return number;
      throw ApiError("NaN and infinity cannot be stored or sent");
    case LUA_TSTRING:
      call.charge(cost::of_bytes(call.text(index).size()));
      return std::string(call.text(index));
    case LUA_TLIGHTUSERDATA: return handle_to_value(call, index, depth);
    case LUA_TTABLE: return table_to_value(call, lua_absindex(state, index), depth);
    default: throw ApiError("a function cannot be stored or sent");
  }
}

int push_value(const Call& call, const Value& value) {
  call.charge(cost::kValue);
  value.visit(Copier{call});
  return 1;
}

}  // namespace tickbox::lua
