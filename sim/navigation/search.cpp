#include "sim/navigation/search.h"

namespace tickbox::nav {
namespace {

/// Overestimating what is left spares most of the ways that are nearly as good.
constexpr float kGreed = 1.02F;
constexpr int kStepsPerFlood = 8;
constexpr int kLongSearchSteps = 1024;  // after which the flood keeps pace
constexpr int kMaxApproachSteps = 8192;
constexpr std::size_t kUsualSteps = 2048;
constexpr float kPassed = -1;

/// Where a disc might head to touch a piece: its nearest point, and a place before each side that
/// faces the disc. A door that is flush with its wall can be touched only from in front.
std::vector<Point> aims_at(const Obstacle& piece, Point from, double radius) {
  const Obstacle::Separation nearest = piece.separation(from);
  std::vector<Point> aims{from - nearest.normal * std::max(nearest.distance, 0.0)};
  for (std::uint32_t i = 0; piece.count > 1 && i < piece.count; ++i) {
    const Segment side(piece.vertex(i), piece.vertex(i + 1));
    if (dot(from - side.from, piece.normal(i)) <= 0) continue;
    const double margin = std::min(radius, side.length / 2);
    const double along =
        std::clamp(dot(from - side.from, side.direction), margin, side.length - margin);
    aims.push_back(side.at(along) + piece.normal(i) * (piece.radius + radius));
  }
  return aims;
}

}  // namespace

Search::Search(Roadmap& roadmap, const Node& from, const Node& to)
    : roadmap_(roadmap), from_(from), to_(to), start_cell_(roadmap.cell_at(from.at)) {
  steps_.reserve(kUsualSteps);
  start_cell_.plant(from.at, false, from_start_, roadmap_.work);
  start_cell_.grow(false, from_start_, roadmap_.work);
  start_cell_.append_exits(from_start_, start_exits_);
}

void Search::expand(const Arrival& arrival) {
  Cell& cell = *arrival.cell;
  const Vec2 goal = narrow(to_.at);
  const std::span<const Cell::Exit> exits =
      arrival.entry == kStart ? start_exits_ : cell.exits_from(arrival.entry);
  roadmap_.work += 10 + std::ssize(exits) / 2;
  for (const Cell::Exit& exit : exits) {
    Cell::Portal& portal = cell.portals[exit.portal];
    if (arrival.cost + exit.cost >= portal.cost) continue;
    portal.cost = arrival.cost + exit.cost;
    open_.push(portal.cost + kGreed * length(goal - portal.at), steps_.size());
    steps_.push_back({&cell, arrival.entry, exit.portal, arrival.step});
    roadmap_.work += 8;
  }
}

bool Search::next(Arrival& arrival) {
  while (!open_.empty()) {
    const auto [estimate, index] = open_.pop();
    const Step& step = steps_[index];
    float& cost = step.cell->portals[step.exit].cost;
    if (cost == kPassed) continue;
    const Cell::Portal& portal = roadmap_.cross(*step.cell, step.exit);
    arrival = {portal.neighbour, portal.twin, index, cost, estimate};
    cost = portal.neighbour->portals[portal.twin].cost = kPassed;
    return true;
  }
  return false;
}

void Search::flood_group(Cell& cell, std::uint32_t group) {
  for (std::uint32_t i = group; i < cell.portals.size(); ++i) {
    Cell::Portal& portal = cell.portals[i];
    if (portal.flooded || portal.group != group) continue;
    portal.flooded = true;
    flood_met_search_ |= portal.cost < kUnreached;
    flood_.push_back({&cell, i});
  }
  roadmap_.work += std::ssize(cell.portals);
}

// A flood from the goal runs beside the search. If the goal is shut in, the flood ends long before
// the search would have been everywhere else.
bool Search::goal_is_cut_off() {
  while (!flood_met_search_) {
    if (flood_.empty()) return true;
    const Cell::Portal& portal = roadmap_.cross(*flood_.back().cell, flood_.back().entry);
    flood_.pop_back();
    Cell& cell = *portal.neighbour;
    if (cell.portals[portal.twin].flooded) continue;
    flood_group(cell, cell.portals[portal.twin].group);
    break;
  }
  return false;
}

/// Appends the nodes that lead from this one to a tree's root.
void Search::append(const Cell& cell, const std::uint16_t* parents, std::uint32_t node, Way& way) {
  coarseness_ = std::max(coarseness_, cell.square.size);
  while ((node = parents[node]) != Cell::Tree::kRoot) way.push_back(&cell.nodes[node]);
}

Way Search::find_way() {
  Cell& goal_cell = roadmap_.cell_at(to_.at);
  Cell::Tree to_goal;
  goal_cell.plant(to_.at, true, to_goal, roadmap_.work);
  if (!goal_cell.portals.empty()) goal_cell.grow(true, to_goal, roadmap_.work);

  // The last arrival of the best way so far, and the node at which it joins the goal's tree.
  Arrival best{.cost = kUnreached};
  std::uint32_t join = 0;
  const auto finish = [&](const Arrival& arrival, std::uint32_t node, float cost) {
    if (cost + to_goal.cost[node] >= best.cost) return;
    best = arrival;
    best.cost = cost + to_goal.cost[node];
    join = node;
  };
  Arrival arrival{&start_cell_};
  for (std::uint32_t node = 0; &start_cell_ == &goal_cell && node < goal_cell.nodes.size();
       ++node) {
    finish(arrival, node, from_start_.cost[node]);
  }
  expand(arrival);
  for (std::uint32_t portal = 0; portal < goal_cell.portals.size(); ++portal) {
    if (to_goal.cost[portal] < kUnreached) flood_group(goal_cell, goal_cell.portals[portal].group);
  }
  for (int count = 1; next(arrival) && arrival.estimate < best.cost; ++count) {
    if (arrival.cell == &goal_cell) finish(arrival, arrival.entry, arrival.cost);
    const bool floods = count % kStepsPerFlood == 0 || count > kLongSearchSteps;
    if (floods && best.cell == nullptr && goal_is_cut_off()) break;
    expand(arrival);
  }
  if (best.cell == nullptr) return {};

  Way way{&goal_cell.nodes[join]};
  append(goal_cell, to_goal.parent.data(), join, way);
  way.push_back(&to_);
  std::ranges::reverse(way);
  if (best.step == kStart) append(start_cell_, from_start_.parent.data(), join, way);
  for (std::uint32_t index = best.step; index != kStart; index = steps_[index].previous) {
    const auto& [cell, entry, exit, previous] = steps_[index];
    append(*cell, entry == kStart ? from_start_.parent.data() : cell->parents_from(entry), exit,
           way);
  }
  way.push_back(&from_);
  std::ranges::reverse(way);
  return way;
}

/// Of the way from the arrival to each node of its cell.
std::vector<float> Search::costs_within(const Arrival& arrival) {
  return arrival.entry == kStart ? from_start_.cost
                                 : arrival.cell->tree_from(arrival.entry, roadmap_.work).cost;
}

/// How far the disc gets along a way within the cell.
double Search::free_length(const Cell& cell, const Segment& way) {
  const Profile& profile = roadmap_.profile();
  const Aabb box = bounds_of(way.from, way.to, profile.radius);
  double along = way.length;
  roadmap_.work += 10 + std::ssize(cell.content().obstacles);
  for (const Obstacle& obstacle : cell.content().obstacles) {
    if (!overlaps(obstacle.box, box)) continue;
    const bool passes = !obstacle.solid() && dot(way.direction, widen(obstacle.one_way)) >= 0;
    const auto [enter, exit] = obstacle.overlap_along(way, profile.standing_radius());
    if (exit > 0 && !passes) along = std::clamp(enter - profile.radius / 512, 0.0, along);
    roadmap_.work += 20;
  }
  return along;
}

/// From each node that it can reach in the cell, the disc heads for the goal until it is stopped.
Point Search::approach_within(const Arrival& arrival) {
  constexpr double kDetourWeight = 0.01;  // nobody walks far to get slightly nearer
  const Cell& cell = *arrival.cell;
  const std::vector<float> costs = costs_within(arrival);
  Point best;
  double least = kFar;
  const auto head_from = [&](Point from, double cost) {
    const Segment way(from, cell.square.nearest_to(to_.at));
    const double along = free_length(cell, way);
    const double score = way.length - along + kDetourWeight * (cost + along);
    if (score >= least) return;
    least = score;
    best = way.at(along);
  };
  if (arrival.entry == kStart) head_from(from_.at, 0);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (costs[i] < kUnreached) head_from(cell.nodes[i].at, costs[i]);
  }
  roadmap_.charge();
  return best;
}

/// The same, but it heads for the target's nearest piece, and only an end that touches it counts.
std::optional<Point> Search::contact_within(const Arrival& arrival,
                                            std::span<const Obstacle> target) {
  Cell& cell = *arrival.cell;
  const Profile& profile = roadmap_.profile();
  const double reach = profile.radius + profile.skin();
  std::vector<const Obstacle*> pieces;
  for (const Obstacle& piece : target) {
    if (overlaps(piece.box, cell.square.bounds(reach))) pieces.push_back(&piece);
  }
  roadmap_.work += std::ssize(target);
  if (pieces.empty()) return std::nullopt;
  if (arrival.entry != kStart) {
    // The portals of one group all lead to the same places.
    if (cell.portals[arrival.entry].flooded) return std::nullopt;
    flood_group(cell, cell.portals[arrival.entry].group);
  }

  std::optional<Point> best;
  double least = kFar;
  const auto head_from = [&](Point from, double cost) {
    if (cost >= least) return;
    const auto gap_to = [from](const Obstacle* piece) { return piece->separation(from).distance; };
    const Obstacle& piece = **std::ranges::min_element(pieces, {}, gap_to);
    roadmap_.work += 20 * std::ssize(pieces);
    for (const Point aim : aims_at(piece, from, profile.radius)) {
      const Segment way(from, cell.square.nearest_to(aim));
      const double along = free_length(cell, way);
      if (cost + along >= least || piece.separation(way.at(along)).distance > reach) continue;
      least = cost + along;
      best = way.at(along);
    }
    roadmap_.charge();
  };
  if (arrival.entry == kStart) head_from(from_.at, 0);
  const std::vector<float> costs = costs_within(arrival);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (costs[i] < kUnreached) head_from(cell.nodes[i].at, costs[i]);
  }
  return best;
}

Search::Approach Search::find_approach(std::span<const Obstacle> target) {
  // A target in a wall, or that is one, may be open on a side that takes a long way round.
  const bool thorough = !target.empty() && roadmap_.covers(to_.at) &&
                        roadmap_.nearest_obstacle(to_.at).distance <= roadmap_.profile().skin();
  Arrival arrival{&start_cell_};
  Arrival nearest = arrival;
  double least = kFar;
  double last_estimate = kFar;
  for (int count = 0; count < kMaxApproachSteps && arrival.estimate < last_estimate; ++count) {
    if (const std::optional<Point> end = contact_within(arrival, target)) return {*end, true};
    const Cell& cell = *arrival.cell;
    const Point entry = arrival.entry == kStart ? from_.at : cell.nodes[arrival.entry].at;
    const double gap = distance(cell.square.nearest_to(to_.at), to_.at);
    if (const double score = gap + distance(entry, to_.at) / 1024; score < least) {
      least = score;
      nearest = arrival;
    }
    if (gap == 0 && !thorough) {
      last_estimate = std::min(last_estimate, arrival.estimate + 2 * cell.square.size);
    }
    expand(arrival);
    if (!next(arrival)) break;
  }
  return {approach_within(nearest)};
}

}  // namespace tickbox::nav
