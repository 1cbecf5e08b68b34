#pragma once

#include <algorithm>
#include <cmath>

#include "sim/model/ids.h"

namespace tickbox {

/// At least one tick. The slack keeps 0.1 s at 60 ticks a second from rounding up to 7.
inline Tick ticks_in(double seconds, int tick_rate) {
  constexpr double kLongest = 1e15;
  return static_cast<Tick>(std::clamp(std::ceil(seconds * tick_rate - 1e-6), 1.0, kLongest));
}

}  // namespace tickbox
