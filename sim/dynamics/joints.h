#pragma once

#include <functional>

#include "sim/dynamics/solver_bodies.h"
#include "sim/dynamics/tuning.h"

namespace tickbox {

/// Where joints meet the step. There are none yet.
class Joints {
 public:
  bool connects(Slot /*a*/, Slot /*b*/) const { return false; }
  template <class Visit>
  void for_each_partner(Slot /*body*/, Visit&& /*visit*/) const {}
  /// The body's partners are awake by now.
  void destroy_all_of(Slot /*body*/) {}

  /// Enlists the bodies of each joint that has an awake dynamic side, in the joints' id order.
  void prepare(Bodies& /*bodies*/, SolverBodies& /*solver*/, const Tuning& /*tuning*/) {}
  // Each of these is called once a substep, and changes velocities only by `SolverBodies::apply`.
  void warm_start(SolverBodies& /*solver*/) {}
  void push(SolverBodies& /*solver*/) {}
  void relax(SolverBodies& /*solver*/) {}

  std::uint64_t hash() { return 0; }
  void walk(Archive& /*archive*/, const Bodies& /*bodies*/,
            const std::function<Slot(EntityId)>& /*slot_of*/) {}
};

}  // namespace tickbox
