#include "sim/physics/character/depenetration.h"

#include "sim/collision/shape_query.h"
#include "sim/physics/character/exit_search.h"
#include "sim/physics/character/growth.h"

namespace tickbox {
namespace {

constexpr int kMaxSeparations = 6;
constexpr float kCrushedSlops = 4;
// How far a character that is only squeezed may be moved, in its own radii.
constexpr float kSqueezedRadii = 4;

bool is_fixed(const Blocker& blocker) {
  const BodyKind kind = blocker.obstacle().kind;
  return (kind == BodyKind::kStatic || kind == BodyKind::kKinematic) && !blocker.passable;
}

bool is_buried(const MoveQuery& query, const Blocker& blocker, Vec2 translation = {}) {
  return !blocker.passable && blocker.one_way() == Vec2{} &&
         blocker.nearest(query.offset() + translation).distance <
             -kCrushedSlops * query.params().slop;
}

// A link of a chain has no inside.
bool has_inside(const Obstacle& obstacle) {
  return obstacle.piece->shape.count > 2 || obstacle.piece->shape.radius > 0;
}

// Whether the character is inside the obstacle, rather than pressed into its surface.
bool is_engulfed(const MoveQuery& query, const Blocker& blocker) {
  const Obstacle& obstacle = blocker.obstacle();
  return has_inside(obstacle) && point_distance(obstacle.piece->shape, {{}, obstacle.to.rotation},
                                                blocker.centre(query.offset()))
                                         .distance < query.params().slop;
}

struct Overlap {
  Obstacle obstacle;
  Vec2 translation;  // that resolves it
};

// For ground the translation is straight up, or the character would creep down slopes. Dynamic
// bodies that are not ground are left to the solver.
std::optional<Overlap> deepest_overlap(MoveQuery& query) {
  const MoverParams& params = query.params();
  float depth = params.slop / 4;
  std::optional<Overlap> overlap;
  for (const Blocker& blocker : query.blockers()) {
    if (blocker.passable) continue;
    const ClosestPoint closest = blocker.nearest(query.offset());
    if (-closest.distance <= depth || !blocker.solid_from(closest.normal) ||
        blocker.is_passing_through(closest))
      continue;
    const bool ground = params.walks_on(closest.normal);
    const Obstacle& obstacle = blocker.obstacle();
    if (obstacle.kind == BodyKind::kDynamic && !ground && obstacle.entity != params.ground)
      continue;
    depth = -closest.distance;
    const float rise = dot(closest.normal, params.up);
    overlap = Overlap{obstacle,
                      ground && rise > 0.25F ? params.up * (depth / rise) : closest.normal * depth};
  }
  return overlap;
}

// Returns the move that takes the character's centre just out of a polygon, by the nearest edge.
Vec2 way_to_outline(MoveQuery& query, const Obstacle& obstacle) {
  const Pose& start = query.params().start;
  const Pose own = relative(obstacle.to, {start.position + query.offset(), start.rotation});
  const Vec2 centre = to_world(own, obstacle.own->shape.centroid);
  PhysicsBudget work;
  const Outline::Nearest edge = obstacle.piece->outline->nearest(centre, {work, Work::kCharacters});
  query.charge(work.spent());
  return rotate(obstacle.to.rotation,
                edge.point - centre + edge.normal * (kCrushedSlops * query.params().slop));
}

// Returns the way out of the whole collider, if either side has several pieces. The way out of one
// piece may only lead into another.
std::optional<Vec2> exit_from_collider(MoveQuery& query, const Overlap& overlap) {
  const Obstacle& deepest = overlap.obstacle;
  if (deepest.piece->single_piece && deepest.own->single_piece) return std::nullopt;
  bool buried = false;
  bool stays_buried = false;
  bool engulfed = false;
  for (const Blocker& blocker : query.blockers(overlap.translation)) {
    if (blocker.obstacle().collider() != deepest.collider()) continue;
    buried |= is_buried(query, blocker);
    stays_buried |= is_buried(query, blocker, overlap.translation);
    engulfed |= is_engulfed(query, blocker);
  }
  if (!buried) return std::nullopt;
  if (!stays_buried && !engulfed) return overlap.translation;

  const auto role = [&](const Blocker& blocker) {
    if (blocker.obstacle().collider() != deepest.collider()) return ExitRole::kIgnored;
    return engulfed ? ExitRole::kLeft : ExitRole::kLeftOnThisSide;
  };
  const bool seeks_far = query.params().seeks_far;
  const std::optional<Vec2> exit =
      shortest_exit(query, role, kSqueezedRadii * deepest.own->shape.outer_radius, engulfed);
  // The search gives up in a polygon of very many pieces.
  if (!exit && engulfed && seeks_far && deepest.piece->outline != nullptr) {
    return way_to_outline(query, deepest);
  }
  return exit;
}

// Leaves all the scenery that the character is buried in at once. One that is sunk across the seam
// of two tiles needs this, because each tile would push it into the other. One that is inside a
// tile passes through the tiles around it.
bool escape(MoveQuery& query, Vec2 start) {
  std::vector<Obstacle::Collider> buried_in;
  float radius = 0;
  bool engulfed = false;
  for (const Blocker& blocker : query.blockers()) {
    if (!is_fixed(blocker) || !is_buried(query, blocker)) continue;
    const Obstacle& obstacle = blocker.obstacle();
    if (obstacle.kind == BodyKind::kKinematic) return false;
    buried_in.push_back(obstacle.collider());
    radius = std::max(radius, obstacle.own->shape.outer_radius);
    engulfed |= is_engulfed(query, blocker);
  }
  if (buried_in.empty()) return true;
  std::sort(buried_in.begin(), buried_in.end());
  if (engulfed) query.set_offset(start);

  const auto role = [&](const Blocker& blocker) {
    if (!is_fixed(blocker)) return ExitRole::kIgnored;
    const Obstacle& obstacle = blocker.obstacle();
    const bool ground = engulfed && obstacle.kind == BodyKind::kStatic && has_inside(obstacle) &&
                        blocker.one_way() == Vec2{};
    return ground || std::binary_search(buried_in.begin(), buried_in.end(), obstacle.collider())
               ? ExitRole::kLeft
               : ExitRole::kWall;
  };
  const std::optional<Vec2> exit = shortest_exit(query, role, kSqueezedRadii * radius, engulfed);
  if (exit) query.set_offset(query.offset() + *exit);
  return exit.has_value();
}

bool separate(MoveQuery& query) {
  const Vec2 start = query.offset();
  for (int i = 0; i < kMaxSeparations; ++i) {
    const std::optional<Overlap> overlap = deepest_overlap(query);
    if (!overlap) return true;
    const Vec2 from = query.offset();
    if (const std::optional<Vec2> exit = exit_from_collider(query, *overlap)) {
      query.slide_out_of(overlap->obstacle.collider(), *exit);
    } else {
      query.slide(overlap->translation, MoveMode::kIgnoreDynamic);
    }
    if (query.offset() == from) break;
  }
  return escape(query, start);
}

}  // namespace

bool depenetrate(MoveQuery& query) {
  const Vec2 start = query.offset();
  const bool clear = separate(query);
  const std::optional<Vec2> grown_from = query.params().grown_from;
  if (!grown_from) return clear;
  const bool nudged = length(query.offset() - start) <= kCrushedSlops * query.params().slop;
  if (clear && (nudged || stays_in_its_room(query, *grown_from, start))) return true;
  // It has no room for its new shape, so it stays, and cannot jump through the roof either.
  query.set_offset(start);
  if (!stays_in_its_room(query, *grown_from, start)) query.set_offset({});
  return false;
}

}  // namespace tickbox
