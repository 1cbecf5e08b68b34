#pragma once

#include <vector>

#include "sim/physics/step/character_step.h"

namespace tickbox {

/// Reports events for the pairs that the solver ignores: sensors, kinematic bodies, and characters
/// against bodies that are not dynamic. It runs once every sweep is final.
class Overlaps {
 public:
  Overlaps(PhysicsState& state, const CharacterStep& characters)
      : state_(state), characters_(characters) {}

  void report();

 private:
  /// Each returns whether the pair touches at the end of the step, and reports any change.
  bool update_overlap(const Contact& contact, const Proxy& a, const Proxy& b);
  bool update_touch(const Contact& contact, const Proxy& a, const Proxy& b);
  /// Begins the collision if a swing has hit a character. Returns whether it has.
  bool begin_swipe(const Contact& contact, const Proxy& a, const Proxy& b);

  /// Each returns the time from the first overlap to the last. `only_crosses` says that the pair is
  /// apart at both ends of the step.
  std::optional<OverlapInterval> overlap_along(const SweptPair& swept_pair,
                                               bool only_crosses) const;
  std::optional<OverlapInterval> overlap_along(const Proxy& a, const Path& path_a, const Proxy& b,
                                               const Path& path_b, bool only_crosses) const;

  ShapeDistance final_distance(const Proxy& a, const Proxy& b) const;
  const CharacterBody* character_of(const Proxy& proxy) const;

  PhysicsState& state_;
  const CharacterStep& characters_;
  std::vector<Contact> contacts_;
};

}  // namespace tickbox
