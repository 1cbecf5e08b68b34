#include "sim/physics/character/ground.h"

#include <limits>

#include "sim/physics/character/stairs.h"

namespace tickbox {
namespace {

// Of several supports, returns the one that is most nearly under the character's centre.
std::optional<GroundHit> find_support(MoveQuery& query, float reach, bool walkable_only) {
  const MoverParams& params = query.params();
  std::optional<GroundHit> support;
  float best = std::numeric_limits<float>::max();
  for (const Blocker& blocker : query.blockers()) {
    if (blocker.passable) continue;
    const std::optional<Blocker::Hit> hit = blocker.cast(query.offset(), -params.up, reach);
    if (!hit || (walkable_only && !params.walks_on(hit->normal))) continue;
    const Vec2 point = blocker.point(blocker.nearest(query.offset()));
    const float aside = std::abs(cross(params.up, point - query.offset()));
    if (aside >= best) continue;
    best = aside;
    support = GroundHit{blocker.obstacle(), point, hit->normal,
                        params.step_height > 0 && blocker.is_face(hit->normal)};
  }
  return support;
}

}  // namespace

std::optional<GroundHit> find_ground(MoveQuery& query) {
  const MoverParams& params = query.params();
  const Vec2 down = -params.up;
  const float reach = 1.5F * params.slop;
  std::optional<GroundHit> ground_hit = find_support(query, reach, false);
  if (!ground_hit) return std::nullopt;
  // The side of a crate that leans away is no ground while there is a floor.
  if (!params.walks_on(ground_hit->normal))
    ground_hit = find_support(query, 2 * reach, true).value_or(*ground_hit);

  const auto downhill = [&](Vec2 normal, const Blocker&) -> std::optional<MoveQuery::Slide> {
    if (params.walks_on(normal) || dot(normal, down) >= 0) return std::nullopt;
    const Vec2 tangent = perpendicular(normal);
    return MoveQuery::Slide{tangent * std::copysign(4 * reach, dot(tangent, down)), 0, normal};
  };
  const std::optional<MoveQuery::Slide> slide = query.best_slide(MoveMode::kBlockedByAll, downhill);
  if (!slide) return ground_hit;
  const float uphill = -cross(params.up, slide->normal);
  return params.step_height > 0 && find_step(query, uphill) ? ground_hit : std::nullopt;
}

std::optional<GroundHit> snap_to_ground(MoveQuery& query, float reach) {
  const MoverParams& params = query.params();
  const Vec2 from = query.offset();
  const Vec2 drop = params.up * -reach;
  const float fraction = query.free_fraction(drop, MoveMode::kBlockedByAll);
  if (fraction == 1) return std::nullopt;
  // Following every rounding error would make the character creep.
  if (fraction * reach > params.slop / 4) query.set_offset(from + drop * fraction);
  std::optional<GroundHit> ground_hit = find_ground(query);
  if (!ground_hit) query.set_offset(from);
  return ground_hit;
}

}  // namespace tickbox
