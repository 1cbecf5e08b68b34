#pragma once

// Ground detection for characters.

#include <optional>

#include "sim/physics/character/move_query.h"

namespace tickbox {

/// What a character stands on.
struct GroundHit {
  Obstacle ground;
  Vec2 point;  // relative to the character's start
  Vec2 normal;
  bool on_face = false;  // of the ground, and not on a corner; known only with a step height
};

/// A character is grounded if it can neither fall nor slide down a steep slope. It can therefore
/// stand wedged between two steep slopes. It also stands anywhere on the edge of a step.
std::optional<GroundHit> find_ground(MoveQuery& query);

/// Lowers the character onto ground within `reach` below it. If there is none, it does not move.
std::optional<GroundHit> snap_to_ground(MoveQuery& query, float reach);

}  // namespace tickbox
