#include "sim/collision/partition.h"

#include <optional>
#include <tuple>
#include <utility>

#include "sim/collision/convex.h"
#include "sim/collision/sweep_partition.h"
#include "sim/model/body_def.h"

namespace tickbox {
namespace {

using Ring = std::vector<Vec2>;

std::size_t after(const Ring& ring, std::size_t i) { return (i + 1) % ring.size(); }
std::size_t before(const Ring& ring, std::size_t i) { return (i + ring.size() - 1) % ring.size(); }

// Returns twice the signed area of a triangle. Doubles hold the products of floats exactly.
double orient2d(Vec2 a, Vec2 b, Vec2 c) {
  return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

Ring corners_of(const Ring& points) {
  Ring ring;
  for (const Vec2 point : points) {
    while (ring.size() >= 2 && collinear(ring[ring.size() - 2], ring.back(), point))
      ring.pop_back();
    ring.push_back(point);
  }
  while (ring.size() >= 3) {
    if (collinear(ring[ring.size() - 2], ring.back(), ring[0])) {
      ring.pop_back();
    } else if (collinear(ring.back(), ring[0], ring[1])) {
      ring.erase(ring.begin());
    } else {
      return ring;
    }
  }
  return {};
}

double double_area(const Ring& ring) {
  double sum = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) sum += orient2d(ring[0], ring[i - 1], ring[i]);
  return sum;
}

bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  return orient2d(a, b, c) * orient2d(a, b, d) < 0 && orient2d(c, d, a) * orient2d(c, d, b) < 0;
}

bool crosses_itself(const Ring& ring) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    for (std::size_t j = i + 2; j < ring.size(); ++j) {
      if (segments_cross(ring[i], ring[i + 1], ring[j], ring[after(ring, j)])) return true;
    }
  }
  return false;
}

bool is_reflex(const Ring& ring, std::size_t i) {
  return orient2d(ring[before(ring, i)], ring[i], ring[after(ring, i)]) < 0;
}

// Whether the diagonal from corner i to `target` starts inside the ring.
bool opens_toward(const Ring& ring, std::size_t i, Vec2 target) {
  const bool left_of_in = orient2d(ring[before(ring, i)], ring[i], target) > 0;
  const bool left_of_out = orient2d(ring[i], ring[after(ring, i)], target) > 0;
  return is_reflex(ring, i) ? left_of_in || left_of_out : left_of_in && left_of_out;
}

// Whether a cut to `target` leaves a reflex corner convex on both sides.
bool is_resolved_by(const Ring& ring, std::size_t i, Vec2 target) {
  return is_reflex(ring, i) && orient2d(ring[before(ring, i)], ring[i], target) >= 0 &&
         orient2d(ring[i], ring[after(ring, i)], target) >= 0;
}

bool is_clear(const Ring& ring, Vec2 from, Vec2 to) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 corner = ring[i];
    if (orient2d(from, to, corner) == 0 && dot(corner - from, corner - to) < 0) return false;
    if (segments_cross(from, to, corner, ring[after(ring, i)])) return false;
  }
  return true;
}

// Returns the far end of the cut that resolves the most reflex corners. The shortest wins a tie.
std::optional<std::size_t> best_cut(const Ring& ring, std::size_t from, PhysicsBudget& budget) {
  budget.charge(Work::kShapes, 4 * ring.size());
  std::vector<std::tuple<int, float, std::size_t>> cuts;
  for (std::size_t to = 0; to < ring.size(); ++to) {
    if (!opens_toward(ring, from, ring[to]) || !opens_toward(ring, to, ring[from])) continue;
    const int worth = (is_resolved_by(ring, from, ring[to]) ? 2 : 0) +
                      (is_resolved_by(ring, to, ring[from]) ? 1 : 0);
    cuts.emplace_back(-worth, length_squared(ring[to] - ring[from]), to);
  }
  std::sort(cuts.begin(), cuts.end());
  for (const auto& [worth, span, to] : cuts) {
    budget.charge(Work::kShapes, ring.size() / 2);
    if (is_clear(ring, ring[from], ring[to])) return to;
  }
  return std::nullopt;
}

Ring sub_ring(const Ring& ring, std::size_t from, std::size_t to) {
  Ring part{ring[from]};
  while (from != to) part.push_back(ring[from = after(ring, from)]);
  return corners_of(part);
}

// Whether the ring comes back to a corner with area on both sides, as an hourglass does.
bool is_pinch_point(const Ring& ring, std::size_t from, std::size_t to) {
  return ring[from] == ring[to] && double_area(sub_ring(ring, from, to)) >= 0 &&
         double_area(sub_ring(ring, to, from)) >= 0;
}

// Chooses where to cut a ring in two. Returns nothing if it is concave and crosses itself.
std::optional<std::pair<std::size_t, std::size_t>> choose_cut(const Ring& ring, bool convex,
                                                              PhysicsBudget& budget) {
  if (convex) return std::pair(std::size_t{0}, ring.size() / 2);
  for (std::size_t from = 0; from < ring.size(); ++from) {
    if (!is_reflex(ring, from)) continue;
    if (const auto to = best_cut(ring, from, budget)) return std::pair(from, *to);
    for (std::size_t to = from + 1; to < ring.size(); ++to) {
      budget.charge(Work::kShapes, ring[from] == ring[to] ? 4 * ring.size() : 1);
      if (is_pinch_point(ring, from, to)) return std::pair(from, to);
    }
  }
  return std::nullopt;
}

bool is_convex(const Ring& ring) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    if (is_reflex(ring, i)) return false;
  }
  return true;
}

}  // namespace

bool collinear(Vec2 a, Vec2 b, Vec2 c) {
  constexpr double kMinSine = 2e-6;
  return std::abs(orient2d(a, b, c)) <= kMinSine * length(b - a) * length(c - b);
}

Partition partition_polygon(const std::vector<Vec2>& points, PhysicsBudget& budget) {
  // Searching for the best cuts gives the fewest parts, but its time can grow with the cube.
  constexpr std::size_t kMaxSearchedPoints = 2048;
  constexpr std::size_t kSweptPointPrice = 100;
  const char* const tangled = "the polygon crosses itself";
  const char* const flat = "the polygon needs three points not in one line";
  if (points.size() > kMaxShapePoints) {
    return {{}, "the polygon has more than " + std::to_string(kMaxShapePoints) + " points"};
  }
  if (points.size() > kMaxSearchedPoints) {
    budget.charge(Work::kShapes, kSweptPointPrice * points.size());
    std::optional<std::vector<Ring>> parts = sweep_partition(points);
    if (!parts || parts->empty()) return {{}, parts ? flat : tangled};
    return {std::move(*parts), {}};
  }

  budget.charge(Work::kShapes, points.size() * points.size() / 4);
  Ring whole = corners_of(points);
  if (crosses_itself(whole)) return {{}, tangled};
  if (double_area(whole) < 0) std::reverse(whole.begin(), whole.end());

  Partition partition;
  std::vector<Ring> uncut{whole};
  while (!uncut.empty()) {
    Ring ring = std::move(uncut.back());
    uncut.pop_back();
    if (ring.empty()) continue;
    const bool convex = is_convex(ring);
    if (convex && ring.size() <= kMaxVertices) {
      partition.parts.push_back(std::move(ring));
      continue;
    }
    const auto cut = choose_cut(ring, convex, budget);
    if (!cut) return {{}, tangled};
    uncut.push_back(sub_ring(ring, cut->second, cut->first));
    uncut.push_back(sub_ring(ring, cut->first, cut->second));
  }
  if (partition.parts.empty()) partition.fault = flat;
  return partition;
}

}  // namespace tickbox
