#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/physics/body/attachments.h"
#include "sim/physics/joint/joint_solver.h"
#include "sim/state/image_tree.h"
#include "sim/state/node_pool.h"

namespace tickbox {

/// Stores every joint. A joint whose bodies are asleep costs nothing.
class Joints {
 public:
  struct Mark {
    ImageTree<Joint>::Version joints;
    JointId last_id = 0;
    std::uint64_t digests = 0;
  };

  /// The caller wakes the bodies of a joint that it makes, tunes or destroys.
  JointId create(const Bodies& bodies, Slot a, Slot b, const JointDef& def);
  /// Takes the id, which must be free, and the definition and starting angle of another's joint.
  void copy(const Bodies& bodies, Slot a, Slot b, const Joint& original);
  void tune(const Bodies& bodies, JointId id, const JointDef& def);
  void destroy(JointId id);
  void destroy_all_of(Slot body);

  std::size_t size() const { return joints_.size(); }
  /// How many `prepare` has added.
  std::size_t awake_count() const { return solvers_.size(); }
  bool empty() const { return joints_.empty(); }
  const Joint* find(JointId id) const;
  /// In id order.
  std::vector<Joint> all() const;
  /// Returns the body's joints in id order.
  std::span<Joint* const> of(Slot body) const {
    return body < by_body_.size() ? by_body_[body] : std::span<Joint* const>{};
  }
  bool connects(Slot a, Slot b) const { return !joints_.empty() && share_joint(a, b); }
  template <class Visit>
  void for_each_partner(Slot body, Visit&& visit) const {
    for (const Joint* joint : of(body)) visit(joint->other(body));
  }

  /// Adds to the solver the bodies of each joint that has an awake dynamic side, in joint id order.
  /// One between bodies that hang together rests, or it would push a parent away from its child.
  void prepare(Bodies& bodies, const Attachments& attachments, SolverBodies& solver,
               const Tuning& tuning);
  // Each of these is called once a substep, and changes velocities only by `SolverBodies::apply`.
  void warm_start(SolverBodies& solver);
  void solve_biased(SolverBodies& solver);
  void relax(SolverBodies& solver);
  void finish();
  std::span<const JointSolver> solvers() const { return solvers_; }

  std::uint64_t hash() const { return digests_ + last_id_; }
  void walk(Archive& archive, const std::function<Slot(EntityId)>& slot_of);
  void mark(Mark& into);
  void rewind(const Mark& mark);

 private:
  bool share_joint(Slot a, Slot b) const;
  Joint& insert(const Joint& joint);
  void remove(Joint& joint);
  void update_digest(Joint& joint);

  PooledMap<JointId, Joint> joints_;
  std::vector<std::vector<Joint*>> by_body_;
  JointId last_id_ = 0;
  std::uint64_t digests_ = 0;
  ImageTree<Joint> images_;

  std::vector<Joint*> awake_;
  std::vector<JointSolver> solvers_;
};

}  // namespace tickbox
