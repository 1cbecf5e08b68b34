#include "sim/navigation/avoidance.h"

namespace tickbox::nav {
namespace {

constexpr Rotation kTurn{0.9659258F, 0.2588190F};  // 15°
constexpr int kTurns = 6;                          // each way
constexpr float kElbowRoom = 1.04F;

// A turn costs 1 less its cosine.
constexpr float kCostOfWaiting = 1.1F;
constexpr float kCostOfHit = 0.2F;
constexpr float kCostOfHitNow = 1.5F;
constexpr float kCostOfSwerve = 0.1F;      // from its last direction, so that it does not dither
constexpr float kCostOfOtherSide = 0.01F;  // two that meet head on choose the same hand

/// The cost of the first hit within so many seconds, if everybody keeps their velocity.
float risk(const Agent& agent, Vec2 velocity, float seconds, std::span<const Agent> others) {
  float first = seconds;
  for (const Agent& other : others) {
    const Vec2 offset = other.position - agent.position;
    const Vec2 closing = velocity - other.velocity;
    const float reach = kElbowRoom * (agent.radius + other.radius);
    const float toward = dot(offset, closing);
    const float discriminant =
        toward * toward - length_squared(closing) * (length_squared(offset) - reach * reach);
    // One that comes from behind must look out for itself.
    if (toward <= 0 || discriminant <= 0 || dot(offset, velocity) <= 0) continue;
    first = std::min(first, (toward - std::sqrt(discriminant)) / length_squared(closing));
  }
  return first < seconds ? kCostOfHit + kCostOfHitNow * (1 - std::max(first, 0.F) / seconds) : 0;
}

}  // namespace

Vec2 avoid(const Agent& agent, Vec2 wanted, float distance, std::span<const Agent> others,
           Navigator& navigator) {
  const float speed = length(wanted);
  const Vec2 last = normalized(agent.velocity);
  Vec2 best;
  float least = kCostOfWaiting;
  const auto consider = [&](Vec2 direction, float extra) {
    const float turn = 1 - dot(direction, wanted) / speed + extra;
    if (turn >= least) return;
    const float cost = turn + risk(agent, direction * speed, distance / speed, others);
    const Vec2 probe = agent.position + direction * std::min(distance, agent.radius / 2);
    if (cost >= least || !navigator.has_room(agent.way_to(probe), 0.9F)) return;
    least = cost;
    best = direction * speed;
  };

  Vec2 one_way = normalized(wanted);
  Vec2 other_way = one_way;
  consider(one_way, 0);
  for (int i = 0; i < kTurns; ++i) {
    one_way = unrotate(kTurn, one_way);
    other_way = rotate(kTurn, other_way);
    consider(one_way, kCostOfSwerve * (1 - dot(one_way, last)));
    consider(other_way, kCostOfSwerve * (1 - dot(other_way, last)) + kCostOfOtherSide);
  }
  return best;
}

}  // namespace tickbox::nav
