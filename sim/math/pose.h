#pragma once

#include "sim/math/vec2.h"

namespace tickbox {

inline constexpr float kPi = 3.14159265358979323846F;

/// An angle as its cosine and sine.
struct Rotation {
  float cos = 1;
  float sin = 0;

  /// The same bits on every machine. The floats nearest to quarter turns give exact axes.
  static Rotation of(float radians);
};

/// The same direction, within ±π.
float wrap_angle(float radians);

constexpr Vec2 rotate(Rotation r, Vec2 v) {
  return {r.cos * v.x - r.sin * v.y, r.sin * v.x + r.cos * v.y};
}
constexpr Vec2 unrotate(Rotation r, Vec2 v) {
  return {r.cos * v.x + r.sin * v.y, r.cos * v.y - r.sin * v.x};
}

struct Pose {
  Vec2 position;
  Rotation rotation;
};

constexpr Vec2 to_world(const Pose& pose, Vec2 local) {
  return pose.position + rotate(pose.rotation, local);
}
constexpr Vec2 to_local(const Pose& pose, Vec2 world) {
  return unrotate(pose.rotation, world - pose.position);
}

/// `other` as seen from `frame`. Geometry done there is as precise far from the origin as near it.
constexpr Pose relative(const Pose& frame, const Pose& other) {
  const Vec2 axis = unrotate(frame.rotation, {other.rotation.cos, other.rotation.sin});
  return {to_local(frame, other.position), {axis.x, axis.y}};
}

}  // namespace tickbox
