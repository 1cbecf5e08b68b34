#include "sim/collision/shape_cast.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "sim/collision/convex_view.h"
#include "sim/collision/manifold.h"

namespace tickbox {
namespace {

constexpr float kUnbounded = std::numeric_limits<float>::max();

bool moves_into(Vec2 direction, Vec2 normal) {
  constexpr float kParallel = 1e-4F;  // the sine of an angle that counts as none
  return dot(direction, normal) < -kParallel;
}

/// How far the piece reaches from `origin` in a direction.
float reach_along(const PosedPiece& posed, Vec2 origin, Vec2 direction) {
  const Convex& shape = posed.piece->shape;
  const Vec2 local = unrotate(posed.pose.rotation, direction);
  float most = -kUnbounded;
  for (std::uint32_t i = 0; i < shape.count; ++i) {
    most = std::max(most, dot(shape.vertices[i], local));
  }
  return dot(posed.pose.position - origin, direction) + most + shape.radius;
}

}  // namespace

float touch_depth(const Convex& shape, const Pose& pose, const PosedPiece& other, float precision) {
  const float rounding = rounding_depth(other.piece->shape, other.pose, shape, pose);
  const float thickness = shape.inner_radius > 0 ? shape.inner_radius : shape.outer_radius;
  return std::min(std::max(precision, rounding), thickness / 2);
}

ShapeCast::ShapeCast(const Convex& shape, const Pose& start, Vec2 translation, float precision,
                     Meter meter)
    : shape_(shape),
      start_(start),
      length_(length(translation)),
      direction_(translation / length_),
      precision_(precision),
      meter_(meter) {}

void ShapeCast::add(const PosedPiece& target) {
  constexpr float kLookaheadTolerances = 100;
  meter_.spend(price::kSample);
  const MinkowskiDifference difference(target.piece->shape, target.pose.rotation, shape_,
                                       start_.rotation);
  const ConvexView view = difference.view();
  const Vec2 origin = start_.position - target.pose.position;
  const std::optional<LineClip> flush = clip_line_inset(view, 0, origin, direction_);
  if (!flush || flush->exit <= 0 || flush->enter > length_) return;

  Overlap overlap{target, flush->enter > 0 ? flush->enter : 0, flush->exit, flush->normal,
                  touch_depth(shape_, start_, target, precision_)};
  if (overlap.enter <= passed_ || starts_inside(target)) return;
  const ClosestPoint closest = closest_point(view, origin);
  if (closest.distance < -overlap.tolerance) {
    overlap.normal = closest.normal;
    overlap.blocks = moves_into(direction_, closest.normal);
  } else {
    // It stops flush, but only if it would otherwise go deeper than a touch.
    const auto deep = clip_line_inset(view, overlap.tolerance, origin, direction_);
    overlap.blocks =
        deep && deep->exit > 0 && deep->enter <= length_ + kLookaheadTolerances * overlap.tolerance;
    if (overlap.blocks && view.radius == 0) {
      overlap.normal = deep->normal;
    } else if (overlap.enter == 0) {
      overlap.normal = closest.normal;
    }
  }
  ahead_.push_back(overlap);
}

bool ShapeCast::starts_inside(const PosedPiece& target) const {
  if (const Outline* outline = target.piece->outline) {
    return outline->contains(to_local(target.pose, start_.position), meter_);
  }
  return point_distance(target.piece->shape, target.pose, start_.position).distance < 0;
}

bool ShapeCast::is_behind(const PosedPiece& piece, const Overlap& surface) {
  const Vec2 origin = surface.target.pose.position;
  return reach_along(piece, origin, surface.normal) <=
         reach_along(surface.target, origin, surface.normal) + surface.tolerance;
}

const ShapeCast::Overlap* ShapeCast::surface_hiding(const Overlap& overlap) {
  std::erase_if(surfaces_, [&](const Overlap& surface) {
    return surface.exit + surface.tolerance < overlap.enter;
  });
  const PosedPiece& next = overlap.target;
  for (const Overlap& surface : surfaces_) {
    meter_.budget.charge(meter_.work, price::kExactTest);
    const PosedPiece& last = surface.target;
    if (last.piece->sensor == next.piece->sensor && is_behind(next, surface) &&
        shape_distance(last.piece->shape, last.pose, next.piece->shape, next.pose).distance <=
            surface.tolerance) {
      return &surface;
    }
  }
  return nullptr;
}

std::optional<BodyHit> ShapeCast::advance(float fraction) {
  std::sort(ahead_.begin(), ahead_.end(), [](const Overlap& a, const Overlap& b) {
    return std::tie(a.enter, a.blocks, a.target.entity, a.target.piece->number) <
           std::tie(b.enter, b.blocks, b.target.entity, b.target.piece->number);
  });
  passed_ = length_ * fraction;
  const Overlap* first = nullptr;
  for (Overlap& overlap : ahead_) {
    if (overlap.enter > (first != nullptr ? first->enter + first->tolerance : passed_)) break;
    if (const Overlap* surface = surface_hiding(overlap)) {
      overlap.normal = surface->normal;
      surfaces_.push_back(overlap);
    } else if (!overlap.blocks) {
      if (overlap.enter == 0 && !moves_into(direction_, overlap.normal))
        surfaces_.push_back(overlap);
    } else if (first == nullptr ||
               (is_behind(first->target, overlap) && !is_behind(overlap.target, *first))) {
      // Landing on a seam, it meets one tile's face and the other's hidden side at once.
      first = &overlap;
    }
  }
  if (first != nullptr) return hit_of(*first);
  ahead_.clear();
  return std::nullopt;
}

// Where two faces meet, the point is in the middle of their contact.
BodyHit ShapeCast::hit_of(const Overlap& overlap) const {
  const PosedPiece& target = overlap.target;
  const Pose end{start_.position + direction_ * overlap.enter, start_.rotation};
  const Manifold manifold =
      collide(target.piece->shape, shape_, relative(target.pose, end), kUnbounded, 0);
  const std::uint32_t last = manifold.count > 1 ? 1 : 0;
  const float lean = manifold.separations[last] - manifold.separations[0];
  const float share = std::abs(lean) <= overlap.tolerance ? 0.5F : lean > 0 ? 0.F : 1.F;
  const Vec2 between = lerp(manifold.points[0], manifold.points[last], share);
  const Vec2 point = between - manifold.normal * (manifold.separations[0] + lean * share) * 0.5F;
  return {target.entity, to_world(target.pose, point), overlap.normal, overlap.enter,
          target.piece->collider};
}

}  // namespace tickbox
