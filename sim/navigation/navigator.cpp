#include "sim/navigation/navigator.h"

#include "sim/navigation/search.h"
#include "sim/navigation/shorten.h"

namespace tickbox::nav {
namespace {

constexpr double kWorldMeters = 1 << 18;  // across; no body is beyond it
constexpr double kLeastCellMeters = 1.0 / 16;
constexpr double kLeastRadiusMeters = 0.002;  // a point must not slip through the seams of a wall
constexpr std::int64_t kQueryWork = 20;

/// Its size is a power of two, so that the edges of all cells are exact.
Square world_square(double meter) {
  double size = 1.0 / 1024;
  while (size < kWorldMeters * meter) size *= 2;
  return {{-size / 2, -size / 2}, size};
}

std::vector<Vec2> find_corners(Roadmap& roadmap, Point from, Point to) {
  const std::optional<Point> start = roadmap.standing_place(from);
  const std::optional<Point> goal = roadmap.standing_place(to);
  if (!start || !goal) return {};
  const Node first{*start};
  const Node last{*goal};
  Way way{&first, &last};
  if (!roadmap.is_clear(*start, *goal)) {
    Search search(roadmap, first, last);
    way = search.find_way();
    if (way.empty()) return {};
    pull_taut(roadmap, way);
    take_shortcut(roadmap, search.coarseness(), way);
  }
  // A disc that leans on a wall need not step back from it first.
  const bool leans = distance(from, *start) <= 2 * roadmap.profile().skin();
  std::vector<Vec2> corners;
  corners.reserve(way.size() + 1);
  for (std::size_t i = leans ? 1 : 0; i < way.size(); ++i) {
    if (corners.empty() || corners.back() != narrow(way[i]->at))
      corners.push_back(narrow(way[i]->at));
  }
  return corners;
}

}  // namespace

Navigator::Navigator(float units_per_meter)
    : meter_(units_per_meter), commons_(world_square(meter_)) {}

void Navigator::set_ledger(const Ledger& ledger) {
  if (!commons_.ledger.shares_entries_with(ledger)) ++commons_.ledger_stamp;
  commons_.ledger = ledger;
}

bool Navigator::is_low_on_credit() const {
  return commons_.has_built_enough() ||
         commons_.ledger.debt(commons_.payer.now) > commons_.credit() / 2;
}

std::uint64_t Navigator::max_bytes() const {
  return (std::uint64_t{32} << 20) + std::uint64_t{2048} * commons_.obstacles.size();
}

Roadmap& Navigator::begin(const Query& query) {
  // After rewinds, the cache also holds cells that the ledger has never heard of.
  const bool full = commons_.ledger.bytes() > max_bytes();
  if (full) commons_.ledger.forget_cells();
  if (full || commons_.cached_bytes > 2 * max_bytes()) {
    roadmaps_.clear();
    commons_.cached_bytes = 0;
  }
  commons_.payer.budget->charge(Work::kNavigation, kQueryWork);

  const float radius = std::max(query.radius, static_cast<float>(kLeastRadiusMeters * meter_));
  const auto [at, added] = roadmaps_.try_emplace(
      {std::bit_cast<std::uint32_t>(radius), query.filter.layer, query.filter.mask}, commons_,
      Profile{radius, query.filter}, kLeastCellMeters * meter_);
  if (added) commons_.cached_bytes += sizeof(*at);
  at->second.begin();
  return at->second;
}

Navigator::Path Navigator::find_path(const Query& query) {
  Roadmap& roadmap = begin(query);
  Path path{find_corners(roadmap, widen(query.from), widen(query.to))};
  path.complete = !path.corners.empty();
  roadmap.charge();
  return path;
}

Navigator::Path Navigator::approach(const Query& query, std::span<const Obstacle> target) {
  Path path = find_path(query);
  if (path.complete) return path;
  Roadmap& roadmap = begin(query);
  const std::optional<Point> start = roadmap.standing_place(widen(query.from));
  if (!start) {
    // Nothing pushes a kinematic body out of a wall, so it must walk out.
    const Obstacle::Separation wall = roadmap.covers(widen(query.from))
                                          ? roadmap.nearest_obstacle(widen(query.from))
                                          : Obstacle::Separation{};
    Query outside = query;
    outside.from += narrow(wall.normal * (roadmap.profile().radius - wall.distance));
    roadmap.charge();
    if (wall.distance < 0) path = find_path(outside);
    if (path.complete) path.corners.insert(path.corners.begin(), outside.from);
    return path;
  }
  Query nearer = query;
  const Search::Approach end = Search(roadmap, {*start}, {widen(query.to)}).find_approach(target);
  nearer.to = narrow(end.at);
  roadmap.charge();
  path = find_path(nearer);
  path.complete = path.complete && end.touches;
  return path;
}

bool Navigator::is_clear(const Query& query, float share) {
  Roadmap& roadmap = begin(query);
  const Segment way(widen(query.from), widen(query.to));
  const bool clear = roadmap.covers(way.from) && roadmap.covers(way.to) &&
                     roadmap.is_clear(way, share * roadmap.profile().moving_radius());
  roadmap.charge();
  return clear;
}

bool Navigator::has_room(const Query& query, float share) {
  Roadmap& roadmap = begin(query);
  const Point at = widen(query.to);
  const bool room = roadmap.covers(at) && roadmap.nearest_obstacle(at).distance >=
                                              share * roadmap.profile().standing_radius();
  roadmap.charge();
  return room;
}

}  // namespace tickbox::nav
