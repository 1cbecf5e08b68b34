#include "sim/physics/solver/solver.h"

#include <bit>

#include "sim/physics/solver/restitution.h"

namespace tickbox {
namespace {

constexpr float kContactDamping = 3;

constexpr std::uint8_t kNoColour = 64;

/// Clamps to ±`most`. NaN and negligible values become zero, which also avoids slow subnormals.
Float4 sanitize(Float4 motion, Float4 most) {
  constexpr float kMinMagnitude = 1e-12F;
  return abs(motion) >= kMinMagnitude ? min(max(motion, -most), most) : Float4{};
}

}  // namespace

Solver::Solver(const Tuning& tuning) : kernels_(kernels_for(tuning.settings.instruction_set)) {}

void Solver::reset(Bodies& all) {
  bodies.reset(all);
  constraints.assign(1, Constraint{});
  pairs.assign(1, {});
}

// Graph colouring: no two contacts of one colour share a dynamic body. Contacts with an immovable
// body take colours from the end, so that they are solved last and win.
std::uint8_t Solver::assign_colour(ConstrainedPair pair) {
  const bool free_a = bodies.inverse_masses[pair.a][0] > 0;
  const bool free_b = bodies.inverse_masses[pair.b][0] > 0;
  const std::uint64_t used = colours_used_[pair.a] | colours_used_[pair.b];
  if (~used == 0) return kNoColour;
  const int colour = free_a && free_b ? std::countr_one(used) : 63 - std::countl_one(used);
  colours_used_[pair.a] |= std::uint64_t{free_a} << colour;
  colours_used_[pair.b] |= std::uint64_t{free_b} << colour;
  return static_cast<std::uint8_t>(colour);
}

void Solver::fill_batches(const Tuning& tuning, PhysicsBudget& budget) {
  colours_used_.assign(bodies.slots.size(), 0);
  colours_.resize(pairs.size());
  lanes_.resize(pairs.size());
  std::array<std::size_t, kNoColour + 1> next_lane{};
  const auto lanes_taken = [](std::uint8_t colour) { return colour == kNoColour ? kBatchSize : 1; };
  for (std::size_t i = 1; i < pairs.size(); ++i) {
    colours_[i] = assign_colour(pairs[i]);
    next_lane[colours_[i]] += lanes_taken(colours_[i]);
  }

  batch_count_ = 0;
  for (std::size_t& lane : next_lane) {
    const std::size_t needed = (lane + kBatchSize - 1) / kBatchSize;
    lane = batch_count_ * kBatchSize;
    batch_count_ += needed;
  }
  budget.charge(Work::kContacts, static_cast<std::int64_t>(batch_count_) *
                                     (price::kBatch + price::kBatchSubstep * tuning.substeps));
  if (batches_.size() < batch_count_) batches_.resize(batch_count_);
  for (ContactBatch& batch : std::span(batches_).first(batch_count_)) {
    batch.constraints = batch.a = batch.b = {};
  }

  for (std::size_t i = 1; i < pairs.size(); ++i) {
    const std::size_t lane = next_lane[colours_[i]];
    next_lane[colours_[i]] += lanes_taken(colours_[i]);
    lanes_[i] = static_cast<std::uint32_t>(lane);
    ContactBatch& batch = batches_[lane / kBatchSize];
    batch.constraints[lane % kBatchSize] =
        static_cast<std::uint32_t>(i * sizeof(Constraint) / sizeof(Float4));
    batch.a[lane % kBatchSize] = pairs[i].a;
    batch.b[lane % kBatchSize] = pairs[i].b;
  }
}

// Each substep warm starts from the previous one's impulses. Their sum on a body equals the change
// that they made to its velocity, so adding that change again saves a pass over the contacts.
void Solver::integrate_velocities(float dt, bool carry_impulses) {
  for (std::size_t i = 1; i < bodies.slots.size(); ++i) {
    const Float4 pushed =
        carry_impulses ? bodies.velocities[i] - bodies.free_velocities[i] : Float4{};
    bodies.free_velocities[i] = bodies.velocities[i] + bodies.accelerations[i] * dt;
    bodies.velocities[i] = bodies.free_velocities[i] + pushed;
  }
}

void Solver::solve(Bodies& all, Joints& joints, const Attachments& attachments,
                   RestitutionSolver& restitution, const Tuning& tuning, PhysicsBudget& budget) {
  stiffener_.stiffen(constraints, pairs, bodies, tuning);
  joints.prepare(all, attachments, bodies, tuning);
  if (bodies.slots.size() == 1) return;

  budget.charge(Work::kJoints, static_cast<std::int64_t>(joints.awake_count()) *
                                   price::kJointSubstep * (tuning.substeps + 1));
  fill_batches(tuning, budget);
  bodies.displacements.assign(bodies.slots.size(), Float4{});
  bodies.free_velocities.resize(bodies.slots.size());
  const ContactWork work = {std::span(batches_).first(batch_count_),
                            reinterpret_cast<Float4*>(constraints.data()),
                            bodies.velocities.data(),
                            bodies.displacements.data(),
                            bodies.inverse_masses.data(),
                            Softness::of(tuning.contact_hertz, kContactDamping, tuning.substep_dt),
                            1 / tuning.substep_dt,
                            tuning.max_push_speed};

  const bool bouncy = !restitution.empty();
  if (bouncy) restitution.prepare();
  for (int substep = 0; substep < tuning.substeps; ++substep) {
    if (bouncy) restitution.play_blows(substep);
    integrate_velocities(tuning.substep_dt, substep > 0);
    if (substep == 0) kernels_.prepare(work);
    joints.warm_start(bodies);

    joints.solve_biased(bodies);
    if (bouncy) restitution.before_biased();
    kernels_.solve_biased(work);
    for (std::size_t i = 1; i < bodies.slots.size(); ++i) {
      bodies.displacements[i] += bodies.velocities[i] * tuning.substep_dt;
    }
    joints.relax(bodies);
    if (bouncy) restitution.before_relax();
    kernels_.relax(work);
  }
  kernels_.store(work);
  if (bouncy) restitution.finish();
}

void Solver::write_back(Bodies& all, BroadPhase& broad_phase, const Tuning& tuning) const {
  constexpr std::size_t kLookahead = 8;
  const Float4 most = {tuning.max_speed, tuning.max_speed, tuning.max_angular_speed};
  for (std::size_t i = 1; i < bodies.slots.size(); ++i) {
    const Slot upcoming = bodies.slots[std::min(i + kLookahead, bodies.slots.size() - 1)];
    prefetch(all.motion[upcoming], all.sims[upcoming]);
    broad_phase.prefetch_fit(
        all.sims[bodies.slots[std::min(i + kLookahead / 2, bodies.slots.size() - 1)]].first_proxy);

    const Slot slot = bodies.slots[i];
    if (!all.sims[slot].dynamic()) continue;
    const Float4 velocity = sanitize(bodies.velocities[i], most);
    const Float4 displacement = sanitize(bodies.displacements[i], most);
    BodyMotion& motion = all.motion[slot];
    motion.velocity = {velocity[0], velocity[1]};
    motion.angular_velocity = velocity[2];
    motion.translation = {displacement[0], displacement[1]};
    motion.delta_angle = displacement[2];
    broad_phase.fit(all.sims[slot].first_proxy, motion);
  }
  broad_phase.reinsert();
}

}  // namespace tickbox
