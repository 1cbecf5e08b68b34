#pragma once

#include "protocol/json/writer.h"
#include "sim/world/world.h"

namespace tickbox {

/// Adds a snapshot's `tiles` and `tiles_reset`, for a reader that has all up to the stamp `since`,
/// or nothing if that is negative. It adds nothing if no tile has changed since.
void write_tile_members(JsonWriter& json, const World& world, Tick since);

}  // namespace tickbox
