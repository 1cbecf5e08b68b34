#pragma once

#include <optional>

#include "sim/math/pose.h"
#include "sim/model/ids.h"
#include "sim/state/archive.h"

namespace tickbox {

/// The state that the mover keeps for a character between ticks.
struct Character {
  bool blocked = false;           // the last move was cut short
  bool grounded = false;          // it stands on something
  bool dropping = false;          // it falls through one-way floors until it is clear of them
  bool crushed = false;           // it is inside something, with no way out
  bool may_overlap = true;        // it is new or inside another character, and may walk out of it
  float max_slope = 0.87266463F;  // radians; steeper ground is a wall
  float step_height = 0;          // in the game's units, whatever its scale
  EntityId ground = 0;            // what it stands on
  /// If its shape has changed since it was last clear, where its middle was, in its own frame.
  std::optional<Vec2> grown_from;

  /// Returns the smallest `dot(normal, up)` of ground. A slope of exactly `max_slope` is ground.
  float min_ground_cos() const { return std::max(Rotation::of(max_slope).cos - 1e-4F, 0.01F); }
};

/// Returns the unit vector opposite to gravity, or +y if there is no gravity.
inline Vec2 up_from(Vec2 gravity) {
  return length_squared(gravity) > 0 ? normalized(Vec2{} - gravity) : Vec2{0, 1};
}

template <class Walker>
void walk(Walker& walker, Character& character) {
  walker.field("blocked", character.blocked);
  walker.field("grounded", character.grounded);
  walker.field("dropping", character.dropping);
  walker.field("crushed", character.crushed);
  walker.field("mingling", character.may_overlap);
  walker.field("max_slope", character.max_slope);
  walker.field("ground", character.ground);
  if (walker.version() >= 2) {
    walk_optional(walker, "grown", character.grown_from,
                  [&](Vec2& middle) { walker.field("grown_from", middle); });
  }
  if (walker.version() >= 2) walker.field("step_height", character.step_height);
}

}  // namespace tickbox
