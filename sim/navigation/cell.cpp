#include "sim/navigation/cell.h"

#include "sim/navigation/corners.h"
#include "sim/navigation/open_list.h"

namespace tickbox::nav {
namespace {

constexpr double kPortalsPerSide = 6;
constexpr std::size_t kMaxNodes = 8000;

}  // namespace

Cell::Cell(const Square& place, const Profile& profile, Content content)
    : square(place), content_(std::move(content)), profile_(profile) {
  for (const Side& side : content_.sides) add_portals(side);
  for (const Obstacle& obstacle : content_.obstacles) {
    for (std::uint32_t i = 0; i < obstacle.count && work_ <= kMaxWork; ++i) {
      work_ += add_corners(obstacle, i, content_.obstacles, square, profile_, nodes);
    }
  }
  if (nodes.size() > kMaxNodes) work_ += kMaxWork;
  add_edges();
  if (work_ > kMaxWork) return;
  group_portals();
  work_ += std::ssize(portals) * (10 * std::ssize(nodes) + std::ssize(edges_));
}

std::uint32_t Cell::bytes() const {
  // No `sizeof`, since this is the same on every platform.
  return static_cast<std::uint32_t>(2048 + 104 * content_.obstacles.size() + 48 * nodes.size() +
                                    8 * edges_.size() +
                                    portals.size() * (32 + 8 * portals.size() + 2 * nodes.size()));
}

// The neighbour does the same sums on the same obstacles, and so gets the same points.
void Cell::add_portals(const Side& side) {
  if (work_ > kMaxWork) return;
  const Segment line(side.from, side.to);
  const Aabb box = bounds_of(line.from, line.to, profile_.radius);
  std::vector<Obstacle::Interval> blocked;
  for (const Obstacle& obstacle : content_.obstacles) {
    if (!overlaps(obstacle.box, box)) continue;
    const auto [enter, exit] = obstacle.overlap_along(line, profile_.standing_radius());
    if (enter > exit) continue;
    // A one-way collider leaves the side open, with portals both in it and beside it.
    blocked.push_back({enter, obstacle.solid() ? exit : enter});
    if (!obstacle.solid()) blocked.push_back({exit, exit});
  }
  work_ += 20 + std::ssize(content_.obstacles) + 30 * std::ssize(blocked);

  for (double from = 0; from < line.length && work_ <= kMaxWork;) {
    Obstacle::Interval next{line.length, line.length};
    for (const Obstacle::Interval& each : blocked) {
      if (each.exit > from && each.enter < next.enter) next = each;
    }
    work_ += std::ssize(blocked);
    const double width = next.enter - from;
    const double nearest = std::floor(width / line.length * kPortalsPerSide + 0.5);
    const int count = width > 0 ? std::max(1, static_cast<int>(nearest)) : 0;
    for (int i = 0; i < count; ++i) {
      nodes.push_back({line.at(from + width * (i + 0.5) / count)});
      portals.push_back({narrow(nodes.back().at)});
    }
    from = next.exit;
  }
}

void Cell::add_edges() {
  const bool two_way = std::ranges::all_of(content_.obstacles, &Obstacle::solid);
  const float slack = tangent_slack();
  std::vector<Edge> later;  // each edge once, from its earlier node
  std::vector<std::uint32_t> later_ends;
  first_edges_.resize(nodes.size() + 1);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (work_ > kMaxWork) return;
    const Node& a = nodes[i];
    work_ += static_cast<std::int64_t>(nodes.size() - i);
    for (std::size_t j = i + 1; j < nodes.size(); ++j) {
      const Node& b = nodes[j];
      const Vec2 offset = narrow(b.at - a.at);
      if (!a.is_tangent(offset, slack) || !b.is_tangent(offset, slack)) continue;
      const Segment way(a.at, b.at);
      const bool out = is_clear(way, profile_.moving_radius(), work_);
      const bool in = two_way ? out : is_clear({b.at, a.at}, profile_.moving_radius(), work_);
      if (!out && !in) continue;
      later.push_back({static_cast<float>(way.length), static_cast<std::uint16_t>(j), out, in});
      ++first_edges_[i];
      ++first_edges_[j];
    }
    later_ends.push_back(static_cast<std::uint32_t>(later.size()));
  }

  // Each node's edges are filled in from the end of its range.
  for (std::size_t i = 1; i < first_edges_.size(); ++i) first_edges_[i] += first_edges_[i - 1];
  edges_.resize(2 * later.size());
  std::uint16_t node = 0;
  for (std::size_t i = 0; i < later.size(); ++i) {
    while (later_ends[node] == i) ++node;
    const Edge& edge = later[i];
    edges_[--first_edges_[node]] = edge;
    edges_[--first_edges_[edge.other]] = {edge.length, node, edge.in, edge.out};
  }
}

void Cell::group_portals() {
  constexpr std::uint32_t kNone = ~0U;
  std::vector<std::uint32_t> groups(nodes.size(), kNone);
  std::vector<std::uint32_t> pending;
  for (std::uint32_t portal = 0; portal < portals.size(); ++portal) {
    if (groups[portal] == kNone) pending.push_back(groups[portal] = portal);
    while (!pending.empty()) {
      const std::uint32_t node = pending.back();
      pending.pop_back();
      for (const Edge& edge : edges_of(node)) {
        if (groups[edge.other] == kNone) pending.push_back(edge.other);
        groups[edge.other] = portal;
      }
    }
    portals[portal].group = static_cast<std::uint16_t>(groups[portal]);
  }
}

bool Cell::is_clear(const Segment& way, double radius, std::int64_t& work) const {
  const Aabb box = bounds_of(way.from, way.to, radius);
  work += 4 + std::ssize(content_.obstacles) / 4;
  for (const Obstacle& obstacle : content_.obstacles) {
    if (!overlaps(obstacle.box, box)) continue;
    work += 4;
    if (obstacle.blocks(way, radius)) return false;
  }
  return true;
}

void Cell::plant(Point point, bool inward, Tree& tree, std::int64_t& work) const {
  tree.cost.assign(nodes.size(), kUnreached);
  tree.parent.assign(nodes.size(), Tree::kRoot);
  work += std::ssize(nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Point at = nodes[i].at;
    if (!nodes[i].is_tangent(narrow(point - at), tangent_slack())) continue;
    const Segment way(inward ? at : point, inward ? point : at);
    if (is_clear(way, profile_.moving_radius(), work))
      tree.cost[i] = static_cast<float>(way.length);
  }
}

void Cell::grow(bool inward, Tree& tree, std::int64_t& work) const {
  OpenList open;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (tree.cost[i] < kUnreached) open.push(tree.cost[i], i);
  }
  while (!open.empty()) {
    const auto [cost, node] = open.pop();
    if (cost > tree.cost[node]) continue;
    work += 10 + std::ssize(edges_of(node));
    for (const Edge& edge : edges_of(node)) {
      if (cost + edge.length >= tree.cost[edge.other] || !(inward ? edge.in : edge.out)) continue;
      tree.cost[edge.other] = cost + edge.length;
      tree.parent[edge.other] = static_cast<std::uint16_t>(node);
      open.push(cost + edge.length, edge.other);
    }
  }
}

Cell::Tree Cell::tree_from(std::uint32_t portal, std::int64_t& work) const {
  Tree tree;
  tree.cost.assign(nodes.size(), kUnreached);
  tree.parent.assign(nodes.size(), Tree::kRoot);
  tree.cost[portal] = 0;
  grow(false, tree, work);
  return tree;
}

void Cell::append_exits(const Tree& tree, std::vector<Exit>& exits) const {
  for (std::uint32_t portal = 0; portal < portals.size(); ++portal) {
    const float cost = tree.cost[portal];
    if (cost < kUnreached) exits.push_back({cost, portal});
  }
}

void Cell::grow_from(std::uint32_t portal) {
  std::int64_t prepaid = 0;
  Tree tree = tree_from(portal, prepaid);
  parents_.resize(portals.size() * nodes.size());
  std::ranges::copy(tree.parent, &parents_[portal * nodes.size()]);
  tree.cost[portal] = kUnreached;
  const std::size_t first = exits_.size();
  append_exits(tree, exits_);
  portals[portal].first_exit = static_cast<std::uint32_t>(first);
  portals[portal].exit_count = static_cast<std::uint16_t>(exits_.size() - first);
}

}  // namespace tickbox::nav
