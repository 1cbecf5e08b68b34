#pragma once

// Creates, changes and destroys bodies between steps, and keeps the proxies, the hash and nearby
// sleeping bodies consistent.

#include "sim/physics/step/physics_state.h"

namespace tickbox {

Slot allocate_slot(Bodies& bodies);

/// Computes the BodySim, the acceleration and the centre of mass from the BodyConfig.
void update_derived(PhysicsState& state, Slot slot);

void add_proxies(PhysicsState& state, Slot slot);
void remove_proxies(PhysicsState& state, Slot slot);

Slot create_body(PhysicsState& state, EntityId entity, const BodyDef& def);
void destroy_body(PhysicsState& state, Slot slot);

/// A body's pose, shape or filter may change only between these two calls.
void extract_body(PhysicsState& state, Slot slot);
void insert_body(PhysicsState& state, Slot slot, Vec2 position, float angle);
/// Puts it back in the pose that it had, with a new shape.
void insert_reshaped_body(PhysicsState& state, Slot slot);
/// Wakes the dynamic bodies that sleep against a kinematic body or a character, which can be awake
/// while they are not.
void wake_resting_on(PhysicsState& state, Slot slot);

/// Releases the shape and throws LimitExceeded if there are no serials left for its pieces.
void check_serials(PhysicsState& state, const SharedShape* shape);

/// Wakes the body if this changes anything.
void set_body_velocity(PhysicsState& state, Slot slot, Vec2 velocity, float angular_velocity);

void add_force(PhysicsState& state, Slot slot, Vec2 force);
void clear_forces(PhysicsState& state);

}  // namespace tickbox
