#include "tests/server/virtual/sight_oracle.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "protocol/stream/snapshot.h"
#include "sim/collision/shape_query.h"

namespace tickbox {
namespace {

float margin_in(const World& world) { return 0.05F * world.game().units_per_meter; }

struct OracleEye {
  Vec2 at;
  EntityId body = 0;
  std::optional<float> radius;
};

struct PlacedShape {
  const Convex* shape = nullptr;
  Pose pose;
  bool doubtful = false;  // the eye is at its edge, so it may hide half the world or nothing
};

bool on_blocking_layer(const World& world, const Entity& entity, const Piece& piece) {
  const LayerBits layers = world.game().players.sight_blockers;
  return entity.alive() &&
         (world.physics().filter(entity.body, piece.collider).layer & layers) != 0;
}

Pose pose_at(const World& world, const Entity& entity, Vec2 position) {
  return {position, Rotation::of(entity.alive() ? world.physics().angle(entity.body)
                                                : entity.tombstone->body.angle)};
}

std::span<const Piece> pieces_in(const World& world, const Entity& entity) {
  const auto& shape =
      entity.alive() ? world.physics().compound(entity.body) : entity.tombstone->shape;
  return shape ? std::span<const Piece>(shape->pieces) : std::span<const Piece>();
}

std::vector<PlacedShape> blockers_between(const World& world, const OracleEye& eye,
                                          EntityId target) {
  const float margin = margin_in(world);
  std::vector<PlacedShape> found;
  for (const Entity* entity : world.all_entities()) {
    if (entity->id == target || entity->id == eye.body) continue;
    const Pose pose = pose_at(world, *entity, world.position(*entity));
    for (const Piece& piece : pieces_in(world, *entity)) {
      if (!on_blocking_layer(world, *entity, piece)) continue;
      float distance = margin * 2;
      for (const Piece& part : pieces_in(world, *entity)) {
        if (part.collider != piece.collider || (&part != &piece && piece.outline == nullptr))
          continue;
        distance = std::min(distance, point_distance(part.shape, pose, eye.at).distance);
      }
      if (distance > -margin) found.push_back({&piece.shape, pose, distance < margin});
    }
  }
  return found;
}

/// Follows a curve, and keeps the best that any of its points is seen.
class OutlineWalk {
 public:
  OutlineWalk(Vec2 eye, float margin, std::vector<PlacedShape> blockers)
      : eye_(eye), margin_(margin), blockers_(std::move(blockers)) {}

  Seen seen() const { return seen_; }

  /// A line's clearance changes no faster than its end moves, so deep shade allows long strides.
  template <class PointAt>
  void follow(float curve_length, PointAt point_at) {
    for (float along = 0; along <= curve_length && seen_ != Seen::kYes;) {
      along += std::max(-look_at(point_at(along)) - margin_ / 2, margin_ / 2);
    }
  }

  void go_round(const Convex& shape, const Pose& pose) {
    for (std::uint32_t i = 0; i < shape.count; ++i) {
      const Vec2 corner = shape.vertices[i];
      const Vec2 edge = shape.vertices[shape.next(i)] - corner;
      const Vec2 start = corner + shape.normals[i] * shape.radius;
      follow(length(edge),
             [&](float along) { return to_world(pose, start + normalized(edge) * along); });
      if (shape.radius == 0) continue;
      follow(2 * kPi * shape.radius, [&](float along) {
        const float angle = along / shape.radius;
        return to_world(pose, corner + Vec2{std::cos(angle), std::sin(angle)} * shape.radius);
      });
    }
    if (point_distance(shape, pose, eye_).distance <= 0) seen_ = Seen::kYes;
  }

 private:
  /// Returns how far the line to that point clears the blockers that are beyond doubt.
  float look_at(Vec2 point) {
    Convex line;
    line.count = point == eye_ ? 1 : 2;
    line.vertices = {eye_, point};
    line.normals[1] = normalized(perpendicular(point - eye_));
    line.normals[0] = -line.normals[1];
    float clearance = 20 * margin_;
    bool doubt = false;
    for (const PlacedShape& blocker : blockers_) {
      const float distance = shape_distance(*blocker.shape, blocker.pose, line, {}).distance;
      doubt = doubt || distance < margin_;
      if (!blocker.doubtful) clearance = std::min(clearance, distance);
    }
    if (clearance > -margin_) seen_ = std::max(seen_, doubt ? Seen::kMaybe : Seen::kYes);
    return clearance;
  }

  Vec2 eye_;
  float margin_;
  std::vector<PlacedShape> blockers_;
  Seen seen_ = Seen::kNo;
};

Seen line_of_sight(const World& world, const OracleEye& eye, const Entity& entity, Vec2 position) {
  OutlineWalk walk(eye.at, margin_in(world), blockers_between(world, eye, entity.id));
  const std::span<const Piece> pieces = pieces_in(world, entity);
  bool solid = false;
  bool cloudy = false;
  for (const Piece& piece : pieces) {
    solid = solid || !piece.sensor;
    cloudy = cloudy || (piece.sensor && on_blocking_layer(world, entity, piece));
  }
  for (const Piece& piece : pieces) {
    if (piece.sensor && solid && !cloudy) continue;
    walk.go_round(piece.shape, pose_at(world, entity, position));
  }
  if (pieces.empty()) walk.follow(0, [&](float /*along*/) { return position; });
  return walk.seen();
}

bool are_allies(const World& world, PlayerId a, PlayerId b) {
  if (a == b) return true;
  const Player* first = world.player(a);
  const Player* second = world.player(b);
  return first != nullptr && second != nullptr && first->team && first->team == second->team;
}

bool has_fog(const World& world, PlayerId id) {
  const Player* player = world.player(id);
  return world.game().players.sight_blockers != 0 || (player != nullptr && player->team);
}

/// Nothing if it depends on where things are.
std::optional<Seen> by_right(const SightOracle& who, const World& world, const Entity& entity) {
  if (who.player == 0) return Seen::kYes;
  const bool allied = are_allies(world, who.player, entity.owner);
  if (entity.visible_to == Visibility::kOwner) {
    return entity.owner == who.player ? Seen::kYes : Seen::kNo;
  }
  if (entity.visible_to == Visibility::kTeam) return allied ? Seen::kYes : Seen::kNo;
  const bool attached = parent_id(entity) != 0 || lost_parent_of(world, entity) != 0;
  if (entity.scenery && !attached) return Seen::kYes;
  if (allied && (has_fog(world, who.player) || attached)) return Seen::kYes;
  return std::nullopt;
}

Seen by_place(const SightOracle& who, const World& world, const Entity& entity, Vec2 position) {
  const bool blocked = world.game().players.sight_blockers != 0;
  if (!who.radius && !blocked) return Seen::kYes;
  std::vector<OracleEye> eyes;
  for (const Player* ally : world.players()) {
    if (ally->entity == 0 || !are_allies(world, who.player, ally->id)) continue;
    eyes.push_back({world.position(*world.entity(ally->entity)), ally->entity, ally->view});
  }
  if (eyes.empty() && who.last_place) eyes.push_back({*who.last_place, 0, who.radius});
  Seen best = Seen::kNo;
  for (const OracleEye& eye : eyes) {
    if (eye.radius && length_squared(position - eye.at) > *eye.radius * *eye.radius) continue;
    if (!blocked || best == Seen::kYes) return Seen::kYes;
    best = std::max(best, line_of_sight(world, eye, entity, position));
  }
  return best;
}

}  // namespace

EntityId lost_parent_of(const World& world, const Entity& entity) {
  for (const Entity* gone : world.despawned()) {
    if (std::ranges::count(gone->tombstone->dropped, entity.id) > 0) return gone->id;
  }
  return 0;
}

Seen SightOracle::sees(const World& world, const Entity& entity, const Places& earlier) const {
  if (const std::optional<Seen> seen = by_right(*this, world, entity)) return *seen;
  Seen itself = by_place(*this, world, entity, world.position(entity));
  if (!entity.alive() && world.game().players.sight_blockers != 0 && earlier.contains(entity.id)) {
    itself = std::max(itself, by_place(*this, world, entity, earlier.at(entity.id)));
  }
  if (parent_id(entity) != 0) {
    const Entity* parent = world.entity(parent_id(entity));
    return parent != nullptr ? std::min(itself, sees(world, *parent, earlier)) : Seen::kNo;
  }
  const Entity* lost = world.entity(lost_parent_of(world, entity));
  if (lost == nullptr) return itself;
  // A server that has just recovered knows only the position of that one, so it may see less.
  return std::min({itself, sees(world, *lost, earlier), player == 0 ? Seen::kYes : Seen::kMaybe});
}

Seen SightOracle::would_see(const World& world, const Entity& entity, Vec2 position) const {
  const std::optional<Seen> seen = by_right(*this, world, entity);
  return seen ? *seen : by_place(*this, world, entity, position);
}

bool SightOracle::names_anyway(const World& world, const Entity& entity) const {
  return !has_fog(world, player) && entity.visible_to == Visibility::kAll && parent_id(entity) == 0;
}

}  // namespace tickbox
