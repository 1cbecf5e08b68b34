#pragma once

// The solver takes each separation to change along a straight line. These bend that line to a
// contact whose real separation is curved.

#include "sim/physics/solver/contact_batch.h"
#include "sim/physics/step/physics_state.h"

namespace tickbox {

/// A face that turns would sink into what it carries, by the square of its turn in every step. If
/// the constraint is on such a face, this aims it as it will be halfway through the step, and
/// returns true.
bool aim_at_mid_turn(const PhysicsState& state, const Proxy& a, const Proxy& b,
                     Constraint& constraint);

/// The same for a load on one point that rolls or rocks. Its normal and arms would otherwise lag
/// half a step behind the bodies, which pumps energy into a heap that rocks. `arm` leads from a's
/// centre to the point.
void aim_at_mid_roll(const PhysicsState& state, const Proxy& a, const Proxy& b, Vec2 arm,
                     Constraint& constraint);

/// For a pair that is near but whose sweeps miss, widens the separations until their straight lines
/// miss too. The contact then acts only if the solver sends a body another way.
void leave_room_to_pass(const SweptPair& swept_pair, const Tuning& tuning, Manifold& start);

}  // namespace tickbox
