#include "sim/world/navigation_bodies.h"

#include "sim/collision/shape_query.h"

namespace tickbox {
namespace {

constexpr std::size_t kUnitsPerPiece = 4;
/// Stands in for a body with no colliders.
constexpr Piece kPointPiece{.one_way = {}, .shape = {.count = 1}};

Pose body_pose(const Physics& physics, BodyHandle body) {
  return {physics.position(body), Rotation::of(physics.angle(body))};
}

/// Leaves out such as a head that only shots hit, unless that would leave nothing.
void keep_those_that_walls_stop(const Physics& physics, BodyHandle body,
                                const nav::ObstacleIndex& obstacles,
                                std::vector<const Piece*>& pieces) {
  const auto filter_of = [&](const Piece* piece) { return physics.filter(body, piece->collider); };
  const auto differs = [&](const Piece* piece) { return filter_of(piece) != filter_of(pieces[0]); };
  if (std::ranges::none_of(pieces, differs)) return;
  physics.budget().charge(Work::kNavigation, pieces.size() * obstacles.filter_count());
  std::vector<const Piece*> stopped;
  for (const Piece* piece : pieces) {
    if (obstacles.any_meets(filter_of(piece))) stopped.push_back(piece);
  }
  if (!stopped.empty()) pieces = std::move(stopped);
}

float reach_from(Vec2 centre, std::span<const Piece* const> pieces, bool square) {
  float most = 0;
  for (const Piece* piece : pieces) {
    for (const Vec2 vertex : std::span(piece->shape.vertices).first(piece->shape.count)) {
      const Vec2 arm = vertex - centre;
      const float reach = square ? std::max(std::abs(arm.x), std::abs(arm.y)) : length(arm);
      most = std::max(most, reach + piece->shape.radius);
    }
  }
  return most;
}

}  // namespace

Disc disc_of(const Physics& physics, BodyHandle body, const nav::ObstacleIndex& obstacles) {
  const std::vector<Piece>& all = physics.compound(body)->pieces;
  if (all.empty()) return {.offset = {}, .filter = {}};
  physics.budget().charge(Work::kNavigation, kUnitsPerPiece * all.size());
  Disc disc{.offset = {}, .solid = !std::ranges::all_of(all, &Piece::sensor)};
  std::vector<const Piece*> pieces;
  for (const Piece& piece : all) {
    if (!piece.sensor || !disc.solid) pieces.push_back(&piece);
  }
  keep_those_that_walls_stop(physics, body, obstacles, pieces);

  Aabb box = bounds(pieces[0]->shape, {});
  for (const Piece* piece : pieces) {
    const Filter filter = physics.filter(body, piece->collider);
    disc.filter = {disc.filter.layer | filter.layer, disc.filter.mask | filter.mask};
    box = merged(box, bounds(piece->shape, {}));
  }
  // A character slides off corners and does not turn by itself, so a box fits where its sides do.
  const bool square = physics.kind(body) == BodyKind::kCharacter;
  Vec2 centre;
  disc.radius = reach_from(centre, pieces, square);
  if (const Vec2 middle = (box.low + box.high) / 2;
      middle != centre && reach_from(middle, pieces, square) < disc.radius) {
    centre = middle;
    disc.radius = reach_from(centre, pieces, square);
    disc.offset = rotate(Rotation::of(physics.angle(body)), centre);
  }
  for (const Piece* piece : pieces) {
    const float inside = piece->shape.inner_radius - length(piece->shape.centroid - centre);
    disc.inner_radius = std::max(disc.inner_radius, inside);
  }
  return disc;
}

Quarry::Quarry(const Physics& physics, BodyHandle body, BodyHandle seeker, const Disc& disc)
    : physics_(physics),
      body_(body),
      pose_(body_pose(physics, body)),
      seeker_pose_(body_pose(physics, seeker)) {
  // One with nothing solid still goes round obstacles.
  if (!disc.solid && physics.kind(body) != BodyKind::kStatic) return;
  for (const Piece& piece : physics.compound(seeker)->pieces) {
    if (piece.sensor && disc.solid) continue;
    seeker_pieces_.push_back({&piece, physics.filter(seeker, piece.collider)});
  }
  if (seeker_pieces_.empty()) seeker_pieces_.push_back({&kPointPiece, disc.filter});

  const std::vector<Piece>& all = physics.compound(body)->pieces;
  physics.budget().charge(Work::kNavigation, (kUnitsPerPiece + seeker_pieces_.size()) * all.size());
  for (const Piece& piece : all) {
    const Filter filter = physics.filter(body, piece.collider);
    const auto collides = [filter](const Part& own) { return meets(own.filter, filter); };
    if (!piece.sensor && std::ranges::any_of(seeker_pieces_, collides)) {
      pieces_.push_back({&piece, filter});
    }
  }
}

std::vector<nav::Obstacle> Quarry::obstacles() const {
  physics_.budget().charge(Work::kNavigation, kUnitsPerPiece * pieces_.size());
  std::vector<nav::Obstacle> obstacles;
  obstacles.reserve(pieces_.size());
  for (const Part& part : pieces_) {
    obstacles.push_back(nav::Obstacle::of(*part.piece, pose_, part.filter));
  }
  return obstacles;
}

Vec2 Quarry::middle() const {
  const auto remoteness = [](const Part& part) {
    return length_squared(part.piece->shape.centroid);
  };
  return to_world(pose_, std::ranges::min_element(pieces_, {}, remoteness)->piece->shape.centroid);
}

std::optional<nav::Steering::Gap> Quarry::gap() const {
  std::optional<ShapeDistance> least;
  for (const Part& part : pieces_) {
    const Convex& shape = part.piece->shape;
    for (const Part& own : seeker_pieces_) {
      if (!meets(own.filter, part.filter)) continue;
      const Convex& own_shape = own.piece->shape;
      const float at_least =
          length(to_world(pose_, shape.centroid) - to_world(seeker_pose_, own_shape.centroid)) -
          shape.outer_radius - own_shape.outer_radius;
      if (least && at_least >= least->distance) continue;
      physics_.budget().charge(Work::kNavigation, price::kSample);
      const ShapeDistance between = shape_distance(shape, pose_, own_shape, seeker_pose_);
      if (!least || between.distance < least->distance) least = between;
    }
  }
  if (!least) return std::nullopt;
  return nav::Steering::Gap{least->distance, -least->normal, least->point,
                            -dot(physics_.velocity(body_), least->normal),
                            physics_.kind(body_) == BodyKind::kDynamic};
}

}  // namespace tickbox
