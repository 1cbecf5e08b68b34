#include "sim/rules/api/api.h"

namespace tickbox::lua {

void set_map_functions(lua_State* /*state*/) {}

}  // namespace tickbox::lua
