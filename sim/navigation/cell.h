#pragma once

#include <span>
#include <vector>

#include "sim/navigation/ledger.h"
#include "sim/navigation/node.h"
#include "sim/navigation/obstacle.h"
#include "sim/navigation/profile.h"

namespace tickbox::nav {

inline constexpr float kUnreached = std::numeric_limits<float>::infinity();

/// A square of the world, with the visibility graph of its nodes. The first nodes are portals:
/// points on its border, which the cell on the other side has too.
class Cell {
 public:
  /// A stretch of the border that is shared with one neighbour. It runs toward +x or +y.
  struct Side {
    Point from;
    Point to;

    friend bool operator==(const Side&, const Side&) = default;
  };

  /// All that a cell is built from.
  struct Content {
    std::vector<Obstacle> obstacles;
    std::vector<Side> sides;

    friend bool operator==(const Content&, const Content&) = default;
  };

  /// Shortest paths within the cell, by node.
  struct Tree {
    static constexpr std::uint16_t kRoot = 0xffff;

    std::vector<float> cost;
    std::vector<std::uint16_t> parent;
  };

  /// It is small, since a search spends its time waiting for these.
  struct Portal {
    static constexpr std::uint32_t kUngrown = ~0U;

    Vec2 at;
    float cost = kUnreached;  // in the current search; -1 once that has passed through
    std::uint32_t first_exit = kUngrown;
    Cell* neighbour = nullptr;  // null until it is needed
    std::uint16_t twin = 0;     // the same portal in the neighbour
    std::uint16_t exit_count = 0;
    std::uint16_t group = 0;  // the first portal that it is joined to, in either direction
    bool flooded = false;     // in the current search
  };

  /// A portal that can be reached from somewhere in the cell.
  struct Exit {
    float cost = 0;
    std::uint32_t portal = 0;
  };

  /// Past this, the cell is left unfinished and must not be used.
  static constexpr std::int64_t kMaxWork = 40'000'000;

  Cell(const Square& place, const Profile& profile, Content content);

  const Content& content() const { return content_; }
  /// What it takes to build, with all its trees. Both follow from the content alone.
  std::int64_t work() const { return work_; }
  std::uint32_t bytes() const;

  // Each of these adds what it does to `work`.

  /// Whether a disc, of at most the profile's radius, gets past this cell's obstacles.
  bool is_clear(const Segment& way, double radius, std::int64_t& work) const;
  /// Sets the cost of each node that is in sight of a point. With `inward`, ways lead to the point.
  void plant(Point point, bool inward, Tree& tree, std::int64_t& work) const;
  /// Extends a planted tree to all that it can reach.
  void grow(bool inward, Tree& tree, std::int64_t& work) const;

  Tree tree_from(std::uint32_t portal, std::int64_t& work) const;
  void append_exits(const Tree& tree, std::vector<Exit>& exits) const;

  /// Valid until the next call. Its cost is part of `work()`.
  std::span<const Exit> exits_from(std::uint32_t portal) {
    if (portals[portal].first_exit == Portal::kUngrown) grow_from(portal);
    return {exits_.data() + portals[portal].first_exit, portals[portal].exit_count};
  }
  /// Of that portal's tree, once its exits have been asked for.
  const std::uint16_t* parents_from(std::uint32_t portal) const {
    return &parents_[portal * nodes.size()];
  }
  float tangent_slack() const { return static_cast<float>(2 * profile_.skin()); }

  // For the roadmap.
  std::uint64_t visit_stamp = 0;
  std::uint64_t paid_stamp = 0;
  std::uint64_t link_stamp = 0;
  std::int64_t price = 0;
  Ledger::Entry entry;

  std::vector<Portal> portals;
  std::vector<Node> nodes;
  Square square;

 private:
  struct Edge {
    float length = 0;
    std::uint16_t other = 0;
    bool out = false;  // it leads to `other`
    bool in = false;   // and from it
  };

  void add_portals(const Side& side);
  void add_edges();
  void group_portals();
  void grow_from(std::uint32_t portal);
  std::span<const Edge> edges_of(std::size_t node) const {
    return {edges_.data() + first_edges_[node], edges_.data() + first_edges_[node + 1]};
  }

  std::vector<Exit> exits_;
  std::int64_t work_ = 0;
  Content content_;
  std::vector<std::uint16_t> parents_;  // by portal and node
  Profile profile_;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> first_edges_;  // by node, and one more
};

}  // namespace tickbox::nav
