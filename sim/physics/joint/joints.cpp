#include "sim/physics/joint/joints.h"

namespace tickbox {
namespace {

// A distance joint with no length takes the current distance between its anchors.
void fill_in_length(Joint& joint, const Bodies& bodies) {
  JointDef& def = joint.def;
  if (def.kind != JointKind::kDistance || def.length) return;
  const Pose pose_a = bodies.motion[joint.a].pose();
  const Pose pose_b = bodies.motion[joint.b].pose();
  const float span = length(to_world(relative(pose_a, pose_b), def.anchor_b) - def.anchor_a);
  def.length = std::isfinite(span) ? span : 0;
}

// A running motor keeps its bodies awake, however slow it is, until it reaches a limit.
bool is_driven(const Joint& joint) {
  const std::optional<JointMotor>& motor = joint.def.motor;
  return motor && motor->speed != 0 && joint.impulses.low == 0 && joint.impulses.high == 0;
}

}  // namespace

JointId Joints::create(const Bodies& bodies, Slot a, Slot b, const JointDef& def) {
  Joint joint;
  joint.id = ++last_id_;
  joint.entity_a = bodies.sims[a].entity;
  joint.entity_b = bodies.sims[b].entity;
  joint.a = a;
  joint.b = b;
  joint.def = def;
  joint.start_angle = wrap_angle(bodies.motion[b].angle - bodies.motion[a].angle);
  fill_in_length(joint, bodies);
  update_digest(insert(joint));
  return joint.id;
}

void Joints::copy(const Bodies& bodies, Slot a, Slot b, const Joint& original) {
  Joint joint = original;
  joint.a = a;
  joint.b = b;
  joint.angle = wrap_angle(bodies.motion[b].angle - bodies.motion[a].angle - joint.start_angle);
  joint.digest = 0;
  last_id_ = std::max(last_id_, joint.id);
  update_digest(insert(joint));
}

std::vector<Joint> Joints::all() const {
  std::vector<Joint> listed;
  for (const auto& [id, joint] : joints_) listed.push_back(joint);
  return listed;
}

Joint& Joints::insert(const Joint& joint) {
  Joint& kept = joints_[joint.id] = joint;
  by_body_.resize(std::max<std::size_t>(by_body_.size(), std::max(joint.a, joint.b) + 1));
  const auto attach = [&](std::vector<Joint*>& list) {
    const auto is_older = [&](const Joint* other) { return other->id < joint.id; };
    list.insert(std::partition_point(list.begin(), list.end(), is_older), &kept);
  };
  attach(by_body_[joint.a]);
  if (joint.b != joint.a) attach(by_body_[joint.b]);
  return kept;
}

void Joints::remove(Joint& joint) {
  std::erase(by_body_[joint.a], &joint);
  std::erase(by_body_[joint.b], &joint);
  joints_.erase(JointId{joint.id});
}

void Joints::update_digest(Joint& joint) {
  Digest digest('j');
  tickbox::walk(digest, joint);
  digests_ += digest.value() - joint.digest;
  joint.digest = digest.value();
  images_.touch(joint.id);
}

void Joints::tune(const Bodies& bodies, JointId id, const JointDef& def) {
  Joint& joint = joints_.at(id);
  const JointDef before = joint.def;
  joint.def = def;
  joint.def.kind = before.kind;
  fill_in_length(joint, bodies);
  const bool same_parts = def.limits.has_value() == before.limits.has_value() &&
                          def.motor.has_value() == before.motor.has_value() &&
                          def.spring.has_value() == before.spring.has_value();
  if (!same_parts || def.kind == JointKind::kWeld) joint.impulses = {};
  update_digest(joint);
}

void Joints::destroy(JointId id) {
  Joint& joint = joints_.at(id);
  digests_ -= joint.digest;
  remove(joint);
  images_.erase(id);
}

void Joints::destroy_all_of(Slot body) {
  while (!of(body).empty()) destroy(of(body).back()->id);
}

const Joint* Joints::find(JointId id) const {
  const auto found = joints_.find(id);
  return found != joints_.end() ? &found->second : nullptr;
}

bool Joints::share_joint(Slot a, Slot b) const {
  if (of(a).size() > of(b).size()) std::swap(a, b);
  return std::any_of(of(a).begin(), of(a).end(),
                     [&](const Joint* joint) { return joint->other(a) == b; });
}

void Joints::prepare(Bodies& bodies, const Attachments& attachments, SolverBodies& solver,
                     const Tuning& tuning) {
  solvers_.clear();
  if (joints_.empty()) return;
  awake_.clear();
  for (const Slot slot : bodies.awake) {
    if (!bodies.sims[slot].dynamic()) continue;
    for (Joint* joint : of(slot)) {
      if (attachments.connects(bodies, joint->a, joint->b)) continue;
      if (joint->a != joint->b) awake_.push_back(joint);
      if (is_driven(*joint)) bodies.motion[slot].still_steps = 0;
    }
  }
  std::sort(awake_.begin(), awake_.end(),
            [](const Joint* a, const Joint* b) { return a->id < b->id; });
  awake_.erase(std::unique(awake_.begin(), awake_.end()), awake_.end());
  for (Joint* joint : awake_) solvers_.emplace_back(*joint, bodies, solver, tuning);
}

void Joints::warm_start(SolverBodies& solver) {
  for (JointSolver& joint : solvers_) joint.warm_start(solver);
}

void Joints::solve_biased(SolverBodies& solver) {
  for (JointSolver& joint : solvers_) joint.solve_biased(solver);
}

void Joints::relax(SolverBodies& solver) {
  for (JointSolver& joint : solvers_) {
    joint.update_rows(solver);
    joint.relax(solver);
  }
}

void Joints::finish() {
  for (JointSolver& joint : solvers_) {
    joint.finish();
    update_digest(joint.joint());
  }
}

void Joints::walk(Archive& archive, const std::function<Slot(EntityId)>& slot_of) {
  archive.subject("physics");
  archive.field("last_joint", last_id_);
  const std::size_t count = archive.count("joints", joints_.size());
  if (!archive.restoring()) {
    for (auto& [id, joint] : joints_) tickbox::walk(archive, joint);
    return;
  }
  JointId previous = 0;
  for (std::size_t i = 0; i < count; ++i) {
    Joint joint;
    tickbox::walk(archive, joint);
    archive.require(previous < joint.id && joint.id <= last_id_, "joints are out of order");
    previous = joint.id;
    joint.a = slot_of(joint.entity_a);
    joint.b = slot_of(joint.entity_b);
    archive.require(joint.a != 0 && joint.b != 0, "a joint has lost a body");
    update_digest(insert(joint));
  }
}

void Joints::mark(Mark& into) {
  if (!images_.started()) {
    images_.start();
    for (const auto& [id, joint] : joints_) images_.touch(id);
  }
  images_.mark(into.joints, [this](JointId id, Joint& image) { image = joints_.at(id); });
  into.last_id = last_id_;
  into.digests = digests_;
}

void Joints::rewind(const Mark& mark) {
  images_.rewind(mark.joints, [this](JointId id, const Joint* image) {
    if (const auto found = joints_.find(id); found != joints_.end()) {
      Joint& joint = found->second;
      if (image != nullptr && image->a == joint.a && image->b == joint.b) {
        joint = *image;
        return;
      }
      remove(joint);
    }
    if (image != nullptr) insert(*image);
  });
  last_id_ = mark.last_id;
  digests_ = mark.digests;
}

}  // namespace tickbox
