#pragma once

#include <optional>

#include "sim/collision/manifold.h"
#include "sim/collision/probe.h"

namespace tickbox {

/// Where a body is at the start of a step, and how it moves during it.
struct Sweep {
  Vec2 centre;  // of mass
  Rotation rotation;
  float angle = 0;
  float turn = 0;
  Vec2 shift;
  Vec2 local_centre;

  Pose pose() const { return pose_at(centre, rotation); }
  Pose end_pose() const { return pose_at(centre + shift, rotation_at(1)); }

  Rotation rotation_at(float fraction) const {
    return turn * fraction == 0 ? rotation : Rotation::of(angle + turn * fraction);
  }
  Pose pose_at(Vec2 centre_then, Rotation rotation_then) const {
    return {centre_then - rotate(rotation_then, local_centre), rotation_then};
  }
};

/// A convex shape, carried by a body.
struct SweptShape {
  const Convex& shape;
  const Sweep& sweep;
  float arm = 0;  // the most that a turn of one radian moves its surface

  float swing() const { return std::abs(sweep.turn) * arm; }
};

/// Two shapes over one step. Poses and manifolds have the world's axes, with their origin where
/// a's centre starts: that keeps them precise far from the world's origin.
struct Encounter {
  SweptShape a;
  SweptShape b;
  float bias = 0;  // see `collide`

  /// Of b, as a sees it.
  Vec2 shift() const { return b.sweep.shift - a.sweep.shift; }
  float swing() const { return a.swing() + b.swing(); }
  /// The most by which the step can shorten their distance along `normal`.
  float closing(Vec2 normal) const { return swing() - dot(shift(), normal); }

  Vec2 centre_of(const SweptShape& side, float fraction) const {
    return side.sweep.centre - a.sweep.centre + side.sweep.shift * fraction;
  }
  Pose pose_of(const SweptShape& side, float fraction) const {
    return side.sweep.pose_at(centre_of(side, fraction), side.sweep.rotation_at(fraction));
  }
  Manifold manifold_at(float fraction, float reach) const {
    const Pose pose_a = pose_of(a, fraction);
    const Pose pose_b = relative(pose_a, pose_of(b, fraction));
    return to_world(pose_a, collide(a.shape, b.shape, pose_b, reach, bias));
  }
};

struct Impact {
  float fraction = 0;
  Manifold manifold;
};

/// When the shapes first come within `tolerance` of being `distance` apart, given their manifold
/// at the start. If they spin too fast to tell, it is some moment before that.
std::optional<Impact> first_impact(const Encounter& encounter, const Manifold& start,
                                   float distance, float tolerance);

/// From when the shapes first overlap to when they last do. A turn is followed in stretches that
/// move the surfaces by about `stride`.
std::optional<Passage> passage_of(const Encounter& encounter, float stride);

}  // namespace tickbox
