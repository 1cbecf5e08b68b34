#pragma once

#include <cassert>

#include "sim/physics/physics.h"
#include "sim/physics/step/stepper.h"

namespace tickbox {

struct Physics::Impl {
  explicit Impl(const PhysicsSettings& settings) : state(settings) {}

  PhysicsState state;
  Stepper stepper{state};
  std::vector<CollisionEvent> merged_events;  // of the last step, if edits have added to them

  Slot slot(BodyHandle body) const {
    assert(state.bodies.sims[body.slot].entity != 0 &&
           state.bodies.configs[body.slot].generation == body.generation);
    return body.slot;
  }
  const BodyMotion& motion(BodyHandle body) const { return state.bodies.motion[slot(body)]; }
  const BodySim& sim(BodyHandle body) const { return state.bodies.sims[slot(body)]; }
  BodyConfig& config(BodyHandle body) { return state.bodies.configs[slot(body)]; }
  BodyHandle handle(Slot slot) const { return {slot, state.bodies.configs[slot].generation}; }
};

}  // namespace tickbox
