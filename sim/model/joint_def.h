#pragma once

#include <cstdint>
#include <optional>

#include "sim/math/vec2.h"

namespace tickbox {

enum class JointKind : std::uint8_t { kDistance, kRevolute, kPrismatic, kWeld };

/// Bounds on a joint's free coordinate: a length, an angle or a translation.
struct JointLimits {
  float low = 0;
  float high = 0;
};

struct JointMotor {
  float speed = 0;
  float max_force = 0;  // a torque, for a revolute joint
};

struct JointSpring {
  float hertz = 0;
  float damping = 0;  // 1 is critical
};

struct JointDef {
  JointKind kind = JointKind::kDistance;
  Vec2 anchor_a;  // in the frame of its body
  Vec2 anchor_b;
  std::optional<float> length;  // default: the distance at which the anchors start
  Vec2 axis{1, 0};              // in a's frame
  std::optional<JointLimits> limits;
  std::optional<JointMotor> motor;
  std::optional<JointSpring> spring;
};

}  // namespace tickbox
