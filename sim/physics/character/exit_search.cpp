// The distance to the edge of a union of convex sets is easy to find along one direction. This
// samples the directions, and then narrows in on the best few.

#include "sim/physics/character/exit_search.h"

#include <array>
#include <limits>

#include "sim/collision/shape_query.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxExitBlockers = 2048;
constexpr int kMaxWidenings = 24;
constexpr std::size_t kExitSamples = 32;
constexpr std::size_t kRefinedSamples = 3;
constexpr int kRefinements = 14;
constexpr float kSampleAngle = 2 * kPi / kExitSamples;
constexpr float kNoExit = std::numeric_limits<float>::infinity();

struct Exit {
  float distance = kNoExit;
  float angle = 0;

  friend auto operator<=>(const Exit&, const Exit&) = default;
};

Vec2 direction_at(float angle) { return rotate(Rotation::of(angle), {1, 0}); }

class ExitSearch {
 public:
  /// Sees only the blockers within `reach`, so a longer way than that may not be free.
  ExitSearch(MoveQuery& query, const std::function<ExitRole(const Blocker&)>& role_of, float reach)
      : query_(query) {
    for (const Blocker& blocker : query.blockers_within(around({}, reach))) {
      const ExitRole role = role_of(blocker);
      if (role != ExitRole::kIgnored && blocker.nearest(query.offset()).distance <= reach) {
        parts_.emplace_back(&blocker, role);
      }
    }
  }

  std::size_t size() const { return parts_.size(); }

  /// Narrows in only on the ways that are shorter than `worthwhile`.
  Exit shortest(float worthwhile) {
    std::array<Exit, kExitSamples> samples;
    for (std::size_t i = 0; i < kExitSamples; ++i) {
      samples[i] = exit_at(static_cast<float>(i) * kSampleAngle - kPi);
    }
    std::vector<Exit> dips;
    for (std::size_t i = 0; i < kExitSamples; ++i) {
      const float beside = std::min(samples[(i + 1) % kExitSamples].distance,
                                    samples[(i + kExitSamples - 1) % kExitSamples].distance);
      if (samples[i].distance < kNoExit && samples[i].distance <= beside) {
        dips.push_back(samples[i]);
      }
    }
    std::sort(dips.begin(), dips.end());
    dips.resize(std::min(dips.size(), kRefinedSamples));
    Exit best;
    for (const Exit& dip : dips) {
      best = std::min(best, dip.distance < worthwhile ? refined(dip) : dip);
    }
    return best;
  }

 private:
  Exit refined(Exit best) {
    constexpr float kGain = 1 - 1e-6F;  // rounding must not turn a way that is straight out
    float step = kSampleAngle;
    for (int i = 0; i < kRefinements; ++i) {
      step /= 2;
      const Exit other = std::min(exit_at(best.angle - step), exit_at(best.angle + step));
      if (other.distance < best.distance * kGain) best = other;
    }
    return best;
  }

  Exit exit_at(float angle) {
    query_.charge(price::kObstacleTest * 2 * std::ssize(parts_));
    const Vec2 direction = direction_at(angle);
    spans_.clear();
    for (const auto& [blocker, role] : parts_) {
      if (role == ExitRole::kWall) continue;
      const std::optional<LineClip> span = blocker->span(query_.offset(), direction);
      if (span && span->exit > 0) spans_.emplace_back(span->enter, span->exit);
    }
    std::sort(spans_.begin(), spans_.end());
    float distance = 0;
    for (const auto& [enter, exit] : spans_) {
      if (enter <= distance) distance = std::max(distance, exit);
    }
    return {is_open(direction, distance) ? distance : kNoExit, angle};
  }

  bool is_open(Vec2 direction, float distance) const {
    const Vec2 from = query_.offset();
    return std::none_of(parts_.begin(), parts_.end(), [&](const auto& part) {
      const auto& [blocker, role] = part;
      const Obstacle& obstacle = blocker->obstacle();
      if (role == ExitRole::kWall) return blocker->cast(from, direction, distance).has_value();
      return role == ExitRole::kLeftOnThisSide &&
             cast_ray(obstacle.piece->shape, {{}, obstacle.to.rotation}, blocker->centre(from),
                      direction * distance);
    });
  }

  MoveQuery& query_;
  std::vector<std::pair<const Blocker*, ExitRole>> parts_;
  std::vector<std::pair<float, float>> spans_;
};

}  // namespace

std::optional<Vec2> shortest_exit(MoveQuery& query,
                                  const std::function<ExitRole(const Blocker&)>& role_of,
                                  float reach, bool widen) {
  constexpr float kSamplingError = 1.1F;
  constexpr int kNearWidenings = 2;
  const int first = widen ? -kNearWidenings : 0;
  const int last = widen && query.params().seeks_far ? kMaxWidenings : 0;
  if (widen) reach /= 1 << kNearWidenings;
  for (int i = first; i <= last; ++i, reach *= 2) {
    ExitSearch search(query, role_of, reach);
    if (i > first && search.size() > kMaxExitBlockers) break;
    const Exit exit = search.shortest(widen ? kSamplingError * reach : kNoExit);
    if (exit.distance <= reach) return direction_at(exit.angle) * exit.distance;
    if (exit.distance == kNoExit) break;
  }
  if (widen) query.stop_seeking_far();
  return std::nullopt;
}

}  // namespace tickbox
