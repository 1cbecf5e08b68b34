#pragma once

// The fields of a controller that concern its goal.

#include "sim/rules/api/api.h"

namespace tickbox::lua {

int get_goal(Call& call, Handle self);
void write_goal(Call& call, Handle self);
int get_goal_status(Call& call, Handle self);
int get_goal_path(Call& call, Handle self);

}  // namespace tickbox::lua
