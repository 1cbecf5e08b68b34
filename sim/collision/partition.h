#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/math/vec2.h"
#include "sim/model/physics_budget.h"

namespace tickbox {

/// A polygon cut into convex parts of at most kMaxVertices, each wound from +x toward +y.
struct Partition {
  std::vector<std::vector<Vec2>> parts;
  std::string fault;  // why there are no parts
};

/// This is also true for a repeated point and for the tip of a spike.
bool collinear(Vec2 a, Vec2 b, Vec2 c);

/// The points may wind either way, repeat or be collinear. The outline may touch itself but must
/// not cross itself.
Partition partition_polygon(const std::vector<Vec2>& points, PhysicsBudget& budget);

}  // namespace tickbox
