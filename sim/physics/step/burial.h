#pragma once

#include <optional>

#include "sim/physics/step/physics_state.h"

namespace tickbox {

/// If a dynamic polygon of several pieces has been put deep into scenery, returns the contact that
/// takes the whole polygon out. Each piece would otherwise seek a way of its own, and they would
/// hold one another in. `found` is the contact of these two pieces.
std::optional<Manifold> unbury(const PhysicsState& state, const Proxy& a, const Proxy& b,
                               const SweptPair& swept_pair, const Manifold& found);

}  // namespace tickbox
