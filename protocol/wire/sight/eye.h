#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "protocol/wire/sight/blockers.h"
#include "protocol/wire/sight/shadow.h"
#include "protocol/wire/sight/target.h"

namespace tickbox::vision {

/// Lines of sight from one point. It sees a target if a straight line reaches any part of its
/// outline past the blockers. As for a ray, a collider that the eye is inside blocks nothing.
///
/// It remembers what hid each target, since that nearly always hides it in the next tick too.
class Eye {
 public:
  /// In a tick, it may test so many boxes and edges, and so many more for each target. A target for
  /// which they run out is not seen.
  static constexpr std::int64_t kStepsPerTick = 20'000;
  static constexpr std::int64_t kStepsPerTarget = 250;

  /// `blockers` must outlive it, and stay where they are.
  explicit Eye(const Blockers& blockers) : blockers_(&blockers) {}

  /// Call once the blockers are up to date. The entity `body` does not block its sight.
  void open(const World& world, Vec2 at, EntityId body);

  bool sees(const Target& target) {
    steps_ += kStepsPerTarget;
    const Occluders& last = occluders_[target.id & (occluders_.size() - 1)];
    return !covers(last[0], target) && look_at(target);
  }

 private:
  using Occluders = std::array<Blockers::Key, 2>;  // the latest first
  struct CachedShadow {
    Blockers::Key key = Blockers::kNone;
    Shadow shadow;
  };
  class Look;

  bool covers(Blockers::Key key, const Target& target) {
    const Blocker* blocker = blockers_->find(key);
    return blocker != nullptr && blocker->entity != target.id &&
           shadow_of(key, *blocker).covers(target.pose.position - at_, target.reach + 4 * skin_);
  }
  const Shadow& shadow_of(Blockers::Key key, const Blocker& blocker) {
    CachedShadow& cached = shadows_[key % shadows_.size()];
    if (cached.key != key) cached = {key, cast_shadow(blocker)};
    return cached.shadow;
  }
  Shadow cast_shadow(const Blocker& blocker);
  bool look_at(const Target& target);

  const Blockers* blockers_;
  Vec2 at_;
  EntityId body_ = 0;
  float skin_ = 0;
  float sinking_ = 0;  // how deep a contact can be
  std::int64_t steps_ = 0;
  std::array<CachedShadow, 61> shadows_;  // of this tick
  std::vector<Occluders> occluders_;      // by the low bits of a target's id
  std::vector<Stretch> gaps_;             // keeps its memory between looks
};

/// The size of a table that has a slot for nearly every actor, by the low bits of its id.
std::size_t slots_for_actors(const World& world);

}  // namespace tickbox::vision
