#include "sim/collision/sweep.h"

#include <limits>

namespace tickbox {

// Conservative advancement (Mirtich, 1996): no impact can come before the gap along the normal has
// closed at the fastest rate that the motion allows.
std::optional<Impact> first_impact(const Encounter& encounter, const Manifold& start,
                                   float distance, float tolerance) {
  constexpr int kMaxAdvances = 32;
  constexpr float kAnyDistance = std::numeric_limits<float>::max();

  Impact impact{0, start};
  for (int i = 0; i < kMaxAdvances; ++i) {
    const float gap = impact.manifold.distance - distance;
    if (gap <= tolerance) break;
    const float closing = encounter.closing(impact.manifold.normal);
    if (closing * (1 - impact.fraction) <= gap) return std::nullopt;
    impact.fraction += gap / closing;
    impact.manifold = encounter.manifold_at(impact.fraction, kAnyDistance);
  }
  if (impact.manifold.count == 0) impact.manifold = encounter.manifold_at(0, kAnyDistance);
  return impact;
}

std::optional<Passage> passage_of(const Encounter& encounter, float stride) {
  constexpr float kMaxStretches = 64;
  const int stretches = static_cast<int>(std::min(encounter.swing() / stride + 1, kMaxStretches));
  const float share = 1 / static_cast<float>(stretches);

  std::optional<Passage> whole;
  for (int i = 0; i < stretches; ++i) {
    const float from = static_cast<float>(i) * share;
    const auto part =
        cast_shape(encounter.a.shape, encounter.pose_of(encounter.a, from), encounter.b.shape,
                   encounter.pose_of(encounter.b, from), encounter.shift() * share);
    if (!part) continue;
    if (!whole) whole = {from + part->enter * share, 0, part->normal};
    whole->exit = std::min(from + part->exit * share, 1.F);
  }
  return whole;
}

}  // namespace tickbox
