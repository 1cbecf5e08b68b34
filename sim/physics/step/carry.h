#pragma once

#include "sim/physics/step/physics_state.h"

namespace tickbox {

/// Gives each attached body the sweep that ends in its place on its parent, as far as the parent's
/// sweep is known. A step calls it again whenever it knows more.
void carry_attached(PhysicsState& state);

/// Wakes what rests on an attached body that is about to move.
void wake_around_attached(PhysicsState& state);

}  // namespace tickbox
