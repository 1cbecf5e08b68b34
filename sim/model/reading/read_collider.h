#pragma once

#include <optional>

#include "sim/model/reading/read_entity.h"

namespace tickbox {

/// Reads the value of one of `collider_keys` over a collider. A shape replaces the one that it has.
/// Null takes away `one_way`, and gives `mask` its default.
void set_collider_field(ColliderDef& collider, std::string_view key, const Field& value,
                        const EntityContext& context);

/// A collider with the shape that is among an object's members, if there is one.
std::optional<ColliderDef> read_shape(const Field& fields, const EntityContext& context);

}  // namespace tickbox
