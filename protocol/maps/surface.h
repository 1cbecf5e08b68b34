#pragma once

// The custom properties that tickbox gives a meaning, which a layer hands down to all that is in
// it. Every function here throws InputError with no location.

#include <optional>
#include <string_view>

#include "sim/model/game.h"

namespace tickbox {

/// Lays those among a class's `defaults`, and then among a node's `own`, over `inherited`.
Value inherit_settings(Value inherited, const Value& defaults, const Value& own);

/// Nothing unless the property is true or false.
std::optional<bool> flag_setting(const Value& settings, std::string_view name);

/// False if the custom property `solid` takes a layer, tile or object out of the scenery.
inline bool makes_scenery(const Value& settings) {
  return flag_setting(settings, "solid").value_or(true);
}

/// A collider with the material and filter that the settings give, and no shape yet.
ColliderDef surface_of(const Value& settings, const Game& game);

/// Applies those that change an instance of a prefab. The rest are for scenery alone.
void apply_instance_settings(const Value& settings, const Game& game, EntityDef& entity);

}  // namespace tickbox
