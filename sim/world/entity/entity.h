#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/control/controller.h"
#include "sim/model/entity_def.h"
#include "sim/model/value.h"
#include "sim/navigation/route.h"
#include "sim/physics/physics.h"
#include "sim/state/hash_cache.h"
#include "sim/world/entity/inputs.h"
#include "sim/world/entity/machine_state.h"

namespace tickbox {

/// What never changes in an entity. Entities that are alike share one.
struct EntityIdentity {
  std::string name;
  std::string prefab;
  std::vector<std::string> tags;
  std::optional<StateIndex> scope;

  friend bool operator==(const EntityIdentity&, const EntityIdentity&) = default;
};

struct Control {
  std::optional<ControllerDef> controller;
  ControllerState state;
  Inputs inputs;                 // written by rules, and used only while the entity has no owner
  std::unique_ptr<Route> route;  // while it has a goal
};

/// What rules can read of a body.
struct BodyProperties {
  Vec2 position;
  float angle = 0;
  Vec2 velocity;
  float angular_velocity = 0;
  float scale = 1;
  float mass = 0;
  Filter filter;  // of all its colliders together
  bool blocked = false;
  bool grounded = false;
  bool crushed = false;
  bool mirrored = false;
};

BodyProperties properties_of(const Physics& physics, BodyHandle body);

/// Where a body was before the physics of the current tick moved it.
struct StepStart {
  EntityId entity = 0;
  Vec2 position;
  float angle = 0;
};

/// The last properties of a despawned entity's body, which rules can read for one more tick.
struct Tombstone {
  BodyProperties body;
  Tick despawned = 0;
  bool awaited = false;           // it may still get a `collision_end`
  Colliders colliders = nullptr;  // for rules to read

  // These tell a server who saw it go. None is hashed, and only the last is saved.
  std::shared_ptr<const CompoundShape> shape = nullptr;
  std::optional<StepStart> start = std::nullopt;  // only in a game with sight blockers
  std::vector<EntityId> dropped = {};             // the children that it left behind
};

/// The physics holds its pose, velocity and colliders, under the handle `body`.
struct Entity {
  EntityId id = 0;
  PlayerId owner = 0;
  BodyHandle body;  // none once it has despawned
  std::shared_ptr<const EntityIdentity> identity;
  Value vars;  // an object, or null
  std::unique_ptr<MachineState> machine;
  std::unique_ptr<Control> control;
  std::unique_ptr<Tombstone> tombstone;
  Tick expires = kNever;  // on `World::clock`
  std::uint32_t teleports = 0;
  EntityId parent = 0;  // to which it is attached
  bool despawns_with_parent = false;
  Visibility visible_to = Visibility::kAll;

  // The fields below are not saved or hashed. A restore sets both stamps to the restored tick.
  // After a rewind, they follow `World::stamp`.
  bool scenery = false;  // static and visible to all, with no name, prefab, vars or machine
  Tick changed = -1;     // the last tick in which anything but a physics step changed it
  Tick description_changed =
      0;  // the last in which its colliders, scale or controller's fields changed
  HashCache hash_cache;

  bool alive() const { return static_cast<bool>(body); }
  const std::string& name() const { return identity->name; }
  const std::string& prefab() const { return identity->prefab; }
  bool has_tag(std::string_view tag) const {
    return std::find(identity->tags.begin(), identity->tags.end(), tag) != identity->tags.end();
  }
  /// Null if it has none.
  const ControllerDef* controller() const {
    return control && control->controller ? &*control->controller : nullptr;
  }
};

}  // namespace tickbox
