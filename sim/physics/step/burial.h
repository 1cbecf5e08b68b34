#pragma once

#include <optional>

#include "sim/physics/solver/restitution.h"
#include "sim/physics/solver/solver.h"
#include "sim/physics/step/touch_check.h"

namespace tickbox {

/// Two colliders of which one is buried in the other, and the way that they part.
struct Burial {
  ColliderKey colliders;
  Vec2 normal;
};

/// Returns null if the sorted list has none.
inline const Burial* find_burial(std::span<const Burial> burials, const ColliderKey& colliders) {
  const auto found = std::ranges::lower_bound(burials, colliders, {}, &Burial::colliders);
  return found != burials.end() && found->colliders == colliders ? &*found : nullptr;
}

/// If a dynamic polygon of several pieces has been put deep into scenery, returns the contact that
/// takes the whole polygon out. Each piece would otherwise seek a way of its own, and they would
/// hold one another in. `found` is the contact of these two pieces.
std::optional<Manifold> unbury(const PhysicsState& state, const Proxy& a, const Proxy& b,
                               const SweptPair& swept_pair, const Manifold& found);

/// The solver takes back the speed that parts an overlap, but not all of it where several contacts
/// share the work. Motionless scenery gives no energy, so this limits a body that met nothing else
/// to the energy of its free flight. `sunk` holds solver indices. Call this after the solver.
void take_back_parting_speed(const PhysicsState& state, Solver& solver,
                             const RestitutionSolver& restitution,
                             std::span<const std::uint32_t> sunk);

}  // namespace tickbox
