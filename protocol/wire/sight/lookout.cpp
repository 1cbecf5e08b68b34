#include "protocol/wire/sight/lookout.h"

#include <limits>

namespace tickbox::vision {

void Lookout::begin(std::uint32_t epoch) {
  epoch_ = epoch;
  members_.clear();
  viewpoints_.clear();
}

void Lookout::add_viewpoint(const World& world, Vec2 at, EntityId body,
                            std::optional<float> radius) {
  const float reach = radius.value_or(std::numeric_limits<float>::infinity());
  viewpoints_.push_back({at, reach * reach});
  if (viewpoints_.size() == 2)
    verdicts_.resize(std::max(verdicts_.size(), slots_for_actors(world)));
  if (world.game().players.sight_blockers == 0) return;
  if (eyes_.size() < viewpoints_.size()) eyes_.emplace_back(blockers_);
  eyes_[viewpoints_.size() - 1].open(world, at, body);
}

bool Lookout::would_see(const Target& target) {
  Verdict verdict;
  decide(verdict, target);
  return verdict.seen;
}

void Lookout::decide(Verdict& verdict, const Target& target) {
  const std::size_t count = viewpoints_.size();
  std::size_t index = verdict.witness < count ? verdict.witness : 0;
  verdict = {target.id, epoch_, verdict.witness, false};
  for (std::size_t asked = 0; asked < count; ++asked) {
    if (sees_from(index, target)) {
      verdict = {target.id, epoch_, static_cast<std::uint16_t>(index), true};
      return;
    }
    if (++index == count) index = 0;
  }
}

}  // namespace tickbox::vision
