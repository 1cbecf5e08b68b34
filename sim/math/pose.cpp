#include "sim/math/pose.h"

#include <cstdint>

namespace tickbox {

float wrap_angle(float radians) {
  if (std::abs(radians) <= kPi) return radians;
  constexpr double kTurn = 6.283185307179586477;
  constexpr float kWhole = 16777216;  // past 2^24 a float says nothing about a direction
  if (!(std::abs(radians) < kWhole)) return 0;
  const auto turns = static_cast<std::int32_t>(radians / kTurn + (radians < 0 ? -0.5 : 0.5));
  return static_cast<float>(radians - turns * kTurn);
}

Rotation Rotation::of(float radians) {
  const float angle = wrap_angle(radians);
  const auto quarters = static_cast<std::int32_t>(angle * (2 / kPi) + 4.5F) - 4;
  const float x = angle - static_cast<float>(quarters) * (kPi / 2);

  // Taylor series: within ±π/4 the first term left out is below a float's rounding.
  const float x2 = x * x;
  const float s =
      x + x * x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880))));
  const float c = 1 + x2 * (-1.F / 2 + x2 * (1.F / 24 + x2 * (-1.F / 720 + x2 * (1.F / 40320))));

  const float cycle[] = {c, s, -c, -s};
  return {cycle[-quarters & 3], cycle[(1 - quarters) & 3]};
}

}  // namespace tickbox
