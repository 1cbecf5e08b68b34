#pragma once

#include <vector>

#include "sim/physics/character/pushes.h"
#include "sim/physics/solver/restitution.h"
#include "sim/physics/solver/shadows.h"
#include "sim/physics/solver/solver.h"
#include "sim/physics/step/burial.h"
#include "sim/physics/step/seams.h"
#include "sim/physics/step/start_manifolds.h"
#include "sim/physics/step/touch_check.h"

namespace tickbox {

/// Finds the step's solid contacts that have a dynamic body, and gives the solver a constraint for
/// each.
///
/// A separated pair gets a speculative contact only if its sweeps meet, with the normal and points
/// at the time of impact. A fast body is therefore stopped by what it hits, and is not deflected by
/// what it passes.
class NarrowPhase {
 public:
  NarrowPhase(PhysicsState& state, Solver& solver, RestitutionSolver& restitution_solver,
              const Pushes& pushes)
      : state_(state), solver_(solver), restitution_solver_(restitution_solver), pushes_(pushes) {}

  /// Returns the sleeping bodies that were disturbed. If there are any, wake them and call it
  /// again.
  std::span<const Slot> find_contacts();
  /// Stores the impulses and reports the begin and end events. Call this after the solver.
  void finish();
  /// Reports the events that depend on where the bodies really go. Call this once that is final.
  void resolve_doubts();

  /// Those of the last `find_contacts`, sorted.
  const std::vector<Burial>& burials() const { return burials_; }

  void start_tick() { parted_.clear(); }
  /// A pair can part in one slice or step of a tick, and be thrown together again in another. Call
  /// this at the end of each step, so that no tick ends a collision that is still there. The same
  /// goes for every pair of a character that has `jumped` out of scenery.
  void resume_parted(std::span<const EntityId> jumped) {
    resume_overlapping(state_, parted_, jumped);
  }

 private:
  /// The data for a constraint's `collision_begin` event, in case it has one.
  struct BeginData {
    std::uint32_t contact = 0;
    float fraction = 0;
    Vec2 point;
    float speed = 0;
    float margin = 0;          // that was added to the separations
    float start_distance = 0;  // of the whole pieces
    bool from_afar = false;
  };

  /// The solver says that pieces touch which began well apart, or that overlapping ones have
  /// parted.
  struct Doubt {
    std::size_t constraint = 0;
    bool touching = false;
    bool pushed = false;
  };

  bool update_pair(std::span<const Pair> pairs, const Contact* previous);
  void drop_contact(const Contact& contact);
  bool find_impact(const SweptPair& swept_pair, bool jammed, Impact& impact) const;
  Exposure expose(const Pair& pair, const SweptPair& swept_pair, bool had_contact, Impact& impact);
  void clear_ways_out();
  bool stays_solid(const Proxy& a, const Proxy& b, Exposure exposure, bool was_solid,
                   const Impact& impact) const;
  bool handle_sleeper(const Proxy& a, const Proxy& b, const Contact* previous,
                      const Impact& impact);
  void add_constraint(const Proxy& a, const Proxy& b, const SweptPair& swept_pair,
                      const Impact& impact, Exposure exposure);
  void note_sunk(const Proxy& a, const Proxy& b);
  void run_belts(const Proxy& a, const Proxy& b, const Contact& contact, Constraint& constraint);
  void end(const Contact& contact);
  /// Begins or ends the collision.
  void toggle(Contact& contact, std::size_t constraint);

  PhysicsState& state_;
  Solver& solver_;
  RestitutionSolver& restitution_solver_;
  const Pushes& pushes_;
  StartManifolds start_manifolds_{state_};
  Shadows shadows_;
  std::vector<Contact> contacts_;
  std::vector<BeginData> begin_data_;  // parallel to the solver's constraints
  std::vector<const Contact*> lost_;
  std::vector<Doubt> doubts_;
  std::vector<Burial> burials_;
  std::vector<std::uint32_t> sunk_;  // the solver's polygons of several pieces that are in scenery
  std::vector<ColliderKey> parted_;  // in this tick
  std::vector<Slot> disturbed_;
};

}  // namespace tickbox
