#pragma once

#include <vector>

#include "sim/world/world.h"

namespace tickbox {

/// The non-static bodies that are still alive, where they were `age` ≥ 1 ticks ago, or else as long
/// ago as is remembered. The history must not be empty. See `QueryScope::moving`.
std::vector<PosedBody> bodies_in_past(const World& world, Tick age);

}  // namespace tickbox
