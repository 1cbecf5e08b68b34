#include "protocol/wire/sight/lookout.h"

#include <limits>
#include <utility>

namespace tickbox::vision {

void Lookout::begin(std::uint32_t epoch) {
  epoch_ = epoch;
  surveyed_ = false;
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

std::span<const std::uint8_t> Lookout::survey(std::span<const Target> actors) {
  if (std::exchange(surveyed_, true)) return seen_;
  seen_.assign(actors.size(), 0);
  candidates_.resize(actors.size());
  for (std::size_t index = 0; index < viewpoints_.size(); ++index) survey_from(index, actors);
  return seen_;
}

// No branch could predict which actors pass a sieve, so each is written, and kept by counting it.
void Lookout::survey_from(std::size_t index, std::span<const Target> actors) {
  const Viewpoint viewpoint = viewpoints_[index];
  const std::span<std::uint8_t> seen = seen_;
  const std::span<std::uint32_t> candidates = candidates_;
  std::size_t in_reach = 0;
  for (std::uint32_t actor = 0; actor < actors.size(); ++actor) {
    candidates[in_reach] = actor;
    in_reach += viewpoint.reaches(actors[actor]) ? 1U - seen[actor] : 0;
  }
  if (eyes_.empty()) {
    for (const std::uint32_t actor : candidates.first(in_reach)) seen[actor] = 1;
    return;
  }
  Eye& eye = eyes_[index];
  std::size_t in_doubt = 0;
  for (const std::uint32_t actor : candidates.first(in_reach)) {
    candidates[in_doubt] = actor;
    in_doubt += eye.still_misses(actors[actor]) ? 0U : 1U;
  }
  for (const std::uint32_t actor : candidates.first(in_doubt)) {
    seen[actor] = eye.finds(actors[actor]) ? 1 : 0;
  }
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
