#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "sim/math/portable.h"
#include "sim/math/wide.h"

namespace tickbox::portable {
namespace {

constexpr Wide kQuarterTurn{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr double kQuarterTurnRest = -0x1.f1976b7ed8fbcp-110;
constexpr double kNegligible = 0x1p-60;  // an angle that equals its sine and its tangent
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// An angle as whole quarter turns and a rest within ±π/4.
struct Reduced {
  std::int64_t quarters = 0;
  Wide rest;
};

Reduced reduce(double radians) {
  const double x =
      std::abs(radians) <= 0x1p26 ? radians : std::fmod(radians, 4 * kQuarterTurn.high);
  const double k = std::floor(x / kQuarterTurn.high + 0.5);
  return {static_cast<std::int64_t>(k), Wide{x} - exact_product(k, kQuarterTurn.high) -
                                            exact_product(k, kQuarterTurn.low) -
                                            Wide{k * kQuarterTurnRest}};
}

/// 1 − x²/(n(n+1))·(1 − x²/((n+2)(n+3))·(…)): the cosine from n = 1, and sin(x)/x from n = 2.
Wide alternating_series(Wide x, int n) {
  const Wide x2 = x * x;
  double tail = 0;
  for (int i = n + 18; i > n; i -= 2) tail = x2.high * (1 - tail) / (i * (i + 1));
  return Wide{1} - x2 * exact_sum(1, -tail) / Wide{static_cast<double>(n * (n + 1))};
}

Wide sine(Reduced angle, std::int64_t more_quarters) {
  const std::int64_t quarters = angle.quarters + more_quarters;
  const Wide size = (quarters & 1) == 0 ? angle.rest * alternating_series(angle.rest, 2)
                                        : alternating_series(angle.rest, 1);
  return (quarters & 2) == 0 ? size : -size;
}

Wide wide_sqrt(Wide x) {
  const double root = std::sqrt(x.high);
  return root == 0 ? Wide{} : exact_sum(root, (x - exact_product(root, root)).high / (2 * root));
}

/// For 0 ≤ t ≤ 1: turns back by π/4 if that is nearer, halves the angle, then sums the series.
Wide arctangent(Wide t) {
  const bool turned = t.high > 0.4142;
  if (turned) t = (t - Wide{1}) / (t + Wide{1});
  const Wide h = t / (Wide{1} + wide_sqrt(Wide{1} + t * t));
  const double h2 = h.high * h.high;
  double tail = 0;
  for (int n = 27; n >= 3; n -= 2) tail = h2 * (1.0 / n - tail);
  const Wide half = h * exact_sum(1, -tail);
  return turned ? kQuarterTurn * Wide{0.5} + half + half : half + half;
}

/// The direction of (x, y) for y ≥ 0. Neither is far from 1 in size unless the other is.
double direction(Wide y, Wide x) {
  const bool leftward = std::signbit(x.high);
  if (leftward) x = -x;
  Wide angle;
  if (y.high != 0) angle = y.high <= x.high ? arctangent(y / x) : kQuarterTurn - arctangent(x / y);
  return (leftward ? kQuarterTurn + kQuarterTurn - angle : angle).high;
}

Wide other_leg(double x) { return wide_sqrt(exact_sum(1, -x) * exact_sum(1, x)); }

}  // namespace

double sin(double radians) {
  if (radians == 0) return radians;
  return std::isfinite(radians) ? sine(reduce(radians), 0).high : kNotANumber;
}

double cos(double radians) {
  return std::isfinite(radians) ? sine(reduce(radians), 1).high : kNotANumber;
}

double tan(double radians) {
  if (radians == 0) return radians;
  if (!std::isfinite(radians)) return kNotANumber;
  const Reduced angle = reduce(radians);
  return (sine(angle, 0) / sine(angle, 1)).high;
}

double asin(double x) {
  if (std::abs(x) < kNegligible) return x;
  return std::abs(x) <= 1 ? std::copysign(direction({std::abs(x)}, other_leg(x)), x) : kNotANumber;
}

double acos(double x) { return std::abs(x) <= 1 ? direction(other_leg(x), {x}) : kNotANumber; }

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNotANumber;
  if (std::isinf(x) || std::isinf(y)) {
    x = std::copysign(std::isinf(x) ? 1 : 0, x);
    y = std::copysign(std::isinf(y) ? 1 : 0, y);
  }
  if (std::abs(y) < x * kNegligible) return y / x;
  int exponent = 0;
  std::frexp(std::max(std::abs(x), std::abs(y)), &exponent);
  const double angle = direction({std::ldexp(std::abs(y), -exponent)}, {std::ldexp(x, -exponent)});
  return std::copysign(angle, y);
}

}  // namespace tickbox::portable
