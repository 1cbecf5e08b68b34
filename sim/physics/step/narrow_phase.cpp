#include "sim/physics/step/narrow_phase.h"

#include "sim/physics/character/obstacle.h"
#include "sim/physics/step/character_contact.h"
#include "sim/physics/step/curved_contact.h"
#include "sim/physics/step/pairs.h"

namespace tickbox {
namespace {

bool is_sleeper(const Proxy& proxy) { return proxy.kind == BodyKind::kDynamic && !proxy.awake; }

}  // namespace

std::span<const Slot> NarrowPhase::find_contacts() {
  solver_.reset(state_.bodies);
  restitution_solver_.clear();
  contacts_.clear();
  begin_data_.assign(1, {});
  lost_.clear();
  doubts_.clear();
  disturbed_.clear();
  burials_.clear();
  sunk_.clear();
  shadows_.clear();
  start_manifolds_.clear();
  match_pairs(
      state_, PairKind::kSolved,
      [this](std::span<const Pair> pairs, const Contact* previous) {
        return update_pair(pairs, previous);
      },
      [this](const Contact& contact) { drop_contact(contact); });
  if (disturbed_.empty()) {
    if (!burials_.empty()) clear_ways_out();
    shadows_.drop_shaded(solver_, state_.tuning, state_.budget);
  }
  return disturbed_;
}

// The pieces of a buried polygon that meet the wall from its far side must not hold it back.
void NarrowPhase::clear_ways_out() {
  std::stable_sort(burials_.begin(), burials_.end(),
                   [](const Burial& x, const Burial& y) { return x.colliders < y.colliders; });
  for (std::size_t i = 1; i < begin_data_.size(); ++i) {
    const Burial* burial = find_burial(burials_, collider_key(contacts_[begin_data_[i].contact]));
    Constraint& constraint = solver_.constraints[i];
    if (burial == nullptr ||
        dot(burial->normal, {constraint.axis[0], constraint.axis[1]}) > -0.1F) {
      continue;
    }
    constraint.impulses = Float4{};
    solver_.pairs[i] = {};
  }
}

void NarrowPhase::drop_contact(const Contact& contact) {
  if (contact.touching) lost_.push_back(&contact);
  for (const Contact::Side& side : {contact.a, contact.b}) {
    const BodySim& sim = state_.bodies.sims[side.body];
    if (state_.alive(side) && sim.dynamic() && !sim.awake()) disturbed_.push_back(side.body);
  }
}

bool NarrowPhase::update_pair(std::span<const Pair> pairs, const Contact* previous) {
  const Pair& pair = pairs.front();
  const Proxy& a = state_.broad_phase.proxy(pair.a);
  const Proxy& b = state_.broad_phase.proxy(pair.b);
  const SweptPair swept_pair = state_.swept_pair(a, b);
  Impact impact = {0, start_manifolds_.take(pairs, swept_pair)};
  const float start_distance = impact.manifold.distance;
  const bool near = find_impact(swept_pair, pushes_.jam_together(a.body, b.body), impact);
  if (swept_pair.samples > 0) {
    state_.budget.charge(Work::kContacts, price::kSample * swept_pair.samples);
  }
  if (!near || state_.connects(a.body, b.body)) return false;
  const Exposure exposure = expose(pair, swept_pair, previous != nullptr, impact);
  if (exposure == Exposure::kHidden || !stays_solid(a, b, exposure, previous != nullptr, impact)) {
    return false;
  }

  state_.budget.charge(Work::kContacts, price::kConstraint);
  contacts_.push_back(previous != nullptr ? *previous
                                          : new_contact(state_, pair, PairKind::kSolved));
  if (handle_sleeper(a, b, previous, impact)) return true;
  add_constraint(a, b, swept_pair, impact, exposure);
  begin_data_.back().start_distance = start_distance;
  return true;
}

Exposure NarrowPhase::expose(const Pair& pair, const SweptPair& swept_pair, bool had_contact,
                             Impact& impact) {
  const Proxy& a = state_.broad_phase.proxy(pair.a);
  const Proxy& b = state_.broad_phase.proxy(pair.b);
  if (!has_seams(a) && !has_seams(b)) return Exposure::kExposed;
  if (impact.manifold.distance < -state_.tuning.resting_depth) {
    if (const auto way_out = unbury(state_, a, b, swept_pair, impact.manifold)) {
      impact.manifold = *way_out;
      burials_.push_back(
          {collider_key(new_contact(state_, pair, PairKind::kSolved)), way_out->normal});
      return Exposure::kExposed;
    }
  }
  return smooth_seams(state_, a, b, swept_pair, had_contact, impact);
}

// A row that has `jammed` closes up, whatever the sweeps say.
bool NarrowPhase::find_impact(const SweptPair& swept_pair, bool jammed, Impact& impact) const {
  const Tuning& tuning = state_.tuning;
  const Manifold& start = impact.manifold;
  if (start.distance <= tuning.touch_gap) return true;

  const bool near = start.distance <= tuning.contact_gap;
  if (near && length(swept_pair.translation()) + swept_pair.rotation_bound() <= tuning.contact_gap)
    return true;

  if (swept_pair.approach_bound(start.normal) >= start.distance) {
    if (const auto hit = time_of_impact(swept_pair, start, 0, tuning.precision)) {
      impact = *hit;
      return true;
    }
  }
  if (!near && !jammed) return false;
  if (!near) impact.manifold = swept_pair.manifold_at(0, tuning.world_edge);
  leave_room_to_pass(swept_pair, tuning, impact.manifold);
  return true;
}

bool NarrowPhase::stays_solid(const Proxy& a, const Proxy& b, Exposure exposure, bool was_solid,
                              const Impact& impact) const {
  if (!has_one_way(a, b)) return true;
  // A body that is already inside a one-way collider is passing through it.
  return exposure == Exposure::kExposed && faces_solid_side(state_, a, b, impact.manifold.normal) &&
         (was_solid || impact.manifold.distance > -state_.tuning.resting_depth);
}

// Returns whether either body is asleep. It stays asleep only if the contact is unchanged and the
// awake body is neither dynamic nor moving.
bool NarrowPhase::handle_sleeper(const Proxy& a, const Proxy& b, const Contact* previous,
                                 const Impact& impact) {
  if (!is_sleeper(a) && !is_sleeper(b)) return false;
  const Proxy& sleeper = is_sleeper(a) ? a : b;
  const Proxy& other = is_sleeper(a) ? b : a;
  const float distance = impact.manifold.distance;
  const bool as_before =
      previous != nullptr && distance > -state_.tuning.contact_gap &&
      (previous->touching ? distance <= state_.tuning.resting_depth : distance > 0);
  if (!as_before || other.kind == BodyKind::kDynamic || state_.bodies.motion[other.body].moves()) {
    disturbed_.push_back(sleeper.body);
  }
  return true;
}

void NarrowPhase::add_constraint(const Proxy& a, const Proxy& b, const SweptPair& swept_pair,
                                 const Impact& impact, Exposure exposure) {
  const Tuning& tuning = state_.tuning;
  const Manifold& manifold = impact.manifold;
  const Vec2 normal = manifold.normal;
  const Vec2 centre_a = swept_pair.centre_of(swept_pair.a, impact.fraction);
  const Vec2 centre_b = swept_pair.centre_of(swept_pair.b, impact.fraction);
  const BodyMotion& motion_a = state_.bodies.motion[a.body];
  const BodyMotion& motion_b = state_.bodies.motion[b.body];

  const Vec2 first = manifold.points[0];
  const Vec2 second = manifold.points[manifold.count - 1];
  const Float4 arms = {cross(first - centre_a, normal), cross(first - centre_b, normal),
                       cross(second - centre_a, normal), cross(second - centre_b, normal)};
  std::array<float, 2> separations = manifold.separations;
  for (std::size_t i = 0; i < 2 && impact.fraction > 0; ++i) {
    // Extrapolates back to the start of the step, along the straight line that the solver assumes.
    const float opening = dot(swept_pair.translation(), normal) +
                          motion_b.delta_angle * arms[2 * i + 1] -
                          motion_a.delta_angle * arms[2 * i];
    separations[i] = std::max(separations[i] - opening * impact.fraction, 0.F);
  }
  if (manifold.count == 1) separations[1] = tuning.world_edge;
  const float margin =
      arrival_margin(state_, a, b, swept_pair, normal, std::min(separations[0], separations[1]));
  for (float& separation : separations) separation += margin;

  // Friction acts at the point that is nearer to touching, or between two that both do.
  const float lean = manifold.count == 1
                         ? 1
                         : (manifold.separations[1] - manifold.separations[0]) / tuning.contact_gap;
  const Vec2 point = lerp(second, first, std::clamp(0.5F + lean, 0.F, 1.F));
  const Vec2 velocity_a =
      motion_a.velocity + perpendicular(point - centre_a) * motion_a.angular_velocity;
  const Vec2 velocity_b =
      motion_b.velocity + perpendicular(point - centre_b) * motion_b.angular_velocity;
  const Vec2 gained =
      (motion_b.acceleration - motion_a.acceleration) * (impact.fraction * tuning.dt);
  begin_data_.push_back({static_cast<std::uint32_t>(contacts_.size() - 1), impact.fraction,
                         point + motion_a.centre, -dot(velocity_b - velocity_a + gained, normal),
                         margin});

  const Contact& contact = contacts_.back();
  const ContactResponse response = exposure == Exposure::kBuried
                                       ? ContactResponse::kNone
                                       : contact_response(state_, a, b, normal);
  const float friction = pushes_.limit_friction(a.body, b.body, normal,
                                                std::sqrt(a.piece->friction * b.piece->friction));
  solver_.constraints.push_back(
      {.axis = Float4{normal.x, normal.y, separations[0], separations[1]},
       .arms = arms,
       .tangent = Float4{dot(point - centre_a, normal), dot(point - centre_b, normal),
                         response == ContactResponse::kFull ? friction : 0},
       .impulses = Float4{contact.impulses[0], contact.impulses[1], contact.impulses[2]} *
                   tuning.impulse_scale,
       .totals = Float4{0, 0, separations[0], separations[1]}});
  if (response == ContactResponse::kNone) {
    solver_.constraints.back().impulses = Float4{};
    solver_.pairs.emplace_back();
    return;
  }
  // Only a moving wall, a joint or a swing can turn a face steadily.
  const bool may_turn = a.kind == BodyKind::kKinematic || b.kind == BodyKind::kKinematic ||
                        state_.pass == Pass::kSlice || !state_.joints.empty();
  if (contact.touching && impact.fraction == 0) {
    Constraint& constraint = solver_.constraints.back();
    const bool turned = may_turn && aim_at_mid_turn(state_, a, b, constraint);
    if (!turned && manifold.count == 1 && contact.impulses[0] > 0) {
      aim_at_mid_roll(state_, a, b, first - centre_a, constraint);
    }
  }
  if (is_belt(*a.piece) || is_belt(*b.piece)) run_belts(a, b, contact, solver_.constraints.back());
  const std::uint32_t index_a = solver_.bodies.index_of(state_.bodies, a.body, tuning.dt);
  solver_.pairs.push_back({index_a, solver_.bodies.index_of(state_.bodies, b.body, tuning.dt)});
  if (manifold.distance < -tuning.touch_gap) note_sunk(a, b);

  const float restitution = std::max(a.piece->restitution, b.piece->restitution);
  const auto index = static_cast<std::uint32_t>(solver_.pairs.size() - 1);
  if (restitution > 0)
    restitution_solver_.add_contact(index, restitution, BallPair::of(swept_pair));
  if (impact.fraction > 0 || begin_data_.back().speed * tuning.dt > tuning.contact_gap) {
    // Joints bend a path in ways that are not foreseen.
    const bool free = state_.joints.of(a.body).empty() && state_.joints.of(b.body).empty();
    shadows_.add({index, impact.fraction, restitution, free && impact.fraction > 0}, swept_pair);
  }
}

void NarrowPhase::note_sunk(const Proxy& a, const Proxy& b) {
  const Proxy& mover = a.kind == BodyKind::kDynamic ? a : b;
  if (mover.piece->outline != nullptr && is_static_or_kinematic(&mover == &a ? b : a)) {
    sunk_.push_back(state_.bodies.sims[mover.body].solver_index);
  }
}

void NarrowPhase::run_belts(const Proxy& a, const Proxy& b, const Contact& contact,
                            Constraint& constraint) {
  const auto surface_velocity = [&](const Proxy& proxy) {
    return rotate(state_.bodies.motion[proxy.body].rotation, proxy.piece->surface_velocity);
  };
  const Vec2 relative = surface_velocity(b) - surface_velocity(a);
  const float slip = cross({constraint.axis[0], constraint.axis[1]}, relative);
  constraint.tangent[3] = bounded(slip, state_.tuning.max_speed);

  // What a belt drags at is not at rest, even if it is held or creeps.
  constexpr float kRounding = 0.01F;  // of the belt's velocity, on a face that lies across it
  const float grip = constraint.tangent[2] * (contact.impulses[0] + contact.impulses[1]);
  if (grip > 0 && std::abs(slip) > kRounding * length(relative)) {
    for (const Slot slot : {a.body, b.body}) {
      if (state_.bodies.sims[slot].dynamic()) state_.bodies.motion[slot].still_steps = 0;
    }
  }
}

void NarrowPhase::finish() {
  const Tuning& tuning = state_.tuning;
  for (const Contact* contact : lost_) end(*contact);
  for (const RestitutionSolver::Blow& blow : restitution_solver_.first_blows()) {
    begin_data_[blow.constraint].fraction = blow.fraction;
    begin_data_[blow.constraint].speed = blow.speed;
  }
  if (!sunk_.empty()) take_back_parting_speed(state_, solver_, restitution_solver_, sunk_);

  for (std::size_t i = 1; i < begin_data_.size(); ++i) {
    const Constraint& solved = solver_.constraints[i];
    BeginData& begin_data = begin_data_[i];
    Contact& contact = contacts_[begin_data.contact];
    const bool sound = std::isfinite(solved.impulses[0] + solved.impulses[1] + solved.impulses[2]);
    const Float4 impulses = sound ? solved.impulses / tuning.impulse_scale : Float4{};
    contact.impulses = {impulses[0], impulses[1], impulses[2]};

    const bool pushed = solved.totals[0] + solved.totals[1] > 0;
    const float at_start = std::min(solved.totals[2], solved.totals[3]);
    const float at_end = std::min(solved.axis[2], solved.axis[3]) - begin_data.margin;
    const bool touching = pushed || at_start < -tuning.resting_depth ||
                          (contact.touching ? at_end <= tuning.contact_gap
                                            : std::min(at_start, at_end) <= tuning.touch_gap);
    if (touching && !contact.touching && state_.events.may_merge(contact)) {
      begin_data.from_afar =
          comes_from_afar(state_, contact, begin_data.fraction, begin_data.speed);
    }
    if (touching ? begin_data.start_distance > tuning.contact_gap : begin_data.start_distance < 0) {
      doubts_.push_back({i, touching, pushed});
    } else if (touching != contact.touching) {
      toggle(contact, i);
    }
  }
  state_.contacts.active(PairKind::kSolved).swap(contacts_);
}

void NarrowPhase::resolve_doubts() {
  for (const Doubt& doubt : doubts_) {
    const BeginData& begin_data = begin_data_[doubt.constraint];
    Contact& contact = state_.contacts.active(PairKind::kSolved)[begin_data.contact];
    const bool touching = doubt.touching ? have_met(state_, solver_.bodies, contact,
                                                    begin_data.start_distance, doubt.pushed)
                                         : ends_overlapping(state_, contact);
    if (touching != contact.touching) toggle(contact, doubt.constraint);
    // As one piece is pushed out of an overlap, another may swing into it.
    if (!touching && !doubt.touching && !contact.single_piece) {
      parted_.push_back(collider_key(contact));
    }
  }
}

void NarrowPhase::end(const Contact& contact) {
  state_.events.end(contact);
  if (state_.pass == Pass::kSlice || state_.tuning.steps_per_tick > 1) {
    parted_.push_back(collider_key(contact));
  }
}

void NarrowPhase::toggle(Contact& contact, std::size_t constraint) {
  contact.touching = !contact.touching;
  if (!contact.touching) {
    end(contact);
    return;
  }
  const BeginData& begin_data = begin_data_[constraint];
  const Float4 axis = solver_.constraints[constraint].axis;
  CollisionEvent& event = state_.events.begin(contact, begin_data.fraction, begin_data.from_afar);
  event.point = begin_data.point;
  event.normal = {axis[0], axis[1]};
  event.speed = std::max(begin_data.speed, 0.F);
}

}  // namespace tickbox
