#include "protocol/wire/sight/target.h"

#include <algorithm>

#include "protocol/stream/snapshot.h"
#include "protocol/wire/sight/blocker_tree.h"

namespace tickbox::vision {
namespace {

void trace_outline(Target& target, const World& world, const Entity& entity) {
  const Physics& physics = world.physics();
  const Tombstone* tombstone = entity.tombstone.get();
  if (!entity.alive()) {
    target.trail = -tombstone->body.velocity / static_cast<float>(world.game().tick_rate);
  }
  const auto& shape = entity.alive() ? physics.compound(entity.body) : tombstone->shape;
  if (!shape) return;
  target.pieces = shape->pieces;
  target.pose.rotation =
      Rotation::of(entity.alive() ? physics.angle(entity.body) : tombstone->body.angle);

  // The cloud about a grenade is a sensor, and must be seen by those whose sight it blocks.
  const auto is_cloud = [&](const Piece& piece) {
    return piece.sensor && entity.alive() && blocks_sight(world, entity, piece);
  };
  target.sensors_show = std::ranges::all_of(target.pieces, &Piece::sensor) ||
                        std::ranges::any_of(target.pieces, is_cloud);
  for (const Piece& piece : target.pieces) {
    if (!target.shows(piece)) continue;
    target.heart = rotate(target.pose.rotation, piece.shape.centroid);
    target.reach = std::max(target.reach, length(piece.shape.centroid) + piece.shape.outer_radius);
  }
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
  if (world.game().players.sight_blockers != 0) trace_outline(target, world, entity);
  return target;
}

}  // namespace tickbox::vision
