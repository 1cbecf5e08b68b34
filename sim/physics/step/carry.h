#pragma once

#include "sim/physics/step/physics_state.h"

namespace tickbox {

/// Gives each attached body the sweep that ends in its place on its parent. A step calls it again
/// whenever it knows more, and last with `solved`, when the dynamic bodies' sweeps are final.
void carry_attached(PhysicsState& state, bool solved);

/// Wakes what rests on an attached body that is about to move.
void wake_around_attached(PhysicsState& state);

}  // namespace tickbox
