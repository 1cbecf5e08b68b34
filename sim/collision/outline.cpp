#include "sim/collision/outline.h"

#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <tuple>

#include "sim/collision/partition.h"

namespace tickbox {
namespace {

constexpr float kOutOfReach = std::numeric_limits<float>::infinity();
constexpr float kAnyReach = std::numeric_limits<float>::max();

// Positive if the point is on the left of the line from a to b.
double side_of(Vec2 a, Vec2 b, Vec2 point) {
  return (double{b.x} - a.x) * (double{point.y} - a.y) -
         (double{b.y} - a.y) * (double{point.x} - a.x);
}

float gap_squared(const Aabb& box, Vec2 point) {
  return length_squared(max(max(box.low - point, point - box.high), {}));
}

float largest_of(Vec2 v) { return std::max(std::abs(v.x), std::abs(v.y)); }

// Drops the points that only lie along a side, so that both sides of a slit are the same edge. The
// ends of a slit are visited twice, and stay.
std::vector<Vec2> without_midpoints(std::vector<Vec2> points) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const auto before = [](Vec2 a, Vec2 b) { return std::pair(a.x, a.y) < std::pair(b.x, b.y); };
  std::vector<Vec2> sorted = points;
  std::sort(sorted.begin(), sorted.end(), before);
  std::vector<Vec2> kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), points[i], before);
    const Vec2 previous = kept.empty() ? points.back() : kept.back();
    const Vec2 next =
        i + 1 < points.size() || kept.empty() ? points[(i + 1) % points.size()] : kept[0];
    if (last - first > 1 || !collinear(previous, points[i], next)) kept.push_back(points[i]);
  }
  return kept;
}

}  // namespace

Vec2 Outline::Edge::nearest(Vec2 point) const {
  const Vec2 along = to - from;
  const float reach = dot(point - from, along);
  if (reach <= 0) return from;
  return reach >= length_squared(along) ? to : from + along * (reach / length_squared(along));
}

Outline::Outline(const ColliderDef& polygon, float scale) {
  const std::vector<Vec2> points = without_midpoints(polygon.points);
  double area = 0;
  for (std::size_t i = 2; i < points.size(); ++i) {
    area += side_of(points[0], points[i - 1], points[i]);
  }

  const Pose pose{polygon.offset, Rotation::of(polygon.angle)};
  edges_.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    Vec2 from = points[i];
    Vec2 to = points[(i + 1) % points.size()];
    if (from == to) continue;
    if (area < 0) std::swap(from, to);
    edges_.push_back({to_world(pose, from) * scale, to_world(pose, to) * scale,
                      rotate(pose.rotation, normalized(perpendicular(from - to)))});
  }
  drop_slits();
  boxes_.resize(2 * std::bit_ceil(edges_.size() / kLeafEdges + 1));
  fit({1, 0, edges_.size()});
}

// A hole is drawn by going to it and coming back along the same line, which is no boundary.
void Outline::drop_slits() {
  const auto key = [](Vec2 from, Vec2 to) { return std::tuple(from.x, from.y, to.x, to.y); };
  std::vector<std::tuple<float, float, float, float>> keys;
  keys.reserve(edges_.size());
  for (const Edge& edge : edges_) keys.push_back(key(edge.from, edge.to));
  std::sort(keys.begin(), keys.end());
  std::erase_if(edges_, [&](const Edge& edge) {
    return std::binary_search(keys.begin(), keys.end(), key(edge.to, edge.from));
  });
}

Aabb Outline::fit(Node node) {
  Aabb box{{kAnyReach, kAnyReach}, {-kAnyReach, -kAnyReach}};
  if (node.is_leaf()) {
    for (std::size_t i = node.first; i < node.last; ++i) {
      box = merged(box, {min(edges_[i].from, edges_[i].to), max(edges_[i].from, edges_[i].to)});
    }
  } else {
    box = merged(fit(node.low()), fit(node.high()));
  }
  return boxes_[node.index] = box;
}

template <class Rank, class Visit>
void Outline::search(Rank rank, const float& limit, Meter meter, Visit visit) const {
  struct Waiting {
    Node node;
    float rank = 0;
  };
  std::array<Waiting, std::bit_width(kMaxShapePoints)> stack;
  std::size_t waiting = 0;
  std::size_t tests = 0;
  stack[waiting++] = {{1, 0, edges_.size()}, rank(boxes_[1])};
  while (waiting > 0) {
    const auto [node, least] = stack[--waiting];
    if (least > limit) continue;
    if (node.is_leaf()) {
      tests += node.last - node.first;
      for (std::size_t i = node.first; i < node.last; ++i) visit(edges_[i]);
      continue;
    }
    tests += 2;
    Waiting sooner{node.low(), rank(boxes_[node.low().index])};
    Waiting later{node.high(), rank(boxes_[node.high().index])};
    if (later.rank < sooner.rank) std::swap(sooner, later);
    stack[waiting++] = later;
    stack[waiting++] = sooner;
  }
  meter.spend(price::kOutlineTest * tests);
}

// Counts the edges that cross the ray from the point toward +x.
bool Outline::contains(Vec2 point, Meter meter) const {
  bool inside = false;
  bool on_boundary = false;
  const auto rank = [&](const Aabb& box) {
    return box.low.y <= point.y && point.y <= box.high.y && point.x <= box.high.x ? 0 : kOutOfReach;
  };
  search(rank, kAnyReach, meter, [&](const Edge& edge) {
    const double side = side_of(edge.from, edge.to, point);
    on_boundary |= side == 0 && dot(edge.from - point, edge.to - point) <= 0;
    const bool rises = edge.to.y > point.y;
    inside ^= (edge.from.y > point.y) != rises && (side > 0) == rises;
  });
  return inside && !on_boundary;
}

Outline::Nearest Outline::nearest(Vec2 point, Meter meter) const {
  Nearest best{point, {0, 1}};
  float limit = kAnyReach;
  const auto rank = [&](const Aabb& box) { return gap_squared(box, point); };
  search(rank, limit, meter, [&](const Edge& edge) {
    const Vec2 candidate = edge.nearest(point);
    if (length_squared(candidate - point) >= limit) return;
    limit = length_squared(candidate - point);
    best = {candidate, edge.normal, std::sqrt(limit)};
  });
  return best;
}

bool Outline::has_face_at(Vec2 point, Vec2 normal, float reach, Meter meter) const {
  constexpr float kParallel = 1e-4F;  // the sine of an angle that counts as none
  bool found = false;
  const float limit = reach * reach;
  const auto rank = [&](const Aabb& box) { return gap_squared(box, point); };
  search(rank, limit, meter, [&](const Edge& edge) {
    found |= std::abs(cross(edge.normal, normal)) < kParallel && dot(edge.normal, normal) > 0 &&
             length_squared(edge.nearest(point) - point) <= limit;
  });
  return found;
}

std::optional<RayHit> Outline::cast_ray(const Pose& pose, Vec2 from, Vec2 translation,
                                        Meter meter) const {
  const Vec2 start = to_local(pose, from);
  const Vec2 path = unrotate(pose.rotation, translation);
  // A point that an earlier ray hit can be this far inside, by rounding.
  const float extent = std::max(largest_of(boxes_[1].low), largest_of(boxes_[1].high));
  const float rounding = 1e-6F * (largest_of(from) + largest_of(start) + extent +
                                  std::min(largest_of(translation), 16 * extent));
  const auto aside = [&](Vec2 point) {
    return path.x * (double{point.y} - start.y) - path.y * (double{point.x} - start.x);
  };
  const auto rank = [&](const Aabb& box) {
    const auto [least, most] =
        std::minmax({aside(box.low), aside(box.high), aside({box.low.x, box.high.y}),
                     aside({box.high.x, box.low.y})});
    return least <= 0 && most >= 0 ? gap_squared(box, start) : kOutOfReach;
  };

  std::optional<RayHit> hit;
  float limit = length_squared(path);
  search(rank, limit, meter, [&](const Edge& edge) {
    const double at_from = aside(edge.from);
    const double at_to = aside(edge.to);
    if (at_from < 0 || at_to > 0 || at_from == at_to) return;
    const double height = -side_of(edge.from, edge.to, start);
    const auto fraction = static_cast<float>(std::abs(height) / (at_from - at_to));
    if (height < 0 || fraction > 1 || (hit && fraction >= hit->fraction)) return;
    hit = RayHit{fraction, rotate(pose.rotation, edge.normal)};
    limit = length_squared(path * fraction);
  });
  if (!hit || !contains(start, meter)) return hit;
  const Nearest surface = nearest(start, meter);
  return surface.distance <= rounding && dot(surface.normal, path) > 0 ? hit : std::nullopt;
}

}  // namespace tickbox
