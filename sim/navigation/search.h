#pragma once

#include "sim/navigation/open_list.h"
#include "sim/navigation/roadmap.h"

namespace tickbox::nav {

/// A* over the portals of a roadmap. It crosses a cell in one step, by the cell's own trees.
/// Its points must be standing places, and it may run once in a query.
class Search {
 public:
  Search(Roadmap& roadmap, const Node& from, const Node& to);

  /// The nodes of a way, with both its ends. It bends at portals, so it is not yet taut. Empty if
  /// there is none.
  Way find_way();

  struct Approach {
    Point at;
    bool touches = false;
  };
  /// For a goal that cannot be reached, and need be no standing place: a place at which the disc
  /// touches the `target` that is there, or else one near the goal.
  Approach find_approach(std::span<const Obstacle> target);

  /// The size of the largest cell that the way crosses.
  double coarseness() const { return coarseness_; }

 private:
  static constexpr std::uint32_t kStart = ~0U;

  /// Across a cell, to one of its portals.
  struct Step {
    Cell* cell;
    std::uint32_t entry;  // a portal, or kStart
    std::uint32_t exit;
    std::uint32_t previous;
  };
  /// Into a cell.
  struct Arrival {
    Cell* cell = nullptr;
    std::uint32_t entry = kStart;
    std::uint32_t step = kStart;
    float cost = 0;
    float estimate = 0;  // of the whole way
  };

  void expand(const Arrival& arrival);
  /// Returns false if there is none.
  bool next(Arrival& arrival);
  void flood_group(Cell& cell, std::uint32_t group);
  bool goal_is_cut_off();
  void append(const Cell& cell, const std::uint16_t* parents, std::uint32_t node, Way& way);
  std::vector<float> costs_within(const Arrival& arrival);
  double free_length(const Cell& cell, const Segment& way);
  Point approach_within(const Arrival& arrival);
  std::optional<Point> contact_within(const Arrival& arrival, std::span<const Obstacle> target);

  Roadmap& roadmap_;
  const Node& from_;
  const Node& to_;
  Cell& start_cell_;
  Cell::Tree from_start_;
  std::vector<Cell::Exit> start_exits_;
  std::vector<Step> steps_;
  OpenList open_;
  std::vector<Arrival> flood_;
  bool flood_met_search_ = false;
  double coarseness_ = 0;
};

}  // namespace tickbox::nav
