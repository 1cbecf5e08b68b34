#include "sim/navigation/corners.h"

#include <optional>

namespace tickbox::nav {
namespace {

// The widest angles that one node stands for, as cosines: just over 45° and 22.5°. The polygon
// about an arc of 45° is 5% longer, which is too much for a path that follows a large circle.
constexpr double kWidestAtVertex = 0.707;
constexpr double kWidestOnCircle = 0.923;
constexpr double kNarrowest = 0.995;
constexpr double kBulge = 1.1;  // no node is farther from its vertex, in radii
constexpr double kNoAngle = 1e-4;
constexpr std::size_t kManyObstacles = 200;

/// The arc round one vertex. Its directions run from +x toward +y.
class Arc {
 public:
  Arc(const Obstacle& obstacle, std::uint32_t vertex, std::span<const Obstacle> obstacles,
      const Square& square, const Profile& profile, std::vector<Node>& nodes)
      : own_(obstacle),
        obstacles_(obstacles),
        centre_(obstacle.vertex(vertex)),
        radius_(profile.radius + obstacle.radius),
        skin_(profile.skin()),
        square_(square),
        profile_(profile),
        nodes_(nodes) {}

  /// The part must be at most a half turn.
  void add(Point from, Point to) {
    if (distance(square_.nearest_to(centre_), centre_) > kBulge * (radius_ + skin_)) return;
    if (dot(from, to) < -0.5) {
      const Point middle = unit({to.y - from.y, from.x - to.x});
      add(from, middle);
      return add(middle, to);
    }
    if (obstacles_.size() > kManyObstacles && is_buried(from, to)) return;
    if (!useful_) useful_ = survey();
    if (!*useful_) return;
    for (const Point edge : joined_edges_) {
      const double a = dot(from, edge);
      const double b = dot(to, edge);
      if (a > -kNoAngle && b > -kNoAngle) return;
      if (a > kNoAngle) from = unit(to * a - from * b);
      if (b > kNoAngle) to = unit(from * b - to * a);
    }
    divide(from, to);
  }

  std::int64_t work = 20;

 private:
  /// Whether one other vertex hides this whole part. A disc that is large for the obstacles has
  /// thousands in its cell, and this rules out nearly all of them after a look at a few.
  bool is_buried(Point from, Point to) {
    const auto hides = [&](std::ptrdiff_t index) {
      if (index < 0 || index >= std::ssize(obstacles_) || !obstacles_[index].solid()) return false;
      const Point offset = obstacles_[index].vertex(0) - centre_;
      const auto covers = [&](Point direction) {
        return distance(offset, direction * radius_) < profile_.moving_radius();
      };
      return cross(from, offset) > 0 && cross(offset, to) > 0 && covers(from) && covers(to);
    };
    // Their order puts them in rows.
    const std::ptrdiff_t own = &own_ - obstacles_.data();
    for (std::ptrdiff_t step = 1; step < std::ssize(obstacles_); ++step) {
      ++work;
      if (hides(own - step) || hides(own + step)) return true;
    }
    return false;
  }

  /// Returns false if no part of the arc can be of use.
  bool survey() {
    const Aabb box = bounds_of(centre_, centre_, kBulge * (radius_ + profile_.radius + 2 * skin_));
    work += std::ssize(obstacles_) / 2;
    for (const Obstacle& other : obstacles_) {
      if (&other != &own_ && overlaps(grown(other.box, other.radius / 8), box) && !meet(other)) {
        return false;
      }
    }
    radius_ += skin_;
    touch_edge({-1, 0}, centre_.x - square_.low.x);
    touch_edge({0, -1}, centre_.y - square_.low.y);
    touch_edge({1, 0}, square_.high().x - centre_.x);
    touch_edge({0, 1}, square_.high().y - centre_.y);
    return true;
  }

  bool meet(const Obstacle& other) {
    work += 10;
    const auto [gap, normal] = other.separation(centre_);
    const double slack = gap - radius_ - profile_.radius;
    const double tolerance = profile_.radius - profile_.standing_radius();
    if (slack >= -tolerance) {
      // The polygons must not close a gap that the arcs leave open.
      skin_ = std::clamp(slack / 2, 0.0, skin_);
      const double both = radius_ + profile_.radius + other.radius + 2 * profile_.skin();
      if (slack < (kBulge - 1) * both) touches_.push_back(normal * -1);
    }
    if (!other.solid()) return true;
    neighbours_.push_back(&other);
    if (gap + own_.radius < -tolerance) return false;
    if (gap + own_.radius > tolerance || other.radius != own_.radius) return true;

    // The vertex is on the other's outline, as at a seam between tiles or links.
    for (std::uint32_t i = 0; i < other.count; ++i) {
      if (distance(other.vertex(i), centre_) > tolerance) {
        joined_edges_.push_back(unit(other.vertex(i) - centre_));
      } else if (&other < &own_) {
        return false;  // the first to have this vertex gets its nodes
      }
    }
    return true;
  }

  /// Keeps the polygon in the square wherever the arc is.
  void touch_edge(Point outward, double gap) {
    if (gap >= radius_ && gap < kBulge * radius_) touches_.push_back(outward);
    if (std::abs(gap) >= radius_) return;
    const double cos = gap / radius_;
    const Point along = Point{-outward.y, outward.x} * std::sqrt(1 - cos * cos);
    touches_.push_back(outward * cos + along);
    touches_.push_back(outward * cos - along);
  }

  void divide(Point from, Point to) {
    work += 4 + std::ssize(touches_);
    const bool wide = dot(from, to) < (own_.radius > profile_.radius / 2 ? kWidestOnCircle  //
                                                                         : kWidestAtVertex);
    const auto touch = std::ranges::find_if(touches_, [&](Point direction) {
      return cross(from, direction) > 50 * kNoAngle && cross(direction, to) > 50 * kNoAngle;
    });
    if (!wide && touch == touches_.end()) return place(from, to);
    const Point middle = touch != touches_.end() ? *touch : unit(from + to);
    divide(from, middle);
    divide(middle, to);
  }

  bool is_free(Point point) {
    return std::ranges::all_of(neighbours_, [&](const Obstacle* other) {
      work += 10;
      return other->separation(point).distance >= profile_.standing_radius();
    });
  }

  void place(Point from, Point to) {
    const Point at = centre_ + (from + to) * (radius_ / (1 + dot(from, to)));
    if (!square_.contains(at)) return;
    if (is_free(at)) {
      const double reach = distance(at, centre_ + from * radius_) + 2 * profile_.skin();
      nodes_.push_back({at, narrow(from), narrow(to), static_cast<float>(reach * reach)});
    } else if (dot(from, to) < kNarrowest &&
               (is_free(centre_ + from * radius_) || is_free(centre_ + to * radius_))) {
      // The arc runs into another obstacle, and a path may start in the notch between them.
      place(from, unit(from + to));
      place(unit(from + to), to);
    }
  }

  const Obstacle& own_;
  std::span<const Obstacle> obstacles_;
  Point centre_;
  double radius_;
  double skin_;
  const Square& square_;
  const Profile& profile_;
  std::vector<Node>& nodes_;

  // From the survey.
  std::optional<bool> useful_;
  std::vector<const Obstacle*> neighbours_;
  std::vector<Point> joined_edges_;  // directions into other obstacles that meet at the vertex
  std::vector<Point> touches_;       // directions in which the polygon must touch the arc
};

}  // namespace

std::int64_t add_corners(const Obstacle& obstacle, std::uint32_t vertex,
                         std::span<const Obstacle> obstacles, const Square& square,
                         const Profile& profile, std::vector<Node>& nodes) {
  Arc arc(obstacle, vertex, obstacles, square, profile, nodes);
  if (obstacle.count == 1) {
    arc.add({1, 0}, {-1, 0});
    arc.add({-1, 0}, {1, 0});
  } else {
    arc.add(obstacle.normal(vertex > 0 ? vertex - 1 : obstacle.count - 1), obstacle.normal(vertex));
  }
  return arc.work;
}

}  // namespace tickbox::nav
