#pragma once

#include <span>
#include <vector>

#include "sim/navigation/node.h"
#include "sim/navigation/obstacle.h"
#include "sim/navigation/profile.h"

namespace tickbox::nav {

/// Appends the nodes round one vertex of an obstacle that are in the square and clear of the other
/// obstacles. Returns the work done.
std::int64_t add_corners(const Obstacle& obstacle, std::uint32_t vertex,
                         std::span<const Obstacle> obstacles, const Square& square,
                         const Profile& profile, std::vector<Node>& nodes);

}  // namespace tickbox::nav
