#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sim/model/ids.h"
#include "sim/state/archive.h"

namespace tickbox {

/// An entity's goal, and how it is getting there.
struct Route {
  enum class Status : std::uint8_t { kMoving, kArrived, kNoWay };
  /// A longer path is planned again where these end.
  static constexpr std::size_t kMaxCorners = 256;

  EntityId target = 0;  // 0 if the goal is a point
  Vec2 point;
  Status status = Status::kMoving;

  // The plan.
  bool stale = true;
  bool complete = true;         // it leads to the goal, and not just near it
  bool cut_short = false;       // at kMaxCorners
  std::vector<Vec2> corners;    // the next is last. The end is first, and stays once it is reached.
  Vec2 planned_goal;            // where the goal was
  std::uint64_t obstacles = 0;  // their digest at the time

  // Progress, which is checked a few times a second.
  float left = std::numeric_limits<float>::max();  // of the way, at the last check
  std::uint32_t stalls = 0;                        // up with each check that finds none
  EntityId yields_to = 0;

  /// What it counts for in the memory budget.
  std::size_t bytes() const { return 96 + 8 * corners.size(); }
};

template <class Walker>
void walk(Walker& walker, Route& route) {
  walker.field("goal_entity", route.target);
  walker.field("goal", route.point);
  walker.field("goal_status", route.status);
  walker.field("route_stale", route.stale);
  walker.field("route_complete", route.complete);
  walker.field("route_cut_short", route.cut_short);
  walk_list(walker, "corners", route.corners, [&](Vec2& at) { walker.field("corner", at); });
  walker.field("planned_goal", route.planned_goal);
  walker.field("planned_obstacles", route.obstacles);
  walker.field("left", route.left);
  walker.field("stalls", route.stalls);
  walker.field("yields_to", route.yields_to);
  walker.require(
      route.status <= Route::Status::kNoWay && route.corners.size() <= Route::kMaxCorners,
      "a route is out of range");
}

}  // namespace tickbox
