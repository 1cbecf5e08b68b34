#include "sim/physics/solver/impact.h"

namespace tickbox {
namespace {

using Lanes = float;
float lane_max(float a, float b) { return std::max(a, b); }
#include "sim/physics/solver/block_solver.inl"

constexpr int kMaxImpactPasses = 32;
constexpr float kImpactTolerance = 1e-4F;  // of the speed that the first pass changed
// A body that is being crushed has needs that no impulses meet.
constexpr float kMaxImpactScale = 1.25F;
constexpr float kNoNeed = -1e15F;

}  // namespace

void ImpactSolver::clear() {
  contacts_.clear();
  holds_.clear();
}

void ImpactSolver::add_contact(const Constraint& constraint, ConstrainedPair pair,
                               const std::array<Float4, 2>& velocities, std::array<bool, 2> closed,
                               float restitution) {
  const auto row = [&](const Jacobian& jacobian, bool active, float rebound, float belt = 0) {
    const float speed = jacobian.of(velocities[0], velocities[1]) + belt;
    return Row{jacobian, speed, active ? -(1 + rebound) * speed : kNoNeed};
  };
  contacts_.push_back({pair,
                       {row(constraint.along_normal(0), closed[0], restitution),
                        row(constraint.along_normal(1), closed[1], restitution),
                        row(constraint.along_tangent(), true, 0, constraint.tangent[3])},
                       constraint.tangent[2],
                       restitution});
}

float ImpactSolver::change_along(ConstrainedPair pair, const Jacobian& jacobian) const {
  return jacobian.of(changes_[pair.a], changes_[pair.b]);
}

float ImpactSolver::response(ConstrainedPair pair, const Jacobian& to, const Jacobian& of) const {
  return to.of(of.a * inverse_masses_[pair.a], of.b * inverse_masses_[pair.b]);
}

void ImpactSolver::apply(ConstrainedPair pair, const Jacobian& jacobian, float impulse) {
  changes_[pair.a] += jacobian.a * impulse * inverse_masses_[pair.a];
  changes_[pair.b] += jacobian.b * impulse * inverse_masses_[pair.b];
}

// This and `solve_contact` return the change of speed that they caused.
float ImpactSolver::solve_bounded(ConstrainedPair pair, const Jacobian& jacobian, float need,
                                  float low, float high, float& impulse) {
  const float own = response(pair, jacobian, jacobian);
  if (!(own > 0)) return 0;
  const float total = std::clamp(impulse + (need - change_along(pair, jacobian)) / own, low, high);
  const float added = total - std::exchange(impulse, total);
  apply(pair, jacobian, added);
  return std::abs(added) * own;
}

float ImpactSolver::solve_contact(ContactRows& contact) {
  const ConstrainedPair pair = contact.pair;
  auto& [one, two, slip] = contact.rows;
  const float response_1 = response(pair, one.jacobian, one.jacobian) * kDiagonalScale;
  const float response_2 = response(pair, two.jacobian, two.jacobian) * kDiagonalScale;
  const float coupling = response(pair, one.jacobian, two.jacobian);
  const auto [first, second] = solve_block(response_1, response_2, coupling,
                                           response_1 * one.impulse + coupling * two.impulse +
                                               one.need - change_along(pair, one.jacobian),
                                           response_2 * two.impulse + coupling * one.impulse +
                                               two.need - change_along(pair, two.jacobian));
  const float added_1 = first - std::exchange(one.impulse, first);
  const float added_2 = second - std::exchange(two.impulse, second);
  apply(pair, one.jacobian, added_1);
  apply(pair, two.jacobian, added_2);

  const float grip = contact.friction * (first + second);
  return std::abs(added_1) * response_1 + std::abs(added_2) * response_2 +
         solve_bounded(pair, slip.jacobian, slip.need, -grip, grip, slip.impulse);
}

// Impulses p, scaled by s, change the energy by s p·v + s² p·Ap / 2, where v are the speeds before
// and Ap the changes of speed. The solution has p·Ap = p·need.
float ImpactSolver::energy_scale() const {
  float made = 0;
  float needed = 0;
  float elastic = 0;
  for (const ContactRows& contact : contacts_) {
    for (const Row& row : contact.rows) {
      const float work = row.impulse * change_along(contact.pair, row.jacobian);
      made += work;
      // Friction may be at its bound, and then it does not get what it seeks.
      needed += &row == &contact.rows.back() ? work : row.impulse * row.need;
      elastic -= (1 + std::max(contact.restitution, 1.F)) * row.impulse * row.speed;
    }
  }
  for (const auto& [hold, impulse] : holds_) {
    const float work = impulse * change_along(hold.pair, hold.jacobian);
    made += work;
    if (impulse != hold.low && impulse != hold.high) continue;
    needed += work;
    elastic += work;
  }
  const float scale = std::min(needed, elastic) / made;
  return scale > 0 && std::isfinite(scale) ? std::min(scale, kMaxImpactScale) : 0;
}

int ImpactSolver::solve(std::span<const Float4> inverse_masses, std::span<Float4> changes) {
  inverse_masses_ = inverse_masses;
  changes_ = changes;
  const bool exact_at_once = size() == 1 && contacts_.front().friction == 0;
  int passes = 0;
  for (float enough = 0; passes < kMaxImpactPasses;) {
    float changed = 0;
    for (ContactRows& contact : contacts_) changed += solve_contact(contact);
    for (auto& [hold, impulse] : holds_) {
      changed += solve_bounded(hold.pair, hold.jacobian, 0, hold.low, hold.high, impulse);
    }
    if (passes++ == 0) enough = changed * kImpactTolerance;
    if (exact_at_once || changed <= enough) break;
  }
  scale_ = energy_scale();
  return passes;
}

}  // namespace tickbox
