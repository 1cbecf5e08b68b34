#include "sim/rules/lua/call.h"

#include <cmath>

#include "sim/model/reading/field.h"
#include "sim/model/reading/read_entity.h"
#include "sim/rules/lua/convert.h"

namespace tickbox::lua {
namespace {

std::string_view describe_kind(Kind kind) {
  switch (kind) {
    case Kind::kEntity: return "an entity";
    case Kind::kPlayer: return "a player";
    case Kind::kMatch: return "the match";
    case Kind::kJoint: return "a joint";
    case Kind::kCollider: return "a collider";
    case Kind::kEntityInput:
    case Kind::kPlayerInput: return "an input";
    case Kind::kController: return "a controller";
    case Kind::kVector: return "a vector";
    default: return "a table";
  }
}

}  // namespace

std::string Call::describe(int index) const {
  if (const auto found = handle(index)) return std::string(describe_kind(found->kind()));
  if (!has_arg(index)) return "nil";
  if (lua_type(state_, index) == LUA_TNUMBER) return luaL_tolstring(state_, index, nullptr);
  return std::string("a ") + luaL_typename(state_, index);
}

void Call::expected(int index, std::string_view wanted) const {
  const std::string message = " must be " + std::string(wanted) + ", not " + describe(index);
  if (!field_.empty()) throw ApiError(std::string(field_) + message);

  lua_Debug frame{};
  lua_getstack(state_, 0, &frame);
  lua_getinfo(state_, "n", &frame);
  const std::string name = frame.name != nullptr ? frame.name : "the function";
  const bool is_method = std::string_view(frame.namewhat) == "method";
  const int number = is_method ? index - 1 : index;
  throw ApiError((number == 0 ? "self" : "argument " + std::to_string(number)) + " of " + name +
                 message);
}

bool Call::boolean(int index) const {
  if (lua_type(state_, index) != LUA_TBOOLEAN) expected(index, "true or false");
  return lua_toboolean(state_, index) != 0;
}

std::int64_t Call::integer(int index) const {
  int is_integer = 0;
  const std::int64_t found = lua_tointegerx(state_, index, &is_integer);
  if (is_integer == 0) expected(index, "an integer");
  return found;
}

double Call::number(int index) const {
  int is_number = 0;
  const double found = lua_tonumberx(state_, index, &is_number);
  if (is_number == 0 || !std::isfinite(found)) expected(index, "a finite number");
  return found;
}

float Call::real(int index) const {
  const double found = number(index);
  if (std::abs(found) > kMaxMagnitude) expected(index, "within ±1e12");
  return static_cast<float>(found);
}

std::string_view Call::text(int index) const {
  std::size_t size = 0;
  const char* found = lua_tolstring(state_, index, &size);
  if (found == nullptr) expected(index, "a string");
  return {found, size};
}

Vec2 Call::vector(int index) const {
  const std::optional<Handle> found = handle(index);
  if (found && found->kind() == Kind::kVector) return found->vector();
  if (!vars(index) && lua_type(state_, index) != LUA_TTABLE) expected(index, "a vector");
  const Value list = to_value(*this, index);
  if (list.as<Value::List>() == nullptr) expected(index, "a vector");
  return Field(list, field_.empty() ? "vector" : field_).vector();
}

Vec2 Call::bounded_vector(int index) const {
  const Vec2 found = vector(index);
  if (std::max(std::abs(found.x), std::abs(found.y)) > kMaxMagnitude) {
    expected(index, "a vector within ±1e12");
  }
  return found;
}

LayerBits Call::layers(int index) const {
  // `~layers.wall` sets the bits above the 32 as well.
  if (lua_type(state_, index) == LUA_TNUMBER) return static_cast<LayerBits>(integer(index));
  const Value names = to_value(*this, index);
  return read_layers(Field(names, field_.empty() ? "mask" : field_), host_.game);
}

std::uint32_t Call::id(int index, Kind kind) const {
  const std::optional<Handle> found = handle(index);
  if (!found || found->kind() != kind) expected(index, describe_kind(kind));
  return found->id();
}

const Entity& Call::entity(EntityId id) const {
  const Entity* found = world().entity(id);
  if (found == nullptr) {
    throw ApiError("entity " + std::to_string(id) + " is gone: only its id and alive can be read");
  }
  return *found;
}

const Player& Call::player(PlayerId id) const {
  const Player* found = world().player(id);
  if (found == nullptr) {
    throw ApiError("player " + std::to_string(id) +
                   " has left: only its id and connected can be read");
  }
  return *found;
}

int Call::push(Kind kind, std::span<const std::uint32_t> ids) const {
  charge(ids.size());
  lua_createtable(state_, static_cast<int>(ids.size()), 0);
  lua_Integer place = 0;
  for (const std::uint32_t id : ids) {
    push(Handle(kind, id));
    lua_rawseti(state_, -2, ++place);
  }
  return 1;
}

void push_current_exception(lua_State* state) {
  try {
    throw;
  } catch (const LimitExceeded& limit) {
    host_of(state).budget->exhaust(limit.what());
    lua_pushnil(state);
  } catch (const std::bad_alloc&) {
    host_of(state).run_out_of_memory();
    lua_pushnil(state);
  } catch (const std::exception& error) {
    lua_pushstring(state, error.what());
  }
}

void set_functions(lua_State* state, std::span<const Function> functions) {
  for (const Function& function : functions) {
    lua_pushcfunction(state, function.call);
    lua_setfield(state, -2, function.name);
  }
}

}  // namespace tickbox::lua
