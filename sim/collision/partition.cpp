#include "sim/collision/partition.h"

#include <optional>
#include <tuple>
#include <utility>

#include "sim/collision/convex.h"

namespace tickbox {
namespace {

using Ring = std::vector<Vec2>;

std::size_t after(const Ring& ring, std::size_t i) { return (i + 1) % ring.size(); }
std::size_t before(const Ring& ring, std::size_t i) { return (i + ring.size() - 1) % ring.size(); }

// Twice the signed area of a triangle. Doubles hold the products of floats exactly.
double turn(Vec2 a, Vec2 b, Vec2 c) {
  return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

// Also true of a repeated point and of the tip of a spike.
bool in_line(Vec2 a, Vec2 b, Vec2 c) {
  constexpr double kLeastSine = 2e-6;
  return std::abs(turn(a, b, c)) <= kLeastSine * length(b - a) * length(c - b);
}

Ring corners_of(const Ring& points) {
  Ring ring;
  for (const Vec2 point : points) {
    while (ring.size() >= 2 && in_line(ring[ring.size() - 2], ring.back(), point)) ring.pop_back();
    ring.push_back(point);
  }
  while (ring.size() >= 3) {
    if (in_line(ring[ring.size() - 2], ring.back(), ring[0])) {
      ring.pop_back();
    } else if (in_line(ring.back(), ring[0], ring[1])) {
      ring.erase(ring.begin());
    } else {
      return ring;
    }
  }
  return {};
}

double double_area(const Ring& ring) {
  double sum = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) sum += turn(ring[0], ring[i - 1], ring[i]);
  return sum;
}

bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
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
  return turn(ring[before(ring, i)], ring[i], ring[after(ring, i)]) < 0;
}

// Whether the way from a corner to `target` starts inside the ring.
bool opens_toward(const Ring& ring, std::size_t i, Vec2 target) {
  const bool left_of_in = turn(ring[before(ring, i)], ring[i], target) > 0;
  const bool left_of_out = turn(ring[i], ring[after(ring, i)], target) > 0;
  return is_reflex(ring, i) ? left_of_in || left_of_out : left_of_in && left_of_out;
}

// Whether a cut to `target` leaves a reflex corner convex on both sides.
bool is_cured_by(const Ring& ring, std::size_t i, Vec2 target) {
  return is_reflex(ring, i) && turn(ring[before(ring, i)], ring[i], target) >= 0 &&
         turn(ring[i], ring[after(ring, i)], target) >= 0;
}

bool is_clear(const Ring& ring, Vec2 from, Vec2 to) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 corner = ring[i];
    if (turn(from, to, corner) == 0 && dot(corner - from, corner - to) < 0) return false;
    if (segments_cross(from, to, corner, ring[after(ring, i)])) return false;
  }
  return true;
}

// The far end of the cut that cures the most reflex corners; of equals, the shortest.
std::optional<std::size_t> best_cut(const Ring& ring, std::size_t from) {
  std::vector<std::tuple<int, float, std::size_t>> cuts;
  for (std::size_t to = 0; to < ring.size(); ++to) {
    if (!opens_toward(ring, from, ring[to]) || !opens_toward(ring, to, ring[from])) continue;
    const int worth =
        (is_cured_by(ring, from, ring[to]) ? 2 : 0) + (is_cured_by(ring, to, ring[from]) ? 1 : 0);
    cuts.emplace_back(-worth, length_squared(ring[to] - ring[from]), to);
  }
  std::sort(cuts.begin(), cuts.end());
  for (const auto& [worth, span, to] : cuts) {
    if (is_clear(ring, ring[from], ring[to])) return to;
  }
  return std::nullopt;
}

Ring stretch(const Ring& ring, std::size_t from, std::size_t to) {
  Ring part{ring[from]};
  while (from != to) part.push_back(ring[from = after(ring, from)]);
  return corners_of(part);
}

// Whether the ring comes back to a corner with area on both sides, as an hourglass does.
bool is_waist(const Ring& ring, std::size_t from, std::size_t to) {
  return ring[from] == ring[to] && double_area(stretch(ring, from, to)) >= 0 &&
         double_area(stretch(ring, to, from)) >= 0;
}

// Where to cut a ring in two. Nowhere, if it is concave and tangled.
std::optional<std::pair<std::size_t, std::size_t>> choose_cut(const Ring& ring, bool convex) {
  if (convex) return std::pair(std::size_t{0}, ring.size() / 2);
  for (std::size_t from = 0; from < ring.size(); ++from) {
    if (!is_reflex(ring, from)) continue;
    if (const auto to = best_cut(ring, from)) return std::pair(from, *to);
    for (std::size_t to = from + 1; to < ring.size(); ++to) {
      if (is_waist(ring, from, to)) return std::pair(from, to);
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

Partition partition_polygon(const std::vector<Vec2>& points) {
  if (points.size() > kMaxPolygonPoints) {
    return {{}, "the polygon has more than " + std::to_string(kMaxPolygonPoints) + " points"};
  }
  const char* const tangled = "the polygon crosses itself";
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
    const auto cut = choose_cut(ring, convex);
    if (!cut) return {{}, tangled};
    uncut.push_back(stretch(ring, cut->second, cut->first));
    uncut.push_back(stretch(ring, cut->first, cut->second));
  }
  if (partition.parts.empty()) partition.fault = "the polygon needs three points not in one line";
  return partition;
}

}  // namespace tickbox
