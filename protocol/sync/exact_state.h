#pragma once

// What an `own` client needs, beyond a snapshot's JSON, to run rules on what it sees: the types of
// vars, timers, and what a body is made of. None of it is private.
//
// Each `pack_` updates a member `exact`, and its `unpack_` completes an object from that. Those
// throw BadSave or InputError.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/sync/exact_parts.h"
#include "sim/world/world_patch.h"

namespace tickbox {

void pack_entity(const World& world, const Entity& entity, SentExact& exact);
void unpack_entity(const ReceivedExact& exact, const Game& game, EntityPatch& entity);

void pack_match(const World& world, SentExact& exact);
void unpack_match(const ReceivedExact& exact, const Game& game, Match& match);

void pack_players(const World& world, SentExact& exact);
/// `players` are those of the same snapshot's roster.
void unpack_players(const ReceivedExact& exact, std::span<Player> players);

/// It leaves out all that a step changes, so the text changes only with the joints.
std::string pack_joints(std::span<const Joint> joints);
std::vector<Joint> unpack_joints(std::string_view exact);

}  // namespace tickbox
