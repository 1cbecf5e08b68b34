#include "protocol/client/handover.h"

#include <utility>

namespace tickbox::client {

void Handover::apply(std::span<Placed> bodies, bool predicts, double kept) {
  constexpr double kNegligible = 1e-5;
  // The first prediction comes with the player's entity, which must fit what is around it at once.
  const bool starts = std::exchange(predicted_, predicts) != predicts && ever_predicted_;
  ever_predicted_ = ever_predicted_ || predicts;
  left_ = starts ? 1 : left_ * kept;
  if (left_ > kNegligible) {
    std::ranges::sort(drawn_, {}, &Drawn::key);
  } else {
    drawn_.clear();
  }

  drawing_.clear();
  for (Placed& placed : bodies) {
    Pose& pose = placed.pose;
    Pose offset;
    const auto before = std::ranges::lower_bound(drawn_, placed.key, {}, &Drawn::key);
    if (before != drawn_.end() && before->key == placed.key &&
        before->teleports == placed.body->teleports) {
      const Pose whole = starts ? Pose{before->pose.x - pose.x, before->pose.y - pose.y,
                                       shortest_turn(pose.angle, before->pose.angle)}
                                : before->offset;
      offset = {whole.x * kept, whole.y * kept, whole.angle * kept};
      pose = {pose.x + offset.x, pose.y + offset.y, pose.angle + offset.angle};
    }
    drawing_.push_back({placed.key, placed.body->teleports, pose, offset});
  }
  drawn_.swap(drawing_);
}

}  // namespace tickbox::client
