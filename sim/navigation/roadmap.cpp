#include "sim/navigation/roadmap.h"

#include <cassert>
#include <utility>

#include "sim/model/limit_exceeded.h"

namespace tickbox::nav {
namespace {

constexpr int kMaxVerticesInCell = 384;
/// A quad counts the vertices within this share of its size too. That grades the sizes, so that no
/// huge cell, with portals far apart, lies next to a crowd.
constexpr double kCountedMargin = 0.25;
constexpr std::int64_t kCellWork = 5000;  // for finding what is in it
constexpr std::int64_t kCandidateWork = 40;
constexpr std::int64_t kLookupWork = 20;
constexpr int kMaxPushes = 24;

}  // namespace

Roadmap::Roadmap(Commons& commons, const Profile& profile, double least_cell_size)
    : commons_(commons),
      profile_(profile),
      least_cell_size_(std::max(least_cell_size, 4 * profile.radius)),
      trail_{{&root_, commons.obstacles.world()}} {}

void Roadmap::begin() {
  work = 0;
  ++visit_stamp_;
  for (const Aabb& change : commons_.obstacles.changes_since(changes_seen_)) {
    ++link_stamp_;
    trail_.erase(trail_.begin() + 1, trail_.end());
    invalidate(trail_[0], change);
  }
}

void Roadmap::charge() { commons_.payer.budget->charge(Work::kNavigation, std::exchange(work, 0)); }

// A cell's sides depend on how the neighbours of its size are split.
void Roadmap::invalidate(const Place& place, const Aabb& change) {
  const Square& square = place.square;
  if (!overlaps(square.bounds(square.size * (1 + kCountedMargin) + profile_.radius), change))
    return;
  place.quad->cell_is_current = false;
  if (overlaps(square.bounds(square.size * kCountedMargin), change)) place.quad->split.reset();
  for (unsigned i = 0; place.quad->children && i < 4; ++i) invalidate(place.child(i), change);
}

bool Roadmap::decide_split(const Place& place) {
  const Square& square = place.square;
  const bool split = square.size >= 2 * least_cell_size_ &&
                     commons_.obstacles.is_crowded(square.bounds(square.size * kCountedMargin),
                                                   kMaxVerticesInCell);
  if (split && !place.quad->children) {
    place.quad->children = std::make_unique<std::array<Quad, 4>>();
    commons_.cached_bytes += sizeof(std::array<Quad, 4>);
  }
  place.quad->split = split;
  return split;
}

Roadmap::Place Roadmap::enclosing(Point a, Point b) {
  while (trail_.size() > 1 &&
         !(trail_.back().square.contains(a) && trail_.back().square.contains(b))) {
    trail_.pop_back();
  }
  for (;;) {
    const Place place = trail_.back();
    const unsigned quadrant = place.square.quadrant_of(a);
    if (!is_split(place) || quadrant != place.square.quadrant_of(b)) return place;
    trail_.push_back(place.child(quadrant));
  }
}

std::vector<Cell::Side> Roadmap::sides_of(const Square& square) {
  std::vector<Cell::Side> sides;
  for (const Point outward : {Point{-1, 0}, Point{0, -1}, Point{1, 0}, Point{0, 1}}) {
    const Point along{std::abs(outward.y), std::abs(outward.x)};
    const Point start = square.low + outward * (outward.x + outward.y > 0 ? square.size : 0);
    for (double done = 0; done < square.size;) {
      const Point from = start + along * done;
      const Point beyond = from + outward * (least_cell_size_ / 2);
      if (!covers(beyond)) break;
      done += std::min(square.size, enclosing(beyond, beyond).square.size);
      sides.push_back({from, start + along * done});
    }
  }
  return sides;
}

void Roadmap::update_cell(const Place& leaf) {
  const Square& square = leaf.square;
  std::vector<const Obstacle*> near = commons_.obstacles.near(square.bounds(profile_.radius));
  const std::int64_t search_work = kCellWork + kCandidateWork * std::ssize(near);
  std::erase_if(near, [&](const Obstacle* obstacle) {
    // The box of a long slanting wall covers many cells that the wall is nowhere near.
    return !meets(obstacle->filter, profile_.filter) ||
           obstacle->separation(square.centre()).distance > 0.71 * square.size + profile_.radius;
  });
  // A heap sort takes far less of the WebAssembly module than `std::sort`.
  const auto before = [](const Obstacle* a, const Obstacle* b) { return a->bits() < b->bits(); };
  std::make_heap(near.begin(), near.end(), before);
  std::sort_heap(near.begin(), near.end(), before);
  Cell::Content content{{}, sides_of(square)};
  content.obstacles.reserve(near.size());
  for (const Obstacle* obstacle : near) content.obstacles.push_back(*obstacle);

  std::unique_ptr<Cell>& cell = leaf.quad->cell;
  if (!cell || cell->content() != content) build(square, std::move(content), cell);
  cell->price = search_work + cell->work();
}

void Roadmap::build(const Square& square, Cell::Content content, std::unique_ptr<Cell>& cell) {
  Digest digest(std::uint64_t{profile_.filter.layer} << 32 | profile_.filter.mask);
  for (const double part : {profile_.radius, square.low.x, square.low.y, square.size}) {
    digest.field("", part);
  }
  const std::uint64_t place = digest.value();
  for (const Obstacle& obstacle : content.obstacles) digest.field("", obstacle.digest());
  for (const Cell::Side& side : content.sides) digest.field("", narrow(side.to - square.low));

  const std::uint32_t old_bytes = cell ? cell->bytes() : 0;
  cell = std::make_unique<Cell>(square, profile_, std::move(content));
  cell->entry = {place, digest.value(), cell->bytes()};
  commons_.cached_bytes += std::uint64_t{cell->bytes()} - old_bytes;
}

Cell& Roadmap::cell_of(const Place& leaf) {
  if (!leaf.quad->cell_is_current) update_cell(leaf);
  leaf.quad->cell_is_current = true;
  visit(*leaf.quad->cell);
  return *leaf.quad->cell;
}

void Roadmap::first_visit(Cell& cell) {
  if (cell.work() > Cell::kMaxWork) {
    throw LimitExceeded("too many static colliders are in one place to find a path among them");
  }
  // This also pays toward finding that a change nearby has left the cell as it was.
  work += kLookupWork + std::ssize(cell.portals) + 4 * std::ssize(cell.content().obstacles);
  charge();
  if (cell.paid_stamp != commons_.ledger_stamp && !commons_.ledger.has(cell.entry)) {
    const Payer& payer = commons_.payer;
    const std::int64_t credit = commons_.credit() / 4 * payer.kind;
    const bool covered = commons_.ledger.debt(payer.now) + cell.price <= credit;
    if (payer.kind == Payer::kGoal && (!covered || commons_.has_built_enough()))
      throw OutOfCredit();
    commons_.ledger.pay(cell.entry, cell.price, credit, payer.now, *payer.budget);
    commons_.built_in_tick += cell.price;
  }
  cell.paid_stamp = commons_.ledger_stamp;
  cell.visit_stamp = visit_stamp_;
  const bool unlinked = std::exchange(cell.link_stamp, link_stamp_) != link_stamp_;
  for (Cell::Portal& portal : cell.portals) {
    portal.cost = kUnreached;
    portal.flooded = false;
    if (unlinked) portal.neighbour = nullptr;
  }
}

Cell& Roadmap::cell_at(Point point) {
  work += kLookupWork;
  return cell_of(enclosing(point, point));
}

void Roadmap::link(Cell& cell, std::uint32_t index) {
  Cell::Portal& portal = cell.portals[index];
  const Point at = cell.nodes[index].at;
  // A point on a high edge belongs to the neighbour already.
  const Point inward{at.x == cell.square.low.x ? 1.0 : 0.0, at.y == cell.square.low.y ? 1.0 : 0.0};
  const Point beyond = at - inward * (least_cell_size_ / 2);
  Cell& neighbour = cell_of(enclosing(beyond, beyond));
  portal.twin = 0;
  while (portal.twin + 1U < neighbour.portals.size() && neighbour.nodes[portal.twin].at != at) {
    ++portal.twin;
  }
  assert(neighbour.nodes[portal.twin].at == at);
  portal.neighbour = &neighbour;
}

Roadmap::Swath::Swath(const Segment& segment, double reach)
    : way(segment),
      margin(reach),
      low{std::min(way.from.x, way.to.x) - margin, std::min(way.from.y, way.to.y) - margin},
      high{std::max(way.from.x, way.to.x) + margin, std::max(way.from.y, way.to.y) + margin} {}

template <class Each>
bool Roadmap::trace(const Place& place, const Swath& swath, Each& each) {
  work += 2;
  if (!is_split(place)) return each(cell_of(place));
  const Segment& way = swath.way;
  const unsigned lowest = place.square.quadrant_of(swath.low);
  const unsigned straddled = lowest ^ place.square.quadrant_of(swath.high);
  const unsigned first = place.square.quadrant_of(way.from);
  const double reach = swath.margin + place.square.size * 0.2501 *
                                          (std::abs(way.direction.x) + std::abs(way.direction.y));
  for (unsigned flip = 0; flip < 4; ++flip) {
    if (((first ^ flip ^ lowest) & ~straddled) != 0) continue;
    const Place child = place.child(first ^ flip);
    if (std::abs(nav::cross(way.direction, child.square.centre() - way.from)) > reach) continue;
    if (!trace(child, swath, each)) return false;
  }
  return true;
}

void Roadmap::cells_along(const Segment& way, double margin, std::size_t most,
                          std::vector<Cell*>& cells) {
  const auto keep = [&](Cell& cell) { return cells.push_back(&cell), cells.size() <= most; };
  const Swath swath(way, margin);
  work += kLookupWork;
  trace(enclosing(swath.low, swath.high), swath, keep);
}

bool Roadmap::is_clear(const Segment& way, double radius) {
  const auto passes = [&](const Cell& cell) { return cell.is_clear(way, radius, work); };
  work += kLookupWork;
  return trace(enclosing(way.from, way.to), Swath(way, 0), passes);
}

Obstacle::Separation Roadmap::nearest_obstacle(Point point) {
  const Aabb box = bounds_of(point, point, profile_.radius);
  Obstacle::Separation nearest{kFar, {}};
  for (const Obstacle& obstacle : cell_at(point).content().obstacles) {
    ++work;
    if (!obstacle.solid() || !overlaps(obstacle.box, box)) continue;
    const Obstacle::Separation separation = obstacle.separation(point);
    if (separation.distance < nearest.distance) nearest = separation;
  }
  return nearest;
}

std::optional<Point> Roadmap::standing_place(Point point) {
  const double radius = profile_.radius;
  // A point on a surface may have been rounded into it.
  const double touching = radius - profile_.standing_radius() + 1e-7 * distance(point, {});
  Point at = point;
  for (int pushes = 0; pushes < kMaxPushes && covers(at); ++pushes) {
    const Obstacle::Separation deepest = nearest_obstacle(at);
    if (deepest.distance >= profile_.standing_radius()) {
      // The pushes must not have carried it far, or through a thin wall.
      const Segment way(point, at);
      const bool near = way.length <= 2 * radius;
      if (at == point || (near && is_clear({way.at(2 * touching), at}, 0))) return at;
      break;
    }
    if (deepest.distance < -touching) break;
    at = at + deepest.normal * (radius - deepest.distance);
  }
  return std::nullopt;
}

}  // namespace tickbox::nav
