#pragma once

#include "sim/navigation/roadmap.h"

namespace tickbox::nav {

/// Finds ways for discs among obstacles. It keeps a roadmap for each radius and filter.
///
/// What a query returns and what it charges follow from the obstacles and the ledger. A query may
/// throw LimitExceeded or OutOfCredit.
class Navigator {
 public:
  struct Query {
    Vec2 from;
    Vec2 to;
    float radius = 0;
    Filter filter;
  };

  struct Path {
    /// The last is the nearest place to `to` at which the disc can stand. Empty if there is no way.
    std::vector<Vec2> corners;
    bool complete = false;
  };

  explicit Navigator(float units_per_meter);

  ObstacleIndex& obstacles() { return commons_.obstacles; }
  const Ledger& ledger() const { return commons_.ledger; }
  void set_ledger(const Ledger& ledger);
  void begin_tick() { commons_.built_in_tick = 0; }
  /// Call before a query.
  void set_payer(const Payer& payer) { commons_.payer = payer; }
  /// Whether so much has been built lately that work which can wait should.
  bool is_low_on_credit() const;

  Path find_path(const Query& query);
  /// If there is no way, the path leads as near as it can. `target` is the body at the goal, if
  /// there is one: a path that ends where the disc touches that is complete too.
  Path approach(const Query& query, std::span<const Obstacle> target = {});
  /// Whether a disc with that share of the radius can go straight there.
  bool is_clear(const Query& query, float share);
  /// Whether such a disc overlaps nothing at `to`.
  bool has_room(const Query& query, float share);

  /// Past this, all cells are dropped before the next query.
  std::uint64_t max_bytes() const;
  std::uint64_t cached_bytes() const { return commons_.cached_bytes; }

 private:
  Roadmap& begin(const Query& query);

  double meter_;
  Commons commons_;
  std::map<std::array<std::uint32_t, 3>, Roadmap> roadmaps_;  // by radius, layer and mask
};

}  // namespace tickbox::nav
