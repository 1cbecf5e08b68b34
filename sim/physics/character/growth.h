#pragma once

#include "sim/physics/character/move_query.h"

namespace tickbox {

/// For a character whose shape has changed since it was last clear of everything. `grown_from` is
/// where its middle was, in its own frame. Returns whether being pushed from the offset `start` to
/// its present one keeps it in the room that it was in: one that stands up under a roof must not
/// come out below the floor, on top of the roof, or far along it.
bool stays_in_its_room(MoveQuery& query, Vec2 grown_from, Vec2 start);

}  // namespace tickbox
