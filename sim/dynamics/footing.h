#pragma once

// How a character stands, and gets out of what it is inside.

#include <optional>

#include "sim/dynamics/course.h"

namespace tickbox {

/// What a character stands on.
struct Footing {
  Obstacle ground;
  Vec2 point;  // from the character's start
};

/// It stands if it can neither drop nor slide down a steep slope. So it stands between two.
std::optional<Footing> find_footing(Course& course);

/// Lowers it onto ground that is within `reach` below. With none, it stays where it is.
std::optional<Footing> settle(Course& course, float reach);

/// Moves it out of what it overlaps, but never into or through anything else. Returns whether it
/// is free of all that is static or kinematic.
bool separate(Course& course);

}  // namespace tickbox
