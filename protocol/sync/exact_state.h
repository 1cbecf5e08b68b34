#pragma once

// What an `own` client needs, beyond a snapshot's JSON, to run rules on what it sees: the types of
// vars, timers, and what a body is made of. None of it is private.
//
// Each `pack_` gives text for a member `exact`, and its `unpack_` completes an object from that
// text. Those throw BadSave or InputError.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/world/world_patch.h"

namespace tickbox {

std::string pack_entity(const World& world, const Entity& entity);
void unpack_entity(std::string_view exact, const Game& game, EntityPatch& entity);

std::string pack_match(const World& world);
void unpack_match(std::string_view exact, const Game& game, Match& match);

std::string pack_players(std::span<const Player* const> players);
/// `players` are those of the same snapshot's roster.
void unpack_players(std::string_view exact, std::span<Player> players);

/// It leaves out all that a step changes, so the text changes only with the joints.
std::string pack_joints(std::span<const Joint> joints);
std::vector<Joint> unpack_joints(std::string_view exact);

}  // namespace tickbox
