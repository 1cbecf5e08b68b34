#include "sim/physics/character/blocker.h"

#include "sim/collision/manifold.h"

namespace tickbox {

Blocker::Blocker(const Obstacle& obstacle, const Pose& start, float slop)
    : obstacle_(obstacle),
      difference_(obstacle.piece->shape, obstacle.to.rotation, obstacle.own->shape, start.rotation),
      origin_(start.position - obstacle.to.position),
      rotation_(start.rotation),
      one_way_(obstacle.piece->one_way != Vec2{}
                   ? rotate(obstacle.to.rotation, obstacle.piece->one_way)
                   : -rotate(start.rotation, obstacle.own->one_way)),
      slop_(slop) {}

bool Blocker::is_face(Vec2 normal) const {
  return has_face(obstacle_.piece->shape, unrotate(obstacle_.to.rotation, normal));
}

std::optional<Blocker::Hit> Blocker::cast(Vec2 from, Vec2 direction, float distance) const {
  const std::optional<Hit> hit = cast_two_way(from, direction, distance);
  return hit && solid_from(hit->normal) ? hit : std::nullopt;
}

std::optional<Blocker::Hit> Blocker::cast_two_way(Vec2 from, Vec2 direction, float distance) const {
  const ClosestPoint closest = nearest(from);
  if (closest.distance >= distance || dot(closest.normal, direction) > -1e-4F) return std::nullopt;
  if (is_passing_through(closest)) return std::nullopt;
  Hit hit{0, closest.normal};
  if (closest.distance > -slop_) {
    // Looking past the move's end lets a wall stop a move that is shorter than the slop.
    const float horizon = distance + 100 * slop_;
    const ConvexView view = difference_.view();
    const auto deep = clip_line_inset(view, slop_, origin_ + from, direction);
    if (!deep || deep->exit <= 0 || deep->enter > horizon) return std::nullopt;
    const LineClip flush = clip_line_inset(view, 0, origin_ + from, direction).value_or(*deep);
    hit.distance = std::max(flush.enter, 0.F);
    if (view.radius == 0) {
      hit.normal = deep->normal;
    } else if (flush.enter > 0) {
      hit.normal = flush.normal;
    }
    // A move that ends flush is not cut short, whichever way it was rounded.
    if (hit.distance >= std::max(distance - slop_ / 8, distance / 2)) return std::nullopt;
  }
  return hit;
}

bool Blocker::solid_from(Vec2 normal) const {
  constexpr float kMinFacingCos = 0.5F;  // the side of a one-way floor is not solid
  if (one_way_ == Vec2{} || is_step) return true;
  if (dot(normal, one_way_) < kMinFacingCos) return false;
  return !faces_only_ || obstacle_.piece->shape.count == 1 || is_face(normal);
}

}  // namespace tickbox
