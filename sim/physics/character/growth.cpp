#include "sim/physics/character/growth.h"

#include <algorithm>

#include "sim/collision/shape_query.h"

namespace tickbox {

bool stays_in_its_room(MoveQuery& query, Vec2 grown_from, Vec2 start) {
  const Pose& pose = query.params().start;
  const Vec2 end = query.offset();
  float extent = 0;  // no growth from that point can call for a longer push
  bool crosses = false;
  for (const Blocker& blocker : query.blockers(-end)) {
    const Obstacle& obstacle = blocker.obstacle();
    const Convex& own = obstacle.own->shape;
    extent = std::max(extent, length(own.centroid - grown_from) + own.outer_radius);
    if (blocker.passable || blocker.one_way() != Vec2{} || obstacle.kind > BodyKind::kKinematic) {
      continue;
    }
    const Pose turned{{}, obstacle.to.rotation};
    const Vec2 from = pose.position - obstacle.to.position + rotate(pose.rotation, grown_from);
    // It was put inside a wall, so it had no room.
    if (point_distance(obstacle.piece->shape, turned, from).distance < 0) return true;
    crosses = crosses || cast_ray(obstacle.piece->shape, turned, from, end);
  }
  return !crosses && length(end - start) <= extent;
}

}  // namespace tickbox
