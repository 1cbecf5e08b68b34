#pragma once

#include "sim/model/body_def.h"

namespace tickbox::nav {

/// The disc that a path is for.
struct Profile {
  double radius = 0;
  Filter filter;

  /// What paths keep clear beyond the radius, where there is room.
  double skin() const { return radius / 64; }
  /// A gap of exactly the diameter must stay open after rounding. So a place needs a little less
  /// than the radius, and the way between two places less again.
  double standing_radius() const { return radius * (1 - 1.0 / 2048); }
  double moving_radius() const { return radius * (1 - 1.0 / 1024); }
};

}  // namespace tickbox::nav
