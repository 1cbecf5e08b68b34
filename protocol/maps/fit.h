#pragma once

#include "protocol/maps/object_shape.h"

namespace tickbox {

/// A prefab's colliders, drawn to size. The first takes `shape`, about the origin, and keeps its
/// settings. The others are stretched and moved with it. Throws InputError with no location.
Colliders fitted_colliders(const BodyDef& prefab, const ObjectShape& shape);

}  // namespace tickbox
