#include "sim/physics/step/linkage.h"

namespace tickbox {
namespace {

// The links may move this many times as far as the pushed point. A door that is pushed any closer
// to its hinge, or more nearly toward it, does not open.
constexpr float kMaxGearing = 16;

bool is_sprung(const JointDef& def) { return def.spring && def.spring->hertz > 0; }

}  // namespace

float Linkage::yield(Slot body, Vec2 arm, Vec2 translation) {
  const float whole = length(translation);
  collect(body);
  if (!(whole > 0)) return 1;
  const BodyMotion& motion = state_.bodies.motion[body];
  Row push{};
  add_motion(push, body, arm - rotate(motion.rotation, motion.local_centre), translation / whole);

  for (float left = whole;;) {
    const Row way = freed(push);
    const float mobility = product(way, way);
    if (!(mobility * kMaxGearing * kMaxGearing > 1)) return 1 - left / whole;

    const auto rate = [&](const Limit& limit) { return product(limit.row, way) / mobility; };
    float travel = left;
    auto reached = limits_.end();
    for (auto limit = limits_.begin(); limit != limits_.end(); ++limit) {
      if (rate(*limit) * travel <= limit->room) continue;
      travel = limit->room / rate(*limit);
      reached = limit;
    }
    if (reached == limits_.end()) return 1;
    for (Limit& limit : limits_) limit.room = std::max(limit.room - rate(limit) * travel, 0.F);
    state_.budget.charge(Work::kCharacters, limits_.size() * links_.size());
    left -= travel;
    forbid(reached->row);
    limits_.erase(reached);
  }
}

// A follower is welded on, or is a wheel. Joints to scenery make the links turn about it instead.
void Linkage::add_followers(std::vector<Follower>& followers) const {
  const Bodies& bodies = state_.bodies;
  const auto is_listed = [&](Slot body) {
    return std::ranges::find(followers, body, &Follower::body) != followers.end();
  };
  const auto is_mount = [&](const Joint* joint) {
    return !bodies.sims[joint->a].dynamic() || !bodies.sims[joint->b].dynamic();
  };
  if (std::ranges::any_of(joints_, is_mount)) return;
  for (const Joint* joint : joints_) {
    if (is_listed(joint->a) == is_listed(joint->b)) continue;
    const bool adds_b = is_listed(joint->a);
    const Slot body = adds_b ? joint->b : joint->a;
    const JointDef& def = joint->def;
    const Vec2 arm = (adds_b ? def.anchor_b : def.anchor_a) - bodies.motion[body].local_centre;
    const bool wheel = def.kind == JointKind::kRevolute && length(arm) < state_.tuning.contact_gap;
    if (wheel || (def.kind == JointKind::kWeld && !is_sprung(def))) {
      followers.push_back({body, bodies.motion[body].pose()});
    }
  }
}

void Linkage::collect(Slot body) {
  links_.assign(1, body);
  joints_.clear();
  forbidden_.clear();
  limits_.clear();
  const auto has = [](const auto& list, auto item) {
    return std::find(list.begin(), list.end(), item) != list.end();
  };
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const std::span<Joint* const> joints = state_.joints.of(links_[i]);
    state_.budget.charge(Work::kCharacters, price::kCandidate * std::ssize(joints));
    for (const Joint* joint : joints) {
      if (joints_.size() == kMaxJoints || has(joints_, joint)) continue;
      const Slot other = joint->other(links_[i]);
      if (state_.bodies.sims[other].dynamic() && !has(links_, other)) {
        if (links_.size() == kMaxLinks) continue;
        links_.push_back(other);
      }
      joints_.push_back(joint);
    }
  }
  for (const Joint* joint : joints_) add_joint(*joint);
}

void Linkage::add_joint(const Joint& joint) {
  const JointDef& def = joint.def;
  const BodyMotion& a = state_.bodies.motion[joint.a];
  const BodyMotion& b = state_.bodies.motion[joint.b];
  const Vec2 arm_a = rotate(a.rotation, def.anchor_a - a.local_centre);
  const Vec2 arm_b = rotate(b.rotation, def.anchor_b - b.local_centre);
  const Vec2 offset = b.centre - a.centre + (arm_b - arm_a);
  const auto row_of = [&](Vec2 direction, float turn) {
    Row row{};
    add_motion(row, joint.a, arm_a + offset, -direction, -turn);
    add_motion(row, joint.b, arm_b, direction, turn);
    return row;
  };

  Row coordinate = row_of({}, 1);
  float value = joint.angle + wrap_angle(b.angle - a.angle - joint.start_angle - joint.angle);
  bool rigid = false;
  switch (def.kind) {
    case JointKind::kDistance:
      coordinate = row_of(normalized(offset), 0);
      value = length(offset);
      rigid = !def.limits && !def.motor && !def.spring;
      break;
    case JointKind::kPrismatic: {
      const Vec2 axis = rotate(a.rotation, def.axis);
      forbid(coordinate);
      forbid(row_of(perpendicular(axis), 0));
      coordinate = row_of(axis, 0);
      value = dot(axis, offset);
      break;
    }
    case JointKind::kWeld: rigid = !is_sprung(def); [[fallthrough]];
    case JointKind::kRevolute:
      forbid(row_of({1, 0}, 0));
      forbid(row_of({0, 1}, 0));
      break;
  }
  if (rigid) {
    forbid(coordinate);
  } else if (def.limits) {
    add_limits(coordinate, value, *def.limits);
  }
}

void Linkage::add_limits(const Row& row, float value, JointLimits limits) {
  limits_.push_back({row, std::max(limits.high - value, 0.F)});
  limits_.push_back({row, std::max(value - limits.low, 0.F)});
  for (Float4& link : limits_.back().row) link = -link;
}

// A link's turn is measured as the distance that it moves the link's mass.
void Linkage::add_motion(Row& row, Slot body, Vec2 arm, Vec2 direction, float turn) const {
  const auto link = std::find(links_.begin(), links_.end(), body);
  if (link == links_.end()) return;
  const BodySim& sim = state_.bodies.sims[body];
  const float per_length = std::sqrt(sim.inverse_inertia / sim.inverse_mass);
  row[static_cast<std::size_t>(link - links_.begin())] +=
      Float4{direction.x, direction.y, (cross(arm, direction) + turn) * per_length};
}

float Linkage::product(const Row& a, const Row& b) const {
  Float4 sum{};
  for (std::size_t i = 0; i < links_.size(); ++i) sum += a[i] * b[i];
  return sum[0] + sum[1] + sum[2];
}

Linkage::Row Linkage::freed(Row row) const {
  state_.budget.charge(Work::kCharacters, (forbidden_.size() + 1) * links_.size());
  for (const Row& direction : forbidden_) {
    const float share = product(row, direction);
    for (std::size_t i = 0; i < links_.size(); ++i) row[i] -= direction[i] * share;
  }
  return row;
}

void Linkage::forbid(const Row& row) {
  constexpr float kRedundant = 1e-5F;  // so little of it is new only by rounding or stretch
  Row rest = freed(row);
  const float size = product(rest, rest);
  if (!(size > kRedundant * product(row, row))) return;
  for (Float4& link : rest) link /= std::sqrt(size);
  forbidden_.push_back(rest);
}

}  // namespace tickbox
