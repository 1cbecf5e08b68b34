#pragma once

#include <span>
#include <vector>

#include "sim/collision/broad_phase.h"
#include "sim/physics/body/bodies.h"

namespace tickbox {

/// A corner of a body's path, relative to where it began the step.
struct Waypoint {
  float fraction = 0;
  Vec2 offset;
  float turn = 0;
};

/// One body's way through a step: straight from its start to each corner, and on to its end.
class Path {
 public:
  Path(const Sweep& whole, std::span<const Waypoint> corners) : whole_(whole), corners_(corners) {}

  bool straight() const { return corners_.empty(); }
  /// Returns the time of the first corner after `fraction`, or 1.
  float next_corner(float fraction) const { return after(fraction).fraction; }
  /// Returns the most that a point travels, if it is `extent` from the centre.
  float length(float extent) const;
  /// Returns the sweep between two times that have no corner between them.
  Sweep leg(float from, float to, Vec2 origin) const;

 private:
  std::span<const Waypoint>::iterator first_after(float fraction) const;
  Waypoint after(float fraction) const;

  const Sweep& whole_;
  std::span<const Waypoint> corners_;
};

/// The corners of the paths that bend in this step, for sensors to follow.
class Paths {
 public:
  /// Begins a step. Only a sensor can tell a path from a straight line, so without one, nothing is
  /// kept.
  void start(bool any_sensor);
  bool wanted() const { return wanted_; }
  /// A body's corners must be added in order of time.
  void add(Slot slot, const Waypoint& corner);
  /// Adds a path that is travelled at a steady speed, while `drift` carries it. The last point is
  /// its end.
  void add_trail(Slot slot, std::span<const Vec2> points, Vec2 drift);
  /// Makes the boxes cover the paths. Call it once every sweep is final, and before `of`.
  void finish(const Bodies& bodies, BroadPhase& broad_phase, PhysicsBudget& budget);
  Path of(const Bodies& bodies, Slot slot) const;

 private:
  struct Added {
    Slot slot = 0;
    std::uint32_t order = 0;
    Waypoint corner;
  };

  bool wanted_ = false;
  std::vector<Added> added_;
  std::vector<Waypoint> corners_;  // parallel to `added_`, once that is sorted
};

}  // namespace tickbox
