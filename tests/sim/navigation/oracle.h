#pragma once

// The exact length of a disc's shortest path, from the graph of all tangents between the circles
// about the obstacles' vertices. It shares no geometry with the navigator.

#include <numbers>
#include <queue>
#include <vector>

#include "sim/navigation/obstacle.h"

namespace tickbox::nav {

inline double distance_to_segment(Point p, Point a, Point b) {
  const double along = a == b ? 0 : std::clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
  return distance(p, a + (b - a) * along);
}

/// Between a segment and an obstacle; at most 0 if they meet.
inline double clearance(const Obstacle& obstacle, Point a, Point b) {
  double least = kFar;
  bool inside = obstacle.count > 2;
  for (std::uint32_t i = 0; i < obstacle.count; ++i) {
    const Point c = obstacle.vertex(i);
    const Point d = obstacle.vertex(i + 1);
    inside = inside && cross(d - c, a - c) > 0;
    if (cross(b - a, c - a) * cross(b - a, d - a) < 0 &&
        cross(d - c, a - c) * cross(d - c, b - c) < 0) {
      return -obstacle.radius;
    }
    least = std::min({least, distance_to_segment(c, a, b), distance_to_segment(a, c, d),
                      distance_to_segment(b, c, d)});
  }
  return (inside ? 0 : least) - obstacle.radius;
}

class Oracle {
 public:
  Oracle(std::vector<Obstacle> obstacles, double radius)
      : obstacles_(std::move(obstacles)), radius_(radius) {
    for (const Obstacle& obstacle : obstacles_) {
      for (std::uint32_t i = 0; i < obstacle.count; ++i) {
        Circle circle{obstacle.vertex(i), radius + obstacle.radius, {}, {}};
        bool exposed = false;
        for (int step = 0; step < kSteps; ++step) {
          const Point at = circle.at(step * kTurn / kSteps);
          circle.free.push_back(is_clear(at, at));
          exposed |= circle.free.back();
        }
        if (exposed) circles_.push_back(circle);
      }
    }
    for (std::size_t a = 0; a < circles_.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) add_tangents(circles_, edges_, a, b);
    }
  }

  /// With `share` of the radius.
  bool is_clear(Point a, Point b, double share = 1 - 1e-6) const {
    const Aabb box = bounds_of(a, b, radius_);
    return std::ranges::none_of(obstacles_, [&](const Obstacle& obstacle) {
      return overlaps(obstacle.box, box) && clearance(obstacle, a, b) < radius_ * share;
    });
  }

  /// Infinite if there is no way.
  double shortest(Point from, Point to) const {
    if (is_clear(from, to)) return distance(from, to);
    std::vector<Circle> circles = circles_;
    Edges edges = edges_;
    circles.push_back({from, 0, {}, {}});
    circles.push_back({to, 0, {}, {}});
    for (std::size_t i = 0; i < circles_.size(); ++i) {
      add_tangents(circles, edges, circles_.size(), i);
      add_tangents(circles, edges, circles_.size() + 1, i);
    }
    for (std::size_t i = 0; i < circles_.size(); ++i) add_arcs(circles[i], edges);

    std::vector<double> costs(edges.size(), kFar);
    std::priority_queue<std::pair<double, std::size_t>> open;
    for (const auto& stop : circles[circles_.size()].stops) open.emplace(0, stop.second);
    while (!open.empty()) {
      const auto [negated, stop] = open.top();
      open.pop();
      if (costs[stop] < kFar) continue;
      costs[stop] = -negated;
      for (const auto& [next, length] : edges[stop]) open.emplace(negated - length, next);
    }
    double least = kFar;
    for (const auto& stop : circles.back().stops) least = std::min(least, costs[stop.second]);
    return least;
  }

 private:
  static constexpr int kSteps = 360;
  static constexpr double kTurn = 2 * std::numbers::pi;

  struct Circle {
    Point centre;
    double radius = 0;
    std::vector<bool> free;                             // by degree
    std::vector<std::pair<double, std::size_t>> stops;  // where tangents touch it, with the angle

    Point at(double angle) const {
      return centre + Point{std::cos(angle), std::sin(angle)} * radius;
    }
    bool is_free_near(double angle) const {
      const auto step = static_cast<std::size_t>(angle / kTurn * kSteps);
      return free.empty() || free[step % kSteps] || free[(step + 1) % kSteps];
    }
  };
  using Edges = std::vector<std::vector<std::pair<std::size_t, double>>>;

  static void join(Edges& edges, std::size_t a, std::size_t b, double length) {
    edges[a].emplace_back(b, length);
    edges[b].emplace_back(a, length);
  }

  void add_tangents(std::vector<Circle>& circles, Edges& edges, std::size_t i,
                    std::size_t j) const {
    Circle& a = circles[i];
    Circle& b = circles[j];
    const double apart = distance(a.centre, b.centre);
    const double heading = std::atan2(b.centre.y - a.centre.y, b.centre.x - a.centre.x);
    for (const double crossed : {0, 1}) {
      const double cos = (a.radius + (2 * crossed - 1) * b.radius) / apart;
      if (!(std::abs(cos) <= 1)) continue;
      for (const double side : {-1, 1}) {
        const double on_a = std::fmod(heading + side * std::acos(cos) + 2 * kTurn, kTurn);
        const double on_b = std::fmod(on_a + crossed * kTurn / 2, kTurn);
        if (!a.is_free_near(on_a) || !b.is_free_near(on_b)) continue;
        if (is_clear(a.at(on_a), b.at(on_b))) add_segment(a, on_a, b, on_b, edges);
      }
    }
  }

  static void add_segment(Circle& a, double on_a, Circle& b, double on_b, Edges& edges) {
    a.stops.emplace_back(on_a, edges.size());
    b.stops.emplace_back(on_b, edges.size() + 1);
    edges.resize(edges.size() + 2);
    join(edges, edges.size() - 2, edges.size() - 1, distance(a.at(on_a), b.at(on_b)));
  }

  static void add_arcs(Circle& circle, Edges& edges) {
    std::ranges::sort(circle.stops);
    for (std::size_t i = 0; i < circle.stops.size(); ++i) {
      const auto [from, a] = circle.stops[i];
      const bool wraps = i + 1 == circle.stops.size();
      const auto [angle, b] = circle.stops[wraps ? 0 : i + 1];
      const double to = angle + (wraps ? kTurn : 0);
      bool free = true;
      for (auto step = static_cast<int>(from / kTurn * kSteps) + 1; step < to / kTurn * kSteps;
           ++step) {
        free = free && circle.free[step % kSteps];
      }
      if (free) join(edges, a, b, (to - from) * circle.radius);
    }
  }

  std::vector<Obstacle> obstacles_;
  double radius_;
  std::vector<Circle> circles_;
  Edges edges_;
};

}  // namespace tickbox::nav
