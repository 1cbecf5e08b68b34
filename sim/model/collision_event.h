#pragma once

#include <cstdint>

#include "sim/math/vec2.h"
#include "sim/model/ids.h"

namespace tickbox {

/// Two colliders began or ceased to meet.
struct CollisionEvent {
  EntityId a = 0;  // a < b
  EntityId b = 0;
  std::uint32_t a_collider = 0;
  std::uint32_t b_collider = 0;
  bool begins = false;
  bool sensor = false;  // one of the two is a sensor
  bool solid = false;   // they push each other, so a begin has a point, normal and speed
  float fraction = 0;   // of the tick; 0 unless a sweep found it
  Vec2 point;
  Vec2 normal;      // from a to b
  float speed = 0;  // of approach along the normal
};

}  // namespace tickbox
