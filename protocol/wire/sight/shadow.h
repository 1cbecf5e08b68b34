#pragma once

// The geometry of a line of sight. The eye is the origin of every point and pose here.

#include <optional>

#include "sim/collision/convex.h"

namespace tickbox::vision {

struct Segment {
  Vec2 from;
  Vec2 to;
};

/// A part of a segment, in fractions of it.
struct Stretch {
  float low = 0;
  float high = 1;

  bool empty() const { return low > high; }
};

/// The chord between the shape's two tangents, which runs from +x toward +y about the eye. There is
/// none if the eye is inside.
std::optional<Segment> silhouette(const Convex& shape, const Pose& pose);

/// The region behind a silhouette. A convex shape hides that, its own inside, and nothing else.
class Shadow {
 public:
  /// It is empty.
  Shadow() = default;
  /// `skin` widens it at both sides, so that no light passes between shapes that share an edge.
  Shadow(const Segment& chord, float skin);

  bool empty() const { return back_ == Vec2{}; }
  bool covers(Vec2 centre, float radius) const {
    return std::min({dot(right_, centre), dot(left_, centre), dot(back_, centre) - depth_}) >
           radius;
  }
  bool is_beyond_chord(Vec2 point) const { return dot(back_, point) > depth_; }
  /// The part of the segment that is in it, or at most `slack` in front of it.
  Stretch clip(const Segment& segment, float slack) const;

 private:
  // The inward unit normals of its three sides.
  Vec2 right_;
  Vec2 left_;
  Vec2 back_;
  float depth_ = 1;  // of the chord, along `back_`
};

}  // namespace tickbox::vision
