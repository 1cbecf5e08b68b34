#include <algorithm>

#include "sim/physics/body/attachments.h"
#include "sim/world/world.h"

namespace tickbox {
namespace {

/// How many attachments lie between the entity and its furthest descendant.
int height_of(const World& world, const Entity& entity) {
  world.physics().budget().charge(Work::kEdits, price::kCandidate);
  int height = 0;
  for (const EntityId child : world.physics().children(entity.body)) {
    height = std::max(height, 1 + height_of(world, *world.entity(child)));
  }
  return height;
}

}  // namespace

std::optional<std::string> World::attach_error(const Entity& child, const Entity& parent) const {
  int depth = height_of(*this, child);
  for (const Entity* above = &parent; above != nullptr; above = entity(above->parent), ++depth) {
    if (above == &child) return "an entity cannot be carried by itself, or by one that it carries";
  }
  if (depth > Attachments::kMaxDepth) return "attachments may be at most 16 deep";
  return std::nullopt;
}

void World::attach(const Entity& child, const Entity& parent, std::optional<Vec2> offset) {
  const BodyKind kind = physics_.kind(child.body);
  // An offset puts it in the parent's frame, which may be a mirror image.
  if (offset && physics_.compound(child.body)->mirrored != physics_.compound(parent.body)->mirrored)
    flip(child);
  physics_.attach(child.body, parent.body, offset);
  (kind == BodyKind::kKinematic ? edit(child) : edit_description(child)).parent = parent.id;
  place_children(child, /*teleported=*/false);
}

void World::detach(const Entity& child) {
  if (child.parent == 0) return;
  physics_.detach(child.body);
  edit(child).despawns_with_parent = false;
  (physics_.kind(child.body) == BodyKind::kKinematic ? edit(child) : edit_description(child))
      .parent = 0;
}

void World::flip(const Entity& entity) {
  physics_.set_mirrored(edit_description(entity).body, !physics_.compound(entity.body)->mirrored);
  for (const EntityId id : physics_.children(entity.body)) {
    const Entity& child = *entities_.find(id);
    physics_.snap_to_parent(child.body);
    flip(child);
  }
}

void World::follow_pose_edit(const Entity& edited, bool teleported) {
  if (edited.parent != 0) {
    // Working an offset out again would round it, and a turret would wander off its mount.
    physics_.attach(edited.body, entity(edited.parent)->body,
                    teleported ? std::nullopt : std::optional(physics_.offset(edited.body)));
  }
  place_children(edited, teleported);
}

void World::place_children(const Entity& parent, bool teleported) {
  for (const EntityId id : physics_.children(parent.body)) {
    Entity& child = edit(*entity(id));
    physics_.snap_to_parent(child.body);
    if (teleported) ++child.teleports;
    place_children(child, teleported);
  }
}

}  // namespace tickbox
