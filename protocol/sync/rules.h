#pragma once

// The part of a game that an `own` client gets: its settings, prefabs, machines and scripts. It has
// none of the game's entities, maps, seed or private vars.

#include <string>
#include <string_view>

#include "sim/model/game.h"
#include "sim/state/archive.h"

namespace tickbox {

std::string pack_rules(const Game& game);
/// Adds them to a game that has the facts of a welcome. Throws BadSave or InputError.
void unpack_rules(std::string_view text, Game& game);

/// The fields of a body that never change, but for its colliders.
void walk_dynamics(Archive& archive, BodyDef& body);

}  // namespace tickbox
