#include "protocol/stream/description.h"

#include "protocol/stream/snapshot.h"

namespace tickbox {
namespace {

// Physics has no getters for these. They never change after a spawn, and usually are the prefab's.
void write_prefab_dynamics(JsonWriter& json, const Game& game, const Entity& entity) {
  const auto prefab = game.prefabs.find(entity.prefab());
  if (prefab == game.prefabs.end()) return;
  const BodyDef& body = prefab->second.body;
  const BodyDef usual;
  if (body.fixed_rotation) json.field("fixed_rotation", true);
  if (body.linear_damping != usual.linear_damping)
    json.field("linear_damping", body.linear_damping);
  if (body.angular_damping != usual.angular_damping) {
    json.field("angular_damping", body.angular_damping);
  }
  if (body.gravity_scale != usual.gravity_scale) json.field("gravity_scale", body.gravity_scale);
}

}  // namespace

void write_description(JsonWriter& json, const World& world, const Entity& entity) {
  write_description_members(json, world, entity);
  if (entity.scenery) json.field("scenery", true);
  if (entity.machine) json.field("machine", entity.machine->machine);
  if (entity.controller() == nullptr) return;
  json.field("mass", world.physics().mass(entity.body));
  const Character* character = world.physics().character(entity.body);
  if (character != nullptr && character->step_height > 0)
    json.field("step_height", character->step_height);
  write_prefab_dynamics(json, world.game(), entity);
}

}  // namespace tickbox
