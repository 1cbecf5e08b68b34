#pragma once

#include <lua.hpp>
#include <optional>

namespace tickbox::lua {

struct UpvalueWrite {
  int upvalue = 0;  // counts from 1
  int line = 0;
};

/// Where the Lua function on top of the stack, or one that it makes, assigns to one of its
/// upvalues. No metatable can trap that, so it is looked for in the bytecode.
std::optional<UpvalueWrite> find_upvalue_write(lua_State* state);

}  // namespace tickbox::lua
