#include "protocol/wire/sight/target.h"

#include <algorithm>

#include "protocol/stream/snapshot.h"
#include "protocol/wire/sight/blocker_tree.h"

namespace tickbox::vision {
namespace {

void trace_outline(Target& target, const World& world, const Entity& entity, float angle) {
  const auto& shape =
      entity.alive() ? world.physics().compound(entity.body) : entity.tombstone->shape;
  if (!shape) return;
  target.pieces = shape->pieces;
  target.pose.rotation = Rotation::of(angle);

  // The cloud about a grenade is a sensor, and must be seen by those whose sight it blocks.
  const auto is_cloud = [&](const Piece& piece) {
    return piece.sensor && entity.alive() && blocks_sight(world, entity, piece);
  };
  target.sensors_show = std::ranges::all_of(target.pieces, &Piece::sensor) ||
                        std::ranges::any_of(target.pieces, is_cloud);
  Vec2 heart;
  for (const Piece& piece : target.pieces) {
    if (!target.shows(piece)) continue;
    heart = piece.shape.centroid;
    target.reach = std::max(target.reach, length(heart) + piece.shape.outer_radius);
  }
  target.heart = rotate(target.pose.rotation, heart);
  target.halo = target.reach + length(heart);
}

}  // namespace

Target target_of(const World& world, const Entity& entity) {
  Target target;
  target.id = entity.id;
  target.owner = entity.owner;
  target.parent = parent_id(entity);
  target.visible_to = entity.visible_to;
  // One that despawned in the tick in which it was hidden still has its old flag.
  target.scenery = entity.scenery && target.visible_to == Visibility::kAll && target.parent == 0;
  target.pose.position = world.position(entity);
  target.despawned = !entity.alive();
  if (world.game().players.sight_blockers != 0) {
    trace_outline(
        target, world, entity,
        entity.alive() ? world.physics().angle(entity.body) : entity.tombstone->body.angle);
  }
  return target;
}

std::optional<Target> target_before_despawn(const World& world, const Entity& entity) {
  const std::optional<StepStart>& start = entity.tombstone->start;
  if (!start || start->position == entity.tombstone->body.position) return std::nullopt;
  Target target;
  target.id = entity.id;
  target.pose.position = start->position;
  trace_outline(target, world, entity, start->angle);
  return target;
}

}  // namespace tickbox::vision
