#pragma once

#include <vector>

#include "sim/collision/sweep.h"
#include "sim/model/physics_budget.h"
#include "sim/physics/solver/impact.h"

namespace tickbox {

class Solver;

/// Switches off the speculative contacts that lie in the shadow of an earlier one.
///
/// A predicted sweep runs on through the first thing that it hits, and finds what is behind. To the
/// solver each contact is a plane without end, which the deflected body could cross far from the
/// shape. So this plays a step's impacts roughly, in order, and sweeps each bent path again.
class Shadows {
 public:
  /// A contact that closes fast.
  struct Hit {
    std::uint32_t constraint = 0;
    float fraction = 0;
    float restitution = 0;
    bool speculative = false;  // it may be switched off
  };

  void clear();
  void add(const Hit& hit, const SweptPair& swept_pair);
  void drop_shaded(Solver& solver, const Tuning& tuning, PhysicsBudget& budget);

 private:
  /// How the impacts so far have changed a body's predicted sweep.
  struct Bend {
    Float4 shift{};   // of its start
    Float4 change{};  // of its displacement in a whole step
    float since = -1;
    std::uint32_t hits_left = 0;
  };

  /// Returns the bent sweep from a time to the end of the step, relative to `origin`.
  static Sweep rest_of(const Sweep& sweep, const Bend& bend, float from, Vec2 origin);
  bool misses(const SweptPair& swept_pair, ConstrainedPair pair, float from, const Tuning& tuning,
              PhysicsBudget& budget) const;
  void strike(const Hit& hit, const SweptPair& swept_pair, float from, const Solver& solver,
              const Tuning& tuning, PhysicsBudget& budget);

  std::vector<Hit> hits_;
  std::vector<SweptPair> swept_pairs_;  // parallel to the hits
  std::vector<std::uint32_t> order_;
  std::vector<Bend> bends_;      // by body
  std::vector<Float4> changes_;  // by body
  ImpactSolver impact_;
};

}  // namespace tickbox
