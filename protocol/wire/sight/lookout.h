#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "protocol/wire/sight/eye.h"

namespace tickbox::vision {

/// What is in sight of a team, or of one player. It decides each entity once a tick, however many
/// clients ask.
class Lookout {
 public:
  /// `blockers` must outlive it, and stay where they are.
  explicit Lookout(const Blockers& blockers) : blockers_(blockers) {}

  /// Forgets its members and viewpoints. `epoch` differs from every earlier one.
  void begin(std::uint32_t epoch);
  /// In id order.
  void add_member(PlayerId player) { members_.push_back(player); }
  void add_viewpoint(const World& world, Vec2 at, EntityId body, std::optional<float> radius);

  std::uint32_t epoch() const { return epoch_; }
  bool has_viewpoint() const { return !viewpoints_.empty(); }
  bool has_member(PlayerId player) const {
    return player != 0 && std::binary_search(members_.begin(), members_.end(), player);
  }

  /// Whether it is within some viewpoint's radius, and not behind a blocker from there.
  bool sees(const Target& target) {
    if (viewpoints_.size() == 1) return sees_from(0, target);
    Verdict& verdict = verdicts_[target.id & (verdicts_.size() - 1)];
    if (verdict.entity != target.id || verdict.epoch != epoch_) decide(verdict, target);
    return verdict.seen;
  }
  /// The same for a target that is not where its entity is.
  bool would_see(const Target& target);
  /// Whether it `sees` each of the tick's actors, as 1 or 0.
  std::span<const std::uint8_t> survey(std::span<const Target> actors);

 private:
  struct Viewpoint {
    Vec2 at;
    float radius_squared = 0;

    bool reaches(const Target& target) const {
      return length_squared(target.pose.position - at) <= radius_squared;
    }
  };
  struct Verdict {
    EntityId entity = 0;
    std::uint32_t epoch = 0;
    std::uint16_t witness = 0;  // the viewpoint that last saw it, and is asked first
    bool seen = false;
  };

  bool sees_from(std::size_t index, const Target& target) {
    return viewpoints_[index].reaches(target) && (eyes_.empty() || eyes_[index].sees(target));
  }
  void survey_from(std::size_t index, std::span<const Target> actors);
  void decide(Verdict& verdict, const Target& target);

  const Blockers& blockers_;
  std::uint32_t epoch_ = 0;
  std::vector<PlayerId> members_;
  std::vector<Viewpoint> viewpoints_;
  std::vector<Eye> eyes_;             // by viewpoint; none in a game with no sight blockers
  std::vector<Verdict> verdicts_{1};  // by the low bits of an id
  bool surveyed_ = false;
  std::vector<std::uint8_t> seen_;  // by actor
};

}  // namespace tickbox::vision
