#pragma once

#include <optional>

#include "sim/navigation/cell.h"
#include "sim/navigation/obstacle_index.h"

namespace tickbox::nav {

/// Who pays for a query, and when.
struct Payer {
  /// The number is how many quarters of the credit it may use.
  enum Kind : std::uint8_t {
    kMessage = 2,  // a rule that a player's message has set off
    kGoal = 3,     // which then waits, and takes nothing from the budget
    kRule = 4,
  };

  PhysicsBudget* budget = nullptr;
  Tick now = 0;
  Kind kind = kRule;
};

/// Thrown at a goal's query. The cells that it has paid for stay, so a later one gets further.
struct OutOfCredit {};

/// What all roadmaps share.
struct Commons {
  explicit Commons(const Square& world) : obstacles(world) {}

  /// Enough to build the whole world once.
  std::int64_t credit() const {
    return 200'000'000 + 6000 * static_cast<std::int64_t>(obstacles.size());
  }

  /// Goals spread what they build over several ticks.
  bool has_built_enough() const { return built_in_tick >= 2'000'000; }

  ObstacleIndex obstacles;
  Ledger ledger;
  Payer payer;
  std::int64_t built_in_tick = 0;  // by the ledger
  std::uint64_t ledger_stamp = 1;  // it changes when the ledger may have lost a cell
  std::uint64_t cached_bytes = 0;
};

/// One profile's cells: the leaves of a quadtree that is split wherever vertices crowd. A cell is
/// built when a query first comes to it, and again if what is in it has changed.
///
/// The cells, and the work that a query counts, follow from the obstacles alone.
class Roadmap {
 public:
  Roadmap(Commons& commons, const Profile& profile, double least_cell_size);

  /// Starts a query. Cells from earlier ones must not be used, and all labels are fresh.
  void begin();
  /// Takes `work` out of the budget.
  void charge();

  const Profile& profile() const { return profile_; }
  bool covers(Point point) const { return commons_.obstacles.world().contains(point); }

  /// The point must be covered.
  Cell& cell_at(Point point);
  /// Appends the cells that come within `margin` of a segment, until there are more than `most`.
  void cells_along(const Segment& way, double margin, std::size_t most, std::vector<Cell*>& cells);

  /// Returns the portal, with its link to the neighbour.
  const Cell::Portal& cross(Cell& cell, std::uint32_t index) {
    Cell::Portal& portal = cell.portals[index];
    if (portal.neighbour == nullptr) link(cell, index);
    visit(*portal.neighbour);
    return portal;
  }

  /// For a disc of at most the profile's radius. Both ends must be covered.
  bool is_clear(const Segment& way, double radius);
  bool is_clear(Point from, Point to) { return is_clear({from, to}, profile_.moving_radius()); }
  /// Of those within the radius that are not one-way.
  Obstacle::Separation nearest_obstacle(Point point);
  /// The point, moved clear of the obstacles that the disc overlaps there. Empty if its centre is
  /// inside one, or there is no room.
  std::optional<Point> standing_place(Point point);

  std::int64_t work = 0;

 private:
  struct Quad {
    // A quad that splits or joins keeps both, since the ledger does.
    std::unique_ptr<std::array<Quad, 4>> children;
    std::unique_ptr<Cell> cell;
    std::optional<bool> split;
    bool cell_is_current = false;
  };
  struct Place {
    Quad* quad;
    Square square;

    Place child(unsigned index) const {
      return {&(*quad->children)[index], square.quadrant(index)};
    }
  };
  /// What is within a margin of a segment.
  struct Swath {
    Swath(const Segment& segment, double reach);

    const Segment& way;
    double margin;
    Point low;
    Point high;
  };

  bool is_split(const Place& place) {
    return place.quad->split ? *place.quad->split : decide_split(place);
  }
  bool decide_split(const Place& place);
  /// The smallest quad that has both points.
  Place enclosing(Point a, Point b);
  /// Goes through the cells in a swath, roughly from its start, while `each` returns true.
  template <class Each>
  bool trace(const Place& place, const Swath& swath, Each& each);
  void invalidate(const Place& place, const Aabb& change);

  Cell& cell_of(const Place& leaf);
  void update_cell(const Place& leaf);
  void build(const Square& square, Cell::Content content, std::unique_ptr<Cell>& cell);
  std::vector<Cell::Side> sides_of(const Square& square);
  void link(Cell& cell, std::uint32_t index);
  void visit(Cell& cell) {
    if (cell.visit_stamp != visit_stamp_) first_visit(cell);
  }
  void first_visit(Cell& cell);

  Commons& commons_;
  Profile profile_;
  double least_cell_size_;
  Quad root_;
  std::vector<Place> trail_;  // from the root to the quad that was last looked for
  std::uint64_t changes_seen_ = 0;
  std::uint64_t link_stamp_ = 1;  // it changes with the obstacles
  std::uint64_t visit_stamp_ = 0;
};

}  // namespace tickbox::nav
