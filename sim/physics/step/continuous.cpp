#include "sim/physics/step/continuous.h"

#include "sim/physics/step/pairs.h"
#include "sim/physics/step/seams.h"

namespace tickbox {
namespace {

// These are fractions of a piece's inner radius.
constexpr float kSafeTravel = 0.4F;  // how far it may move in one step without a check
constexpr float kSinkStep = 0.25F;   // how much deeper than it started it may sink
constexpr float kSunk = 0.5F;        // a body that starts deeper sinks no further
constexpr float kInside = 0.8F;      // a body that starts deeper was placed there, or is crushed

/// Returns how far the wall's turn would move the point of impact in a whole step.
Vec2 swing_at(const Sweep& wall, const Impact& impact) {
  const Manifold& manifold = impact.manifold;
  const bool second = manifold.count == 2 && manifold.separations[1] < manifold.separations[0];
  const Vec2 arm = manifold.points[second ? 1 : 0] - wall.translation * impact.fraction;
  return perpendicular(arm) * wall.delta_angle;
}

}  // namespace

void ContinuousCollision::add_bodies_near(std::span<const Slot> sliced) {
  const BroadPhase& broad_phase = state_.broad_phase;
  const auto was_left_out = [&](const Proxy& other) {
    const BodySim& sim = state_.bodies.sims[other.body];
    return sim.dynamic() && sim.awake() && !sim.sliced;
  };
  for (const Slot slot : sliced) {
    for (ProxyId id = state_.bodies.sims[slot].first_proxy; id != 0; id = broad_phase.next(id)) {
      state_.search(Work::kSweeps, broad_phase.box(id), broad_phase.proxy(id).filter.mask,
                    ProxySet::kMoving, was_left_out, [&](ProxyId other) {
                      unconstrained_.push_back(broad_phase.proxy(other).body);
                    });
      state_.budget.check();
    }
  }
}

void ContinuousCollision::stop_fast_bodies(const SolverBodies& constrained) {
  if (state_.pass == Pass::kSlice) return stop_sliced_bodies();
  for (const Slot slot : constrained.slots) {
    const BodySim& sim = state_.bodies.sims[slot];
    if (sim.dynamic() && !sim.bullet && may_tunnel(slot)) find_stop(slot);
  }
  std::sort(unconstrained_.begin(), unconstrained_.end());
  unconstrained_.erase(std::unique(unconstrained_.begin(), unconstrained_.end()),
                       unconstrained_.end());
  for (const Slot slot : unconstrained_) {
    const BodySim& sim = state_.bodies.sims[slot];
    if (sim.solver_index == 0 && !sim.bullet && may_tunnel(slot)) find_stop(slot);
  }
  unconstrained_.clear();
  apply_stops();

  for (const Slot slot : bullets_) {
    if (!state_.bodies.sims[slot].sliced && may_tunnel(slot)) find_stop(slot);
  }
  bullets_.clear();
  apply_stops();
}

// A motor can bring a flipper to a ball that does not move at all, so every body is swept.
void ContinuousCollision::stop_sliced_bodies() {
  for (const bool bullets : {false, true}) {
    for (const Slot slot : state_.bodies.awake) {
      if (state_.bodies.sims[slot].bullet == bullets) find_stop(slot);
    }
    apply_stops();
  }
}

bool ContinuousCollision::has_taken_slices(Slot slot) const {
  return state_.pass == Pass::kOthers && state_.bodies.sims[slot].sliced;
}

// On its way out, a buried polygon draws its far pieces through the wall.
bool ContinuousCollision::is_being_unburied(const Proxy& wall, const Proxy& mover) const {
  if (burials_.empty()) return false;
  const Proxy& a = wall.serial < mover.serial ? wall : mover;
  const Proxy& b = wall.serial < mover.serial ? mover : wall;
  const std::vector<BodySim>& sims = state_.bodies.sims;
  const Burial* burial = find_burial(
      burials_, {sims[a.body].entity, sims[b.body].entity, a.piece->collider, b.piece->collider});
  return burial != nullptr && dot(state_.swept_pair(a, b).translation(), burial->normal) > 0;
}

bool ContinuousCollision::is_mounted(Slot slot) const {
  const std::span<Joint* const> joints = state_.joints.of(slot);
  state_.budget.spend(Work::kSweeps, joints.size());
  return std::any_of(joints.begin(), joints.end(), [&](const Joint* joint) {
    return joint->def.kind != JointKind::kDistance &&
           !state_.bodies.sims[joint->other(slot)].dynamic();
  });
}

bool ContinuousCollision::is_stopped_by(const Proxy& mover, const Proxy& wall) const {
  if (wall.sensor || !should_collide(wall, mover)) return false;
  const bool stops = is_static_or_kinematic(wall) || state_.bodies.sims[mover.body].bullet ||
                     has_taken_slices(wall.body) ||
                     (is_mounted(wall.body) && !is_mounted(mover.body));
  return stops && !state_.connects(wall.body, mover.body);
}

bool ContinuousCollision::may_tunnel(Slot slot) const {
  const BodySim& sim = state_.bodies.sims[slot];
  const BodyMotion& motion = state_.bodies.motion[slot];
  // A soft contact can yield a little in each step, and in all by more than so thin a body's size.
  if (sim.min_extent < state_.tuning.contact_gap) return true;
  const float spare = kSafeTravel * sim.min_extent - std::abs(motion.delta_angle) * sim.max_extent;
  return spare < 0 || length_squared(motion.translation) > spare * spare;
}

void ContinuousCollision::find_stop(Slot slot) {
  const BroadPhase& broad_phase = state_.broad_phase;
  const bool bullet = state_.bodies.sims[slot].bullet;
  const auto may_stop = [&](const Proxy& wall) {
    return bullet || is_static_or_kinematic(wall) || has_taken_slices(wall.body) ||
           !state_.joints.of(wall.body).empty();
  };
  Stop stop;
  for (ProxyId id = state_.bodies.sims[slot].first_proxy; id != 0; id = broad_phase.next(id)) {
    const Proxy& mover = broad_phase.proxy(id);
    if (mover.sensor) continue;
    state_.search(
        Work::kSweeps, broad_phase.box(id), mover.filter.mask, ProxySet::kAll, may_stop,
        [&](ProxyId wall_id) {
          const Proxy& wall = broad_phase.proxy(wall_id);
          if (!is_stopped_by(mover, wall)) return;
          const std::optional<Impact> impact = find_penetration(wall, mover);
          if (!impact) return;
          const Vec2 carried = carry(wall, slot, *impact);
          if (std::pair(impact->fraction, wall.serial) < std::pair(stop.fraction, stop.wall_serial))
            stop = {slot, impact->fraction, wall.serial, carried};
        });
    state_.budget.check();
  }
  if (stop.body != 0) stops_.push_back(stop);
}

// Returns how far a moving wall takes the body in the rest of the step. Along its surface, a turn
// takes the body no farther than it would have gone anyway: a wheel must not throw it, but it must
// keep up with the corner of a drum.
Vec2 ContinuousCollision::carry(const Proxy& wall, Slot body, const Impact& impact) const {
  if (wall.kind != BodyKind::kKinematic && !is_mounted(wall.body)) return {};
  const BodyMotion& motion = state_.bodies.motion[wall.body];
  const Vec2 normal = impact.manifold.normal;
  const Vec2 swing = swing_at(motion, impact);
  const float own = cross(normal, state_.bodies.motion[body].translation - motion.translation);
  const float along = std::clamp(cross(normal, swing), std::min(own, 0.F), std::max(own, 0.F));
  return (motion.translation + normal * dot(swing, normal) + perpendicular(normal) * along) *
         (1 - impact.fraction);
}

std::optional<Impact> ContinuousCollision::find_penetration(const Proxy& wall,
                                                            const Proxy& mover) const {
  if (is_being_unburied(wall, mover) || is_leaving_outline(state_, wall, mover))
    return std::nullopt;
  // A thin body may sink deeper if the wall is thick.
  const float thickness =
      std::max(mover.piece->shape.inner_radius,
               std::min(wall.piece->shape.inner_radius, state_.tuning.contact_gap));
  const SweptPair swept_pair = state_.swept_pair(wall, mover);
  state_.budget.charge(Work::kSweeps, price::kSample);
  const Manifold start = swept_pair.manifold_at(0, 0);
  const bool passing = has_one_way(wall, mover) && start.distance < -state_.tuning.resting_depth;
  if (passing || thickness == 0 || start.distance < -kInside * thickness) return std::nullopt;

  if (start.distance < -kSunk * thickness) {
    const Impact now = {0, start};
    const float closing =
        dot(swing_at(swept_pair.a.sweep, now) - swept_pair.translation(), start.normal);
    return closing > kSinkStep * thickness / 16 ? std::optional(now) : std::nullopt;
  }

  const float depth = std::min(start.distance, 0.F) - kSinkStep * thickness;
  const auto impact = time_of_impact(swept_pair, start, depth, kSinkStep * thickness / 4);
  state_.budget.charge(Work::kSweeps, price::kSample * swept_pair.samples);
  if (!impact || !faces_solid_side(state_, wall, mover, impact->manifold.normal))
    return std::nullopt;
  return impact;
}

// The stops are applied together, so that the order in which bodies were swept cannot matter.
void ContinuousCollision::apply_stops() {
  for (const Stop& stop : stops_) {
    BodyMotion& motion = state_.bodies.motion[stop.body];
    motion.translation = motion.translation * stop.fraction + stop.carried;
    motion.delta_angle *= stop.fraction;
    state_.fit(stop.body);
  }
  stops_.clear();
}

}  // namespace tickbox
