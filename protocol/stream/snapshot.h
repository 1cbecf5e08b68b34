#pragma once

// Encoders for a snapshot and its parts. Each `write_…_members` adds to an object that the caller
// opens and closes. It can also write to an empty string, to be added later with `raw`.

#include <functional>
#include <optional>
#include <string>

#include "protocol/json/writer.h"
#include "sim/simulation.h"

namespace tickbox {

/// The entity to which it is attached, or 0.
inline EntityId parent_id(const Entity& entity) { return entity.parent; }

/// Which vars are written. With none, the caller writes them.
using VarsShown = std::optional<Privacy>;

/// `name`, `prefab`, `owner` and `visible_to`.
void write_identity_members(JsonWriter& json, const Entity& entity);
/// `position` and `angle`; `velocity` and `angular_velocity` unless it is static.
void write_motion_members(JsonWriter& json, const World& world, const Entity& entity);
/// `blocked`, `grounded`, `drifting`, `state`, `vars`, `scale` and `teleports`.
void write_status_members(JsonWriter& json, const World& world, const Entity& entity,
                          VarsShown vars);
/// What a keyframe adds: `body`, `tags`, `colliders` and `controller`.
void write_description_members(JsonWriter& json, const World& world, const Entity& entity);
/// `id`, identity, motion, status and `parent`.
void write_entity_members(JsonWriter& json, const World& world, const Entity& entity,
                          Privacy privacy);

/// As in a game file, before the entity's `scale`. `layer` and `mask` are numbers, as they are now.
void write_colliders(JsonWriter& json, const World& world, const Entity& entity);
void write_controller(JsonWriter& json, const ControllerDef& controller);

/// `state`, `score` and `vars`.
void write_match_members(JsonWriter& json, const World& world, VarsShown vars);
void write_match(JsonWriter& json, const World& world, Privacy privacy);
/// `id`, `name`, `team` and `bot`.
void write_player_identity_members(JsonWriter& json, const Player& player);
/// `score`, `vars` and `connected`.
void write_player_status_members(JsonWriter& json, const Player& player, VarsShown vars);
void write_players(JsonWriter& json, const World& world, Privacy privacy);

/// Appends a full snapshot's line, with no scenery or descriptions. `after_entity` may flush `out`
/// as it grows, but must leave the last byte, from which JsonWriter places commas.
void write_snapshot(std::string& out, const Simulation& simulation, Privacy privacy,
                    const std::function<void()>& after_entity = nullptr);

}  // namespace tickbox
