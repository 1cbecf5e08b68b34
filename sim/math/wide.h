#pragma once

namespace tickbox::portable {

/// A number of about 106 bits, as the sum of two doubles (Dekker, 1971).
struct Wide {
  double high = 0;  // the nearest double
  double low = 0;
};

constexpr Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Two parts of 26 bits, whose products are exact.
constexpr Wide halves(double a) {
  const double shifted = a * (0x1p27 + 1);
  const double high = shifted - (shifted - a);
  return {high, a - high};
}

constexpr Wide exact_product(double a, double b) {
  const Wide x = halves(a);
  const Wide y = halves(b);
  const double product = a * b;
  return {product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

constexpr Wide operator-(Wide a) { return {-a.high, -a.low}; }
constexpr Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + a.low + b.low);
}
constexpr Wide operator-(Wide a, Wide b) { return a + -b; }
constexpr Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}
constexpr Wide operator/(Wide a, Wide b) {
  const double first = a.high / b.high;
  return exact_sum(first, (a - b * Wide{first}).high / b.high);
}

}  // namespace tickbox::portable
