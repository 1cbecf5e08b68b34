#include "protocol/wire/sight/lookout.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace tickbox::vision {
namespace {

template <class Visit>
void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

}  // namespace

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
  for (std::size_t index = 0; index < viewpoints_.size(); ++index) survey_from(index, actors);
  return seen_;
}

// No branch could predict which actors pass a sieve, so they are gathered as bits, 64 at a time.
void Lookout::survey_from(std::size_t index, std::span<const Target> actors) {
  const Viewpoint viewpoint = viewpoints_[index];
  for (std::size_t first = 0; first < actors.size(); first += 64) {
    const auto batch = actors.subspan(first, std::min<std::size_t>(actors.size() - first, 64));
    const auto seen = std::span(seen_).subspan(first);
    std::uint64_t in_reach = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      in_reach |= std::uint64_t{viewpoint.reaches(batch[i]) ? 1U - seen[i] : 0} << i;
    }
    if (eyes_.empty()) {
      for_each_bit(in_reach, [&](std::size_t i) { seen[i] = 1; });
      continue;
    }
    Eye& eye = eyes_[index];
    std::uint64_t missed = 0;
    for_each_bit(in_reach,
                 [&](std::size_t i) { missed |= std::uint64_t{eye.still_misses(batch[i])} << i; });
    for_each_bit(in_reach & ~missed, [&](std::size_t i) { seen[i] = eye.finds(batch[i]) ? 1 : 0; });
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
