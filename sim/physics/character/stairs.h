#pragma once

// Finds steps. A step is a surface that is too steep to walk on, whose lip is within the step
// height of some ground under the character. That is measured between points of the scenery, so it
// is the same for a character of any shape, wherever on the step it is.

#include <optional>

#include "sim/physics/character/move_query.h"

namespace tickbox {

/// A point that a character can stand on.
struct Foothold {
  Vec2 point;
  Vec2 normal;  // of its face, or zero on a corner
};

/// Returns how far one foothold is above another, less what the slope of either explains.
float rise_between(const Foothold& low, const Foothold& high, Vec2 up);

/// A riser is sheer if the sine of its lean is below this.
inline constexpr float kMaxSheerLean = 0.25F;

struct Step {
  float lift = 0;  // that takes the character's lowest point to the lip
  float run = 0;   // that takes its foremost point there
  bool sheer = false;
};

/// Returns the highest step that the character touches on one side. `side` is positive toward
/// `perpendicular(up)`.
std::optional<Step> find_step(MoveQuery& query, float side);

/// Makes solid the one-way steps within `reach` to either side.
void firm_up_one_way_steps(MoveQuery& query, float reach);

}  // namespace tickbox
