#include "sim/rules/api/api.h"

#include <array>

#include "sim/model/reading/field.h"
#include "sim/rules/lua/convert.h"

namespace tickbox::lua {
namespace {

// In the order of Kind.
constexpr std::array kHandleTypes = {&kEntityType,     &kPlayerType, &kMatchType,
                                     &kJointType,      &kInputType,  &kInputType,
                                     &kControllerType, &kVectorType, &kColliderType};

const Type& type_of(Handle handle) {
  return *kHandleTypes[static_cast<std::size_t>(handle.kind())];
}

const MemberIndex::Entry& member_named(const Call& call, Handle self) {
  const void* name = call.is_text(kFieldName) ? lua_topointer(call.state(), kFieldName) : nullptr;
  return call.host().members.entry(self.kind(), name);
}

const Property& any_field_of(const Call& call, const Type& type) {
  if (!call.is_text(kFieldName)) {
    throw ApiError(call.describe(1) + " cannot be indexed with " + call.describe(kFieldName));
  }
  if (type.any_field != nullptr) return *type.any_field;
  std::vector<std::string_view> names;
  for (const Property& property : type.properties) names.emplace_back(property.name);
  for (const Function& method : type.methods) names.emplace_back(method.name);
  throw ApiError(unknown_name(std::string(type.name) + " field", call.text(kFieldName), names));
}

int index_handle(Call& call) {
  const Handle self = call.known_handle(1);
  if (self.is_vars()) return call.host().views.get(call, self, kFieldName);
  const MemberIndex::Entry& member = member_named(call, self);
  if (member.method != nullptr) return lua_pushcfunction(call.state(), member.method), 1;
  return (member.name != nullptr ? *member.property : any_field_of(call, type_of(self)))
      .get(call, self);
}

int newindex_handle(Call& call) {
  const Handle self = call.known_handle(1);
  if (self.is_vars()) return call.host().views.set(call, self, kFieldName, kNewValue), 0;
  const MemberIndex::Entry& member = member_named(call, self);
  const Property* property =
      member.name != nullptr ? member.property : &any_field_of(call, type_of(self));
  if (property == nullptr || property->set == nullptr) {
    throw ApiError(in_quotes(call.text(kFieldName)) + " of " + call.describe(1) +
                   " cannot be written");
  }
  call.name_field(call.text(kFieldName));
  property->set(call, self);
  return 0;
}

int handle_length(Call& call) {
  const std::optional<Handle> view = call.vars(1);
  if (!view) throw ApiError("cannot take # of " + call.describe(1));
  return call.push(call.host().views.length(call, *view));
}

int handle_tostring(Call& call) {
  const Handle self = call.known_handle(1);
  if (self.is_vars()) return call.push("table: ?");
  if (self.kind() == Kind::kMatch) return call.push("match");
  if (self.kind() == Kind::kCollider) {
    return call.push("collider " + std::to_string(self.part()) + " of entity " +
                     std::to_string(self.id()));
  }
  if (self.kind() != Kind::kVector)
    return call.push(type_of(self).name + (' ' + std::to_string(self.id())));
  lua_pushfstring(call.state(), "vec(%f, %f)", double{self.vector().x}, double{self.vector().y});
  return 1;
}

void index_members(lua_State* state, Kind kind) {
  const auto add = [&](const char* text, const Property* property, lua_CFunction method) {
    lua_pushstring(state, text);
    const void* name = lua_topointer(state, -1);
    luaL_ref(state, LUA_REGISTRYINDEX);  // so that it stays at that address
    host_of(state).members.entry(kind, name) = {name, kind, property, method};
  };
  const Type& type = type_of({kind, 0});
  for (const Property& property : type.properties) add(property.name, &property, nullptr);
  for (const Function& method : type.methods) add(method.name, nullptr, method.call);
}

constexpr Function kHandleMetamethods[] = {
    {"__index", protect<index_handle>},
    {"__newindex", protect<newindex_handle>},
    {"__len", protect<handle_length>},
    {"__tostring", protect<handle_tostring>},
};

void set_handle_metatable(lua_State* state) {
  for (std::size_t kind = 0; kind < kHandleTypes.size(); ++kind)
    index_members(state, static_cast<Kind>(kind));
  push_light_bits(state, 0);
  lua_newtable(state);
  set_functions(state, kHandleMetamethods);
  set_vector_operators(state);
  lua_setmetatable(state, -2);
  lua_pop(state, 1);
}

void set_collision_fields(const Call& call, const CollisionEvent& collision) {
  const bool self_is_a = call.host().self == collision.a;
  call.set_field("a", collision.a);
  call.set_field("b", collision.b);
  call.set_field("a_collider", collision.a_collider);
  call.set_field("b_collider", collision.b_collider);
  call.set_field("collider", self_is_a ? collision.a_collider : collision.b_collider);
  call.set_field("other_collider", self_is_a ? collision.b_collider : collision.a_collider);
  call.set_field("sensor", collision.sensor);
  if (!collision.begins || !collision.solid) return;
  call.set_field("point", collision.point);
  call.set_field("normal", collision.normal);
  call.set_field("toward", self_is_a ? collision.normal : -collision.normal);
  call.set_field("speed", double{collision.speed});
}

}  // namespace

std::span<const Type* const> handle_types() { return kHandleTypes; }

void open_api(lua_State* state) {
  const Call call(state);
  const Game& game = call.host().game;
  set_handle_metatable(state);
  call.set_field("match", Handle(Kind::kMatch, 0));
  call.set_field("dt", 1.0 / game.tick_rate);
  lua_pushcfunction(state, protect<make_vector>);
  lua_setfield(state, -2, "vec");

  lua_newtable(state);
  for (std::size_t i = 0; i < game.layers.size(); ++i) {
    call.set_field(game.layers[i].name.c_str(), std::int64_t{1} << i);
  }
  lua_setfield(state, -2, "layers");

  lua_newtable(state);
  set_world_functions(state);
  set_query_functions(state);
  set_path_functions(state);
  set_map_functions(state);
  lua_getfield(state, -2, "math");
  lua_getfield(state, -1, "random");
  lua_setfield(state, -3, "random");
  lua_pop(state, 1);
  lua_setfield(state, -2, "world");
}

int push_event(Call& call) {
  // In the order of Trigger, from the first that has an event.
  constexpr std::string_view kEventTypes[] = {
      "collision_begin", "collision_end", "press",     "release", "join",
      "leave",           "disconnect",    "reconnect", "message", "signal"};
  const TriggerContext& context = *call.host().context;
  lua_createtable(call.state(), 0, context.collision != nullptr ? 13 : 4);
  call.set_field(
      "type",
      kEventTypes[static_cast<int>(context.trigger) - static_cast<int>(Trigger::kCollisionBegin)]);
  call.set_field("tick", call.world().tick());
  if (!context.name.empty()) call.set_field("name", context.name);
  if (context.collision != nullptr) set_collision_fields(call, *context.collision);
  if (context.data != nullptr) {
    push_value(call, *context.data);
    lua_setfield(call.state(), -2, "data");
  }
  return 1;
}

}  // namespace tickbox::lua
