#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/world/entity.h"

namespace tickbox {

/// Where the bodies that can move were in the last few ticks.
class History {
 public:
  struct PastPose {
    EntityId entity = 0;
    Vec2 position;
    float angle = 0;
  };

  /// However long a game asks to remember, the oldest ticks go when they hold more than this.
  static constexpr std::size_t kMaxPoses = 4'000'000;

  /// Remembers the ends of this many ticks.
  explicit History(Tick span) : span_(span) {}
  Tick span() const { return span_; }

  /// Adds the tick that has just ended.
  void record(std::span<const Entity* const> entities, const Physics& physics);
  bool empty() const { return frames_.empty(); }
  /// In id order, `age` ≥ 1 ticks ago, or as long ago as is remembered. It must not be `empty`.
  std::span<const PastPose> poses(Tick age) const;

  std::uint64_t hash() const;
  void walk(Archive& archive);

 private:
  struct Frame {
    std::vector<PastPose> poses;
    std::uint64_t digest = 0;
  };
  void seal(Frame& frame);

  Tick span_;
  std::vector<Frame> frames_;  // the oldest first
  std::size_t pose_count_ = 0;
};

}  // namespace tickbox
