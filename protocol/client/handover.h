#pragma once

#include <span>
#include <vector>

#include "protocol/client/state.h"

namespace tickbox::client {

/// When a prediction stops or starts, as at a pause, a resume or the end, bodies are drawn at
/// another time than in the frame before. This turns that jump into a glide.
class Handover {
 public:
  /// Call for every frame. `kept` is the share of a glide that has outlasted the time since the
  /// last.
  void apply(std::span<Placed> bodies, bool predicts, double kept);
  /// Nothing will glide from the last frame.
  void forget() { drawn_.clear(); }

 private:
  struct Drawn {
    EntityId key = 0;
    std::uint32_t teleports = 0;
    Pose pose;
    Pose offset;
  };

  bool predicted_ = false;
  bool ever_predicted_ = false;
  double left_ = 0;  // of the latest glide
  std::vector<Drawn> drawn_;
  std::vector<Drawn> drawing_;
};

}  // namespace tickbox::client
