#include "sim/navigation/shorten.h"

#include <utility>

#include "sim/navigation/open_list.h"

namespace tickbox::nav {
namespace {

/// Portals mislead a search by a share of a cell, which matters only to a way of a few cells. The
/// shorter it is, the more corners it is worth looking at.
constexpr double kShortWayCells = 4;
constexpr double kCornersForOneCell = 1800;
constexpr double kWorthwhileGain = 1.02;
constexpr std::size_t kMaxNearCells = 128;
constexpr std::size_t kMaxPegs = 64;

std::span<const Node> corners_of(const Cell& cell) {
  return std::span(cell.nodes).subspan(cell.portals.size());
}

/// Whether the corner's obstacle is on the inside of the turn.
bool holds_turn(const Node& corner, Point previous, Point next) {
  const Point inward = widen(-(corner.before + corner.after));
  const Point a = previous - corner.at;
  const Point b = next - corner.at;
  const double turn = cross(a, b);
  return cross(a, inward) * turn > 0 && cross(inward, b) * turn > 0;
}

/// The corners on which a string from `a` to `b` catches when it is let go at `bend`: the convex
/// hull of those in the triangle. Empty if that is no way.
Way find_pegs(Roadmap& roadmap, Point a, Point bend, Point b) {
  const double turn = cross(b - a, bend - a) > 0 ? 1 : -1;
  const Segment chord(a, b);
  std::vector<Cell*> cells;
  roadmap.cells_along(chord, std::abs(cross(chord.direction, bend - a)), kMaxNearCells, cells);
  const double slack = roadmap.profile().skin();
  const Point first_leg = unit(bend - a);
  const Point second_leg = unit(b - bend);
  Way inside;
  for (const Cell* cell : cells) {
    roadmap.work += std::ssize(cell->nodes);
    for (const Node& node : corners_of(*cell)) {
      if (turn * cross(chord.direction, node.at - a) > 0 && node.at != bend &&
          turn * cross(first_leg, node.at - a) < slack &&
          turn * cross(second_leg, node.at - bend) < slack &&
          turn * cross(chord.direction, widen(node.before + node.after)) > 0) {
        inside.push_back(&node);
      }
    }
  }

  Way pegs;
  double gain = distance(a, bend) + distance(bend, b);
  for (Point at = a; pegs.size() < kMaxPegs;) {
    const Node* peg = nullptr;
    Point next = b;
    for (const Node* node : inside) {
      if (turn * cross(next - at, node->at - at) <= 0 || dot(node->at - at, b - at) <= 0) continue;
      peg = node;
      next = node->at;
    }
    roadmap.work += std::ssize(inside);
    gain -= distance(at, next);
    if (gain <= slack / 16 || !roadmap.is_clear(at, next)) break;
    if (peg == nullptr) return pegs;
    pegs.push_back(peg);
    at = next;
  }
  return {};
}

}  // namespace

void pull_taut(Roadmap& roadmap, Way& way) {
  Way ahead(way.rbegin(), way.rend());
  std::size_t pulls_left = 4 * way.size();
  way.clear();
  while (!ahead.empty()) {
    ++roadmap.work;
    if (way.size() >= 2) {
      const Point previous = way[way.size() - 2]->at;
      const Point next = ahead.back()->at;
      if (!holds_turn(*way.back(), previous, next)) {
        if (roadmap.is_clear(previous, next)) {
          way.pop_back();
          continue;
        }
        const Way pegs = find_pegs(roadmap, previous, way.back()->at, next);
        if (!pegs.empty() && pulls_left > 0) {
          --pulls_left;
          way.pop_back();
          ahead.insert(ahead.end(), pegs.rbegin(), pegs.rend());
          continue;
        }
      }
    }
    way.push_back(ahead.back());
    ahead.pop_back();
  }
}

void take_shortcut(Roadmap& roadmap, double cell_size, Way& way) {
  double bound = 0;
  for (std::size_t i = 1; i < way.size(); ++i) {
    bound += distance(way[i - 1]->at, way[i]->at);
    if (bound > kShortWayCells * cell_size) return;
  }
  bound /= kWorthwhileGain;
  const Segment line(way.front()->at, way.back()->at);
  if (bound <= line.length) return;

  // A better way stays in the ellipse that has the two ends for its foci.
  std::vector<Cell*> cells;
  roadmap.cells_along(line, std::sqrt(bound * bound - line.length * line.length) / 2, kMaxNearCells,
                      cells);
  if (cells.size() == 1) return;  // within one cell, the search was exact
  struct Candidate {
    const Node* node;
    double left = 0;  // as the crow flies
    double cost = kFar;
    std::uint32_t parent = 0;
    bool closed = false;
  };
  std::vector<Candidate> near{{way.front(), line.length, 0}, {way.back()}};
  for (const Cell* cell : cells) {
    roadmap.work += 2 * std::ssize(cell->nodes);
    for (const Node& node : corners_of(*cell)) {
      const double left = distance(node.at, line.to);
      if (distance(line.from, node.at) + left < bound) near.push_back({&node, left});
    }
  }
  if (static_cast<double>(near.size()) * bound > kCornersForOneCell * cell_size) return;

  // A* over the visibility graph, whose edges are tested only when they would be of use.
  const float slack = cells[0]->tangent_slack();
  OpenList open;
  for (open.push(0, 0); !open.empty() && !near[1].closed;) {
    const std::uint32_t index = open.pop().index;
    Candidate& from = near[index];
    if (std::exchange(from.closed, true) || index == 1) continue;
    roadmap.work += std::ssize(near);
    roadmap.charge();
    for (std::size_t i = 1; i < near.size(); ++i) {
      Candidate& to = near[i];
      const Vec2 offset = narrow(to.node->at - from.node->at);
      if (to.closed || !from.node->is_tangent(offset, slack) ||
          !to.node->is_tangent(offset, slack)) {
        continue;
      }
      const double cost = from.cost + length(offset);
      if (cost >= to.cost || cost + to.left >= bound) continue;
      if (!roadmap.is_clear(from.node->at, to.node->at)) continue;
      to.cost = cost;
      to.parent = index;
      open.push(static_cast<float>(cost + to.left), i);
    }
  }
  if (!near[1].closed) return;
  way.clear();
  for (std::uint32_t i = 1; i != 0; i = near[i].parent) way.push_back(near[i].node);
  way.push_back(near[0].node);
  std::ranges::reverse(way);
}

}  // namespace tickbox::nav
