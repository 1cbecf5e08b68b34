#pragma once

#include <vector>

#include "sim/collision/broad_phase.h"
#include "sim/model/physics_budget.h"
#include "sim/physics/body/solver_bodies.h"
#include "sim/physics/joint/joints.h"
#include "sim/physics/solver/kernels.h"
#include "sim/physics/solver/stacking.h"

namespace tickbox {

class RestitutionSolver;

/// Moves the constrained bodies through one step, in soft substeps (Catto, "Solver2D", 2024).
class Solver {
 public:
  explicit Solver(const Tuning& tuning);

  SolverBodies bodies;
  /// These are parallel arrays. Element 0 is the dummy constraint that fills unused lanes.
  std::vector<Constraint> constraints;
  std::vector<ConstrainedPair> pairs;

  void reset(Bodies& all);
  /// Leaves the results in `bodies` and `constraints`.
  void solve(Bodies& all, Joints& joints, const Attachments& attachments,
             RestitutionSolver& restitution, const Tuning& tuning, PhysicsBudget& budget);
  /// Gives the dynamic bodies their new velocities and sweeps.
  void write_back(Bodies& all, BroadPhase& broad_phase, const Tuning& tuning) const;

  /// During `solve`.
  ContactLane lane_of(std::uint32_t constraint) {
    return {batches_[lanes_[constraint] / kBatchSize], lanes_[constraint] % kBatchSize};
  }

 private:
  void fill_batches(const Tuning& tuning, PhysicsBudget& budget);
  std::uint8_t assign_colour(ConstrainedPair pair);
  void integrate_velocities(float dt, bool carry_impulses);

  const Kernels& kernels_;
  StackStiffener stiffener_;
  std::vector<std::uint64_t> colours_used_;  // by body
  std::vector<std::uint8_t> colours_;        // by constraint
  std::vector<std::uint32_t> lanes_;         // by constraint
  std::vector<ContactBatch> batches_;        // only grows
  std::size_t batch_count_ = 0;
};

}  // namespace tickbox
