#pragma once

// An entity's fields mean the same in a game file, a map and `world.spawn`: all three come here.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/game.h"
#include "sim/model/reading/field.h"

namespace tickbox {

/// How far from the origin anything may be.
inline constexpr double kWorldRadiusMeters = 100'000;
inline constexpr double kMaxScale = 1e6;

/// What an entity's fields may refer to.
struct EntityContext {
  const Game& game;
  /// Calls `prepare_shape`, which lives in a higher layer.
  std::function<std::optional<std::string>(ColliderDef& collider)> prepare_shape = nullptr;
  /// Adds a machine that is written in place and gives its index. Without it, only names do.
  std::function<std::uint32_t(const Field& machine)> add_machine = nullptr;
};

/// Lays the fields over `entity`: they replace its own, and `vars` merge. A `prefab` among them
/// replaces `entity` first.
void read_entity(const Field& fields, const EntityContext& context, EntityDef& entity);

/// The prefab that a field names.
const EntityDef& read_prefab_name(const Field& name, const Game& game);

Colliders read_colliders(const Field& list, const EntityContext& context);

/// A layer's name, a list of names, or the bits as a number.
LayerBits read_layers(const Field& field, const Game& game);
/// What a collider in these layers meets unless it has a `mask`.
LayerBits default_mask(LayerBits layers, const Game& game);

/// A point within the world's edge.
Vec2 read_position(const Field& field, const Game& game);
/// A machine's name, or one that is written in place.
std::uint32_t read_machine_of(const Field& field, const EntityContext& context);
/// A state of the match's machine, by its name.
StateIndex read_scope(const Field& field, const Game& game);
Visibility read_visibility(const Field& field, const Game& game);
/// Fails if the game gives its clients everything, so that what the field hides would not be
/// hidden.
void require_can_hide(const Field& field, const Game& game);
/// A bot's or a team's name. Every client is sent it whenever anything about any player changes.
const std::string& read_label(const Field& field);
/// Merges an object's members over `vars`.
void read_vars(const Field& field, Value& vars);

/// The warning for a static body that is given a `velocity` or an `angular_velocity`.
std::string ignored_on_static(std::string_view key);

std::vector<std::string_view> entity_keys();
std::vector<std::string_view> collider_keys();

// The names of the values of BodyKind, ShapeKind, InputKind and Visibility, in order.
inline constexpr std::string_view kBodyNames[] = {"static", "kinematic", "dynamic", "character"};
inline constexpr std::string_view kShapeNames[] = {"box", "circle", "capsule", "polygon", "chain"};
inline constexpr std::string_view kInputNames[] = {"vector", "axis", "point", "button"};
inline constexpr std::string_view kVisibilityNames[] = {"all", "team", "owner"};

}  // namespace tickbox
