#pragma once

// What rules can say about the world. docs/lua.md is its reference.

#include <span>

#include "sim/rules/lua/call.h"

namespace tickbox::lua {

/// A field of a handle. A setter finds the new value at kNewValue.
struct Property {
  const char* name;
  int (*get)(Call& call, Handle self);
  void (*set)(Call& call, Handle self) = nullptr;
};

inline constexpr int kFieldName = 2;
inline constexpr int kNewValue = 3;

/// What one kind of handle has.
struct Type {
  const char* name;
  std::span<const Property> properties;
  std::span<const Function> methods;
  /// For a record, whose fields the game decides; their name is at kFieldName.
  const Property* any_field = nullptr;
};

extern const Type kEntityType;
extern const Type kPlayerType;
extern const Type kMatchType;
extern const Type kJointType;
extern const Type kInputType;
extern const Type kControllerType;
extern const Type kVectorType;
extern const Type kColliderType;

/// The type of each Kind of handle, but for views of vars.
std::span<const Type* const> handle_types();

/// Adds `world`, `match`, `vec`, `layers` and `dt` to the table that is on top of the stack, and
/// gives handles their metatable.
void open_api(lua_State* state);

// The parts that `open_api` puts together.
int make_vector(Call& call);
void set_vector_operators(lua_State* state);
void set_world_functions(lua_State* state);
void set_query_functions(lua_State* state);
void set_path_functions(lua_State* state);
void set_map_functions(lua_State* state);
int add_bot(Call& call);
int add_joint(Call& call);
int entity_collider(Call& call);
int entity_colliders(Call& call);
void set_mirrored(Call& call, Handle self);

/// Call before a rule despawns a living entity. It clears the cells of any merged tiles in it.
void despawn_merged_tiles(Call& call, const Entity& entity);

/// Pushes the `event` of the running script's trigger.
int push_event(Call& call);

/// Sets every input of an entity's or a player's `record` from the table at kNewValue.
void replace_inputs(Call& call, Handle record);

/// Lays the fields at `index` over `def`. Returns the `owner` among them.
PlayerId read_spawn_fields(Call& call, int index, EntityDef& def);
/// The prefab named at `index`.
const EntityDef& prefab_named(Call& call, int index);
/// The name is at 2 and the data at 3. `receiver` is 0 for the match.
void send_signal(Call& call, EntityId receiver);
/// A player, or a player's id.
PlayerId to_player_id(const Call& call, const Value& player, std::string_view field);

}  // namespace tickbox::lua
