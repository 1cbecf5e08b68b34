#include "sim/physics/body/paths.h"

#include <algorithm>

namespace tickbox {

std::span<const Waypoint>::iterator Path::first_after(float fraction) const {
  return std::partition_point(corners_.begin(), corners_.end(),
                              [&](const Waypoint& corner) { return corner.fraction <= fraction; });
}

Waypoint Path::after(float fraction) const {
  const auto corner = first_after(fraction);
  return corner != corners_.end() ? *corner : Waypoint{1, whole_.translation, whole_.delta_angle};
}

float Path::length(float extent) const {
  float sum = 0;
  for (Waypoint from; from.fraction < 1;) {
    const Waypoint to = after(from.fraction);
    sum += tickbox::length(to.offset - from.offset) + std::abs(to.turn - from.turn) * extent;
    from = to;
  }
  return sum;
}

Sweep Path::leg(float from, float to, Vec2 origin) const {
  const auto next = first_after(from);
  const Waypoint start = next != corners_.begin() ? *(next - 1) : Waypoint{};
  const Waypoint end = after(from);
  const float before = (from - start.fraction) / (end.fraction - start.fraction);
  const float share = (to - from) / (end.fraction - start.fraction);

  Sweep local = whole_;
  local.centre -= origin;
  Sweep leg = local.moved(lerp(start.offset, end.offset, before),
                          start.turn + (end.turn - start.turn) * before);
  leg.translation = (end.offset - start.offset) * share;
  leg.delta_angle = (end.turn - start.turn) * share;
  return leg;
}

void Paths::start(bool any_sensor) {
  wanted_ = any_sensor;
  added_.clear();
  corners_.clear();
}

void Paths::add(Slot slot, const Waypoint& corner) {
  if (!wanted_ || !(corner.fraction > 0 && corner.fraction < 1)) return;
  added_.push_back({slot, static_cast<std::uint32_t>(added_.size()), corner});
}

void Paths::add_trail(Slot slot, std::span<const Vec2> points, Vec2 drift) {
  if (!wanted_ || points.size() < 2) return;
  const auto leg_to = [&](std::size_t i) {
    return length(i > 0 ? points[i] - points[i - 1] : points[0]);
  };
  float total = 0;
  for (std::size_t i = 0; i < points.size(); ++i) total += leg_to(i);
  if (total == 0) return;

  float covered = 0;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    covered += leg_to(i);
    add(slot, {covered / total, points[i] + drift * (covered / total), 0});
  }
}

void Paths::finish(const Bodies& bodies, BroadPhase& broad_phase, PhysicsBudget& budget) {
  if (added_.empty()) return;
  std::sort(added_.begin(), added_.end(), [](const Added& a, const Added& b) {
    return std::pair(a.slot, a.order) < std::pair(b.slot, b.order);
  });
  std::size_t boxes = 0;
  for (const Added& added : added_) {
    corners_.push_back(added.corner);
    boxes += bodies.configs[added.slot].pieces().size();
  }
  budget.charge(Work::kSweeps, price::kAwakePiece * boxes);

  for (std::size_t i = 0; i < added_.size(); ++i) {
    const Slot slot = added_[i].slot;
    if (i > 0 && added_[i - 1].slot == slot) continue;
    const Path path = of(bodies, slot);
    for (float from = 0; from < 1;) {
      const float to = path.next_corner(from);
      broad_phase.cover(bodies.sims[slot].first_proxy, path.leg(from, to, {}));
      from = to;
    }
  }
  broad_phase.reinsert();
}

Path Paths::of(const Bodies& bodies, Slot slot) const {
  const auto first = std::partition_point(added_.begin(), added_.end(),
                                          [&](const Added& added) { return added.slot < slot; });
  const auto last = std::partition_point(first, added_.end(),
                                         [&](const Added& added) { return added.slot == slot; });
  return {bodies.motion[slot],
          std::span(corners_).subspan(static_cast<std::size_t>(first - added_.begin()),
                                      static_cast<std::size_t>(last - first))};
}

}  // namespace tickbox
