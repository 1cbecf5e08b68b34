#include "sim/physics/character/stairs.h"

#include "sim/collision/manifold.h"
#include "sim/collision/shape_query.h"

namespace tickbox {
namespace {

constexpr float kSeamSlops = 4;  // pieces that meet this closely are one surface
constexpr int kMaxRiserPasses = 16;
constexpr float kMaxOverhang = 0.25F;  // how far a riser's normal may point down

/// Measures the risers on one side of a character.
class Risers {
 public:
  /// `reach` is how far to that side they may begin.
  Risers(MoveQuery& query, float side, float reach)
      : query_(query),
        params_(query.params()),
        forward_(perpendicular(params_.up) * std::copysign(1.F, side)),
        seam_(kSeamSlops * params_.slop) {
    const float cos = params_.min_ground_cos;
    const float sin = std::sqrt(1 - cos * cos);
    steepest_ = params_.up * cos - forward_ * sin;
    longest_run_ = params_.step_height * cos / std::max(sin, 0.1F) + seam_;
    blockers_ = query.blockers_within(
        around({}, std::max(params_.step_height, longest_run_) + reach + seam_));
  }

  std::span<const Blocker> blockers() const { return blockers_; }

  bool is_riser(Vec2 normal) const {
    return !params_.walks_on(normal) && dot(normal, forward_) < 0 &&
           dot(normal, params_.up) > -kMaxOverhang;
  }

  /// Returns how far the character must move to clear the blocker, if that is a step.
  std::optional<Step> step_over(const Blocker& riser) const {
    const std::optional<Vec2> lip = lip_above(riser);
    if (!lip || !has_ground_below(*lip)) return std::nullopt;
    const auto extent = [&](Vec2 direction) {
      const Vec2 local = unrotate(params_.start.rotation, direction);
      return dot(support_point(riser.obstacle().own->shape, local), local);
    };
    const Vec2 to_lip = *lip - query_.offset();
    return Step{std::max(dot(to_lip, params_.up) + extent(-params_.up), 0.F),
                std::max(dot(to_lip, forward_) - extent(forward_), 0.F)};
  }

 private:
  /// Where a convex piece turns from too steep to walkable.
  Vec2 lip_of(const Blocker& blocker) const {
    const Pose pose = blocker.pose();
    return to_world(
        pose, support_point(blocker.obstacle().piece->shape, unrotate(pose.rotation, steepest_)));
  }

  /// Follows a riser up through the pieces that continue it. Returns nothing if it goes on too far.
  std::optional<Vec2> lip_above(const Blocker& riser) const {
    const Vec2 touch = riser.point(riser.nearest(query_.offset()));
    Vec2 lip = lip_of(riser);
    for (int pass = 0; pass < kMaxRiserPasses; ++pass) {
      if (dot(lip - touch, forward_) > longest_run_) break;
      query_.charge(price::kObstacleTest * std::ssize(blockers_));
      const Vec2 before = lip;
      for (const Blocker& other : blockers_) {
        const Vec2 next = lip_of(other);
        if (!other.passable && dot(next - lip, steepest_) > 0 &&
            dot(next - lip, params_.up) > params_.slop &&
            point_distance(other.obstacle().piece->shape, other.pose(), lip).distance < seam_) {
          lip = next;
        }
      }
      if (lip == before) return lip;
    }
    return std::nullopt;
  }

  /// On a slanted riser, the ground may be behind the character rather than under it.
  bool has_ground_below(Vec2 lip) const {
    const Vec2 drop = params_.up * -(params_.step_height + seam_);
    return has_ground_along(drop, lip) || has_ground_along(drop - forward_ * longest_run_, lip);
  }

  bool has_ground_along(Vec2 motion, Vec2 lip) const {
    query_.charge(price::kObstacleTest * std::ssize(blockers_));
    const float most = params_.step_height + params_.slop;
    return std::ranges::any_of(blockers_, [&](const Blocker& blocker) {
      const std::optional<Foothold> ground = foothold_on(blocker, motion);
      return ground && dot(lip - ground->point, params_.up) > params_.slop / 2 &&
             rise_between(*ground, {lip, {}}, params_.up) <= most;
    });
  }

  /// Returns where the motion would put the character on the blocker, were there no other.
  std::optional<Foothold> foothold_on(const Blocker& blocker, Vec2 motion) const {
    if (blocker.passable) return std::nullopt;
    const Vec2 from = query_.offset();
    const Vec2 direction = normalized(motion);
    const auto hit = blocker.cast_two_way(from, direction, length(motion));
    if (!hit) return std::nullopt;
    const bool on_far_corner = dot(hit->normal, forward_) > 0 && !blocker.is_face(hit->normal);
    if (params_.walks_on(hit->normal) || on_far_corner) {
      return Foothold{blocker.point(blocker.nearest(from + direction * hit->distance)),
                      blocker.is_face(hit->normal) ? hit->normal : Vec2{}};
    }
    const std::optional<Vec2> lip = is_riser(hit->normal) ? lip_above(blocker) : std::nullopt;
    return lip ? std::optional(Foothold{*lip, {}}) : std::nullopt;
  }

  MoveQuery& query_;
  const MoverParams& params_;
  Vec2 forward_;
  float seam_;
  Vec2 steepest_;          // the normal of the steepest ground that rises forward
  float longest_run_ = 0;  // of a riser that is within the step height
  std::span<const Blocker> blockers_;
};

}  // namespace

float rise_between(const Foothold& low, const Foothold& high, Vec2 up) {
  const Vec2 span = high.point - low.point;
  float rise = dot(span, up);
  for (const Vec2 normal : {low.normal, high.normal}) {
    if (dot(normal, up) > 0) rise = std::min(rise, dot(span, normal) / dot(normal, up));
  }
  return rise;
}

std::optional<Step> find_step(MoveQuery& query, float side) {
  const Risers risers(query, side, 0);
  std::optional<Step> highest;
  for (const Blocker& blocker : risers.blockers()) {
    if (blocker.passable) continue;
    std::optional<Vec2> riser;
    blocker.for_each_surface(query.offset(), [&](Vec2 normal) {
      if (!riser && risers.is_riser(normal)) riser = normal;
    });
    const std::optional<Step> step = riser ? risers.step_over(blocker) : std::nullopt;
    if (step && (!highest || step->lift > highest->lift)) {
      highest = {step->lift, step->run, dot(*riser, query.params().up) < kMaxSheerLean};
    }
  }
  return highest;
}

void firm_up_one_way_steps(MoveQuery& query, float reach) {
  const MoverParams& params = query.params();
  const auto is_open_floor = [&](const Blocker& blocker) {
    return dot(blocker.one_way(), params.up) > 0.5F && !blocker.passable && !blocker.is_step;
  };
  if (params.dropping ||
      std::ranges::none_of(query.blockers_within(around({}, reach)), is_open_floor)) {
    return;
  }
  for (const float side : {-1.F, 1.F}) {
    const Risers risers(query, side, reach);
    for (const Blocker& blocker : risers.blockers()) {
      if (!is_open_floor(blocker)) continue;
      const ClosestPoint closest = blocker.nearest(query.offset());
      const bool near =
          closest.distance > -2 * params.slop && closest.distance < reach + params.slop;
      const bool ahead = cross(params.up, closest.normal) * side < 0 &&
                         dot(closest.normal, params.up) > -kMaxOverhang;
      if (near && ahead && risers.step_over(blocker)) query.make_step(blocker);
    }
  }
}

}  // namespace tickbox
