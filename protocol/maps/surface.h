#pragma once

#include "sim/model/game.h"

namespace tickbox {

/// False if the custom property `solid` takes a layer, tile or object out of the scenery.
bool makes_scenery(const Value& properties);

/// A collider with no shape yet, as custom properties describe it. Throws InputError, with no
/// place.
ColliderDef surface_of(const Value& properties, const Game& game);

}  // namespace tickbox
