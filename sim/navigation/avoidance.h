#pragma once

#include <span>

#include "sim/navigation/navigator.h"
#include "sim/navigation/route.h"

namespace tickbox::nav {

/// A body that moves by its own will, as a disc.
struct Agent {
  EntityId id = 0;
  Vec2 position;
  Vec2 velocity;
  float radius = 0;
  Filter filter;
  const Route* route = nullptr;  // null if it has no goal

  /// Toward its next corner; zero if it is going nowhere.
  Vec2 heading() const {
    return route == nullptr || route->corners.empty() || route->status == Route::Status::kArrived
               ? Vec2{}
               : normalized(route->corners.back() - position);
  }
  float gap_to(const Agent& other) const {
    return length(other.position - position) - radius - other.radius;
  }
  Navigator::Query way_to(Vec2 point) const { return {position, point, radius, filter}; }
};

/// The velocity nearest to `wanted` that hits no wall at once, and none of the others within
/// `distance`. It is zero if it is better to wait.
Vec2 avoid(const Agent& agent, Vec2 wanted, float distance, std::span<const Agent> others,
           Navigator& navigator);

}  // namespace tickbox::nav
