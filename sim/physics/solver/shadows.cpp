#include "sim/physics/solver/shadows.h"

#include "sim/physics/solver/solver.h"

namespace tickbox {
namespace {

Float4 whole_move(const Sweep& sweep) {
  return Float4{sweep.translation.x, sweep.translation.y, sweep.delta_angle};
}

}  // namespace

void Shadows::clear() {
  hits_.clear();
  swept_pairs_.clear();
}

void Shadows::add(const Hit& hit, const SweptPair& swept_pair) {
  hits_.push_back(hit);
  swept_pairs_.push_back(swept_pair);
}

void Shadows::drop_shaded(Solver& solver, const Tuning& tuning, PhysicsBudget& budget) {
  if (hits_.size() < 2 || std::ranges::none_of(hits_, &Hit::speculative)) return;
  bends_.assign(solver.bodies.slots.size(), {});
  changes_.assign(bends_.size(), Float4{});
  for (const Hit& hit : hits_) {
    const auto [a, b] = solver.pairs[hit.constraint];
    for (const std::uint32_t body : {a, b}) {
      if (hit.speculative && solver.bodies.dynamic(body)) ++bends_[body].hits_left;
    }
  }
  // A hit matters only if one of its bodies has another that may be in its shadow.
  order_.clear();
  for (std::uint32_t i = 0; i < hits_.size(); ++i) {
    const auto [a, b] = solver.pairs[hits_[i].constraint];
    if (bends_[a].hits_left + bends_[b].hits_left > 0) order_.push_back(i);
  }
  std::sort(order_.begin(), order_.end(), [this](std::uint32_t x, std::uint32_t y) {
    return std::pair(hits_[x].fraction, x) < std::pair(hits_[y].fraction, y);
  });

  for (const std::uint32_t index : order_) {
    const Hit& hit = hits_[index];
    const ConstrainedPair pair = solver.pairs[hit.constraint];
    for (const std::uint32_t body : {pair.a, pair.b}) {
      if (hit.speculative && solver.bodies.dynamic(body)) --bends_[body].hits_left;
    }
    const float bent = std::max(bends_[pair.a].since, bends_[pair.b].since);
    if (hit.speculative && bent >= 0 &&
        misses(swept_pairs_[index], pair, std::min(bent, hit.fraction), tuning, budget)) {
      Constraint& constraint = solver.constraints[hit.constraint];
      constraint.axis[2] = constraint.axis[3] = tuning.world_edge;
      constraint.impulses = Float4{};
    } else if (bends_[pair.a].hits_left + bends_[pair.b].hits_left > 0) {
      strike(hit, swept_pairs_[index], std::max(bent, 0.F), solver, tuning, budget);
    }
  }
}

Sweep Shadows::rest_of(const Sweep& sweep, const Bend& bend, float from, Vec2 origin) {
  const Float4 move = whole_move(sweep) + bend.change;
  const Float4 start = bend.shift + move * from;
  Sweep rest = sweep;
  rest.centre -= origin;
  rest.translation = Vec2{move[0], move[1]} * (1 - from);
  rest.delta_angle = move[2] * (1 - from);
  return rest.moved({start[0], start[1]}, start[2]);
}

// The bends are rough, so a close pass keeps its contact.
bool Shadows::misses(const SweptPair& swept_pair, ConstrainedPair pair, float from,
                     const Tuning& tuning, PhysicsBudget& budget) const {
  const SweptShape& a = swept_pair.a;
  const SweptShape& b = swept_pair.b;
  const Sweep rest_a = rest_of(a.sweep, bends_[pair.a], from, a.sweep.centre);
  const Sweep rest_b = rest_of(b.sweep, bends_[pair.b], from, a.sweep.centre);
  const SweptPair rest = {
      {a.shape, rest_a, a.max_extent}, {b.shape, rest_b, b.max_extent}, swept_pair.bias};
  const bool hits =
      time_of_impact(rest, rest.manifold_at(0, 0), tuning.resting_depth, tuning.touch_gap)
          .has_value();
  budget.charge(Work::kSweeps, price::kSample * (rest.samples + 1));
  return !hits;
}

void Shadows::strike(const Hit& hit, const SweptPair& swept_pair, float from, const Solver& solver,
                     const Tuning& tuning, PhysicsBudget& budget) {
  const Constraint& constraint = solver.constraints[hit.constraint];
  const ConstrainedPair pair = solver.pairs[hit.constraint];
  const Float4 move_a = whole_move(swept_pair.a.sweep) + bends_[pair.a].change;
  const Float4 move_b = whole_move(swept_pair.b.sweep) + bends_[pair.b].change;
  const auto gap = [&](std::size_t point, float time) {
    return constraint.axis[2 + point] +
           constraint.along_normal(point).of(bends_[pair.a].shift + move_a * time,
                                             bends_[pair.b].shift + move_b * time);
  };
  float time = 1;
  for (std::size_t point = 0; point < 2; ++point) {
    const float closing = -constraint.along_normal(point).of(move_a, move_b);
    if (closing > 0) time = std::min(time, from + std::max(gap(point, from), 0.F) / closing);
  }
  if (time == 1 || pair.a == pair.b) return;

  // A tip that hits a broad wall sets its body spinning, but the wall then stops the rest of it.
  Constraint blunt = constraint;
  const float size_a = swept_pair.a.shape.outer_radius;
  const float size_b = swept_pair.b.shape.outer_radius;
  if (size_b > size_a) blunt.arms[0] = blunt.arms[2] = 0;
  if (size_a > size_b) blunt.arms[1] = blunt.arms[3] = 0;
  impact_.clear();
  impact_.add_contact(blunt, pair, {move_a / tuning.dt, move_b / tuning.dt},
                      {gap(0, time) <= tuning.contact_gap, gap(1, time) <= tuning.contact_gap},
                      hit.restitution);
  const int passes = impact_.solve(solver.bodies.inverse_masses, changes_);
  budget.charge(Work::kSweeps, price::kBounce * (passes + 2));
  for (const std::uint32_t body : {pair.a, pair.b}) {
    const Float4 change = std::exchange(changes_[body], Float4{}) * (impact_.scale() * tuning.dt);
    if (!solver.bodies.dynamic(body) || !(impact_.scale() > 0)) continue;
    Bend& bend = bends_[body];
    bend.shift -= change * time;
    bend.change += change;
    bend.since = time;
  }
}

}  // namespace tickbox
