#pragma once

// What the wire says of an entity beyond a plain snapshot. It adds members to an open object.

#include "protocol/json/writer.h"
#include "sim/world/world.h"

namespace tickbox {

/// All that a client needs in order to draw the entity, and to predict it if it has a controller.
void write_description(JsonWriter& json, const World& world, const Entity& entity);

}  // namespace tickbox
