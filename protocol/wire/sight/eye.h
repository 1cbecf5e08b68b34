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

  bool sees(const Target& target) { return !still_misses(target) && finds(target); }

  // The two halves of `sees`. The first has no branch to mispredict, so it can sift a crowd.
  /// Whether what hid the target last time hides all of it now.
  [[gnu::always_inline]] bool still_misses(const Target& target) const {
    return few_ && panorama_.still_hides(heart_of(target), halo_of(target),
                                         hints_[target.id & (hints_.size() - 1)]);
  }
  bool finds(const Target& target);

 private:
  using Occluders = std::array<Blockers::Key, 2>;  // the latest first
  struct CachedShadow {
    Blockers::Key key = Blockers::kNone;
    std::uint32_t opening = 0;
    Shadow shadow;
  };
  class Look;

  Vec2 heart_of(const Target& target) const { return target.pose.position - at_ + target.heart; }
  float halo_of(const Target& target) const { return target.halo + 4 * skin_; }
  bool covers(Blockers::Key key, const Target& target) {
    const Blocker* blocker = blockers_->find(key);
    return blocker != nullptr && blocker->entity != target.id &&
           shadow_of(key, *blocker).covers(target.pose.position - at_, target.reach + 4 * skin_);
  }
  const Shadow& shadow_of(Blockers::Key key, const Blocker& blocker) {
    CachedShadow& cached = shadows_[key % shadows_.size()];
    if (cached.key != key || cached.opening != openings_) {
      cached = {key, openings_, cast_shadow(blocker)};
    }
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
  std::uint32_t openings_ = 0;
  bool few_ = false;  // the panorama has all the blockers
  Panorama panorama_;
  std::vector<std::uint8_t> hints_;  // for the panorama, by the low bits of a target's id
  std::array<CachedShadow, 61> shadows_;
  std::vector<Occluders> occluders_;  // by the low bits of a target's id
  std::vector<Stretch> gaps_;         // keeps its memory between looks
};

/// The size of a table that has a slot for nearly every actor, by the low bits of its id.
std::size_t slots_for_actors(const World& world);

}  // namespace tickbox::vision
