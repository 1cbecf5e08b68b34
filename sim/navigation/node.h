#pragma once

#include <vector>

#include "sim/navigation/point.h"

namespace tickbox::nav {

/// A point at which a path may turn. An obstacle that is grown by the radius has an arc round each
/// vertex, and the corners of a polygon that is drawn about the arc are nodes.
struct Node {
  Point at;
  /// The outward normals of the two sides that meet here. Zero if this is no corner.
  Vec2 before{};
  Vec2 after{};
  float reach_squared = 0;  // to where those sides touch the arc

  /// Whether the line to a point at `offset` only grazes the polygon, to within `slack`. A shortest
  /// path uses no other, unless it starts between the polygon and the arc.
  bool is_tangent(Vec2 offset, float slack) const {
    const float a = dot(offset, before);
    const float b = dot(offset, after);
    return (std::min(a, b) <= slack && std::max(a, b) >= -slack) ||
           length_squared(offset) <= reach_squared;
  }
};

/// From its start to its goal.
using Way = std::vector<const Node*>;

}  // namespace tickbox::nav
