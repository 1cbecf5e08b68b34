#pragma once

#include <functional>
#include <optional>

#include "sim/physics/character/move_query.h"

namespace tickbox {

/// What a blocker is to a body that seeks a way out.
enum class ExitRole : std::uint8_t {
  kIgnored,
  kWall,            // the way must not enter it
  kLeft,            // the way may lead through it, and must end outside it
  kLeftOnThisSide,  // the same, but the body's centre must not pass through it
};

/// Returns the shortest straight move that leaves several blockers at once, if there is one within
/// `reach`. With `widen`, a query that seeks far doubles the reach for as long as that takes in at
/// most 2,048 blockers.
std::optional<Vec2> shortest_exit(MoveQuery& query,
                                  const std::function<ExitRole(const Blocker&)>& role_of,
                                  float reach, bool widen);

}  // namespace tickbox
