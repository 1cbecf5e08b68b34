#include "protocol/stream/snapshot.h"

#include "sim/model/controller_fields.h"
#include "sim/model/reading/read_entity.h"

namespace tickbox {
namespace {

bool shows_any_var(const Value& vars, Privacy privacy) {
  const auto* members = vars.as<Value::Object>();
  if (members == nullptr) return false;
  return std::any_of(members->begin(), members->end(), [privacy](const Member& member) {
    return privacy == Privacy::kAll || !member.key.starts_with('_');
  });
}

void write_vars(JsonWriter& json, const Value& vars, Privacy privacy) {
  json.key("vars");
  vars.as<Value::Object>() != nullptr ? json.value(vars, privacy) : json.raw("{}");
}

void write_state(JsonWriter& json, const World& world, const MachineState& machine) {
  const std::string& state = world.state_name(machine);
  if (!state.empty()) json.field("state", state);
}

template <class Items>
void write_list(JsonWriter& json, const Items& items) {
  json.begin_list();
  for (const auto& item : items) json.value(item);
  json.end_list();
}

void write_shape(JsonWriter& json, const ColliderDef& collider) {
  json.key(kShapeNames[static_cast<std::size_t>(collider.shape)]);
  switch (collider.shape) {
    case ShapeKind::kBox: json.value(collider.size); break;
    case ShapeKind::kCircle: json.value(collider.radius); break;
    case ShapeKind::kCapsule: json.value(Vec2{collider.size.y, collider.radius}); break;
    case ShapeKind::kPolygon:
    case ShapeKind::kChain: write_list(json, collider.points); break;
  }
}

void write_collider(JsonWriter& json, const ColliderDef& collider, Filter filter) {
  const ColliderDef usual;
  write_shape(json.begin_object(), collider);
  if (!collider.name.empty()) json.field("name", collider.name);
  if (!collider.enabled) json.field("enabled", false);
  if (collider.offset != usual.offset) json.field("offset", collider.offset);
  if (collider.angle != usual.angle) json.field("angle", collider.angle);
  if (collider.sensor) json.field("sensor", true);
  if (collider.one_way != usual.one_way) json.field("one_way", collider.one_way);
  if (collider.density != usual.density) json.field("density", collider.density);
  if (collider.friction != usual.friction) json.field("friction", collider.friction);
  if (collider.restitution != usual.restitution) json.field("restitution", collider.restitution);
  if (collider.surface_velocity != usual.surface_velocity) {
    json.field("surface_velocity", collider.surface_velocity);
  }
  json.field("layer", filter.layer).field("mask", filter.mask).end_object();
}

}  // namespace

void write_identity_members(JsonWriter& json, const Entity& entity) {
  if (!entity.name().empty()) json.field("name", entity.name());
  if (!entity.prefab().empty()) json.field("prefab", entity.prefab());
  if (entity.owner != 0) json.field("owner", entity.owner);
  if (entity.visible_to != Visibility::kAll) {
    json.field("visible_to", kVisibilityNames[static_cast<std::size_t>(entity.visible_to)]);
  }
}

void write_motion_members(JsonWriter& json, const World& world, const Entity& entity) {
  const Physics& physics = world.physics();
  json.raw("\"position\":").value(physics.position(entity.body));
  json.raw("\"angle\":").value(physics.angle(entity.body));
  if (physics.kind(entity.body) == BodyKind::kStatic) return;
  json.raw("\"velocity\":").value(physics.velocity(entity.body));
  json.raw("\"angular_velocity\":").value(physics.angular_velocity(entity.body));
}

void write_status_members(JsonWriter& json, const World& world, const Entity& entity,
                          VarsShown vars) {
  const Physics& physics = world.physics();
  if (const Character* character = physics.character(entity.body)) {
    json.field("blocked", character->blocked).field("grounded", character->grounded);
  }
  const ControllerDef* controller = entity.controller();
  if (controller != nullptr && controller->kind == ControllerKind::kCar) {
    json.field("drifting", entity.control->state.drifting);
  }
  if (entity.machine) write_state(json, world, *entity.machine);
  if (vars && shows_any_var(entity.vars, *vars)) write_vars(json, entity.vars, *vars);
  const std::shared_ptr<const CompoundShape>& compound = physics.compound(entity.body);
  if (compound && compound->scale != 1) json.field("scale", compound->scale);
  if (compound && compound->mirrored) json.field("mirrored", true);
  if (entity.teleports != 0) json.field("teleports", entity.teleports);
}

void write_description_members(JsonWriter& json, const World& world, const Entity& entity) {
  json.field("body", kBodyNames[static_cast<std::size_t>(world.physics().kind(entity.body))]);
  if (!entity.identity->tags.empty()) write_list(json.key("tags"), entity.identity->tags);
  const std::shared_ptr<const CompoundShape>& compound = world.physics().compound(entity.body);
  if (compound && compound->colliders) write_colliders(json.key("colliders"), world, entity);
  if (entity.controller() != nullptr)
    write_controller(json.key("controller"), *entity.controller());
}

void write_entity_members(JsonWriter& json, const World& world, const Entity& entity,
                          Privacy privacy) {
  json.raw("\"id\":").value(entity.id);
  write_identity_members(json, entity);
  write_motion_members(json, world, entity);
  write_status_members(json, world, entity, privacy);
  if (parent_id(entity) != 0) json.field("parent", parent_id(entity));
}

void write_colliders(JsonWriter& json, const World& world, const Entity& entity) {
  const std::shared_ptr<const CompoundShape>& compound = world.physics().compound(entity.body);
  const std::size_t count = compound && compound->colliders ? compound->colliders->size() : 0;
  json.begin_list();
  for (std::uint32_t i = 0; i < count; ++i) {
    const ColliderDef& collider = (*compound->colliders)[i];
    // They go out flipped, so that a client needs no code for mirroring.
    write_collider(json, compound->mirrored ? mirror_image(collider) : collider,
                   world.physics().filter(entity.body, i));
  }
  json.end_list();
}

void write_controller(JsonWriter& json, const ControllerDef& controller) {
  json.begin_line(controller_name(controller.kind));
  if (!controller.enabled) json.field("enabled", false);
  if (controller.kind == ControllerKind::kCar) json.field("forward", controller.forward);
  for (const ControllerField& field : controller_fields(controller.kind)) {
    if (const std::optional<float>& number = controller.*field.member)
      json.field(field.name, *number);
  }
  json.end_object();
}

void write_match_members(JsonWriter& json, const World& world, VarsShown vars) {
  const Match& match = world.match();
  if (match.machine) write_state(json, world, *match.machine);
  json.field("score", match.score);
  if (vars) write_vars(json, match.vars, *vars);
}

void write_match(JsonWriter& json, const World& world, Privacy privacy) {
  write_match_members(json.begin_object(), world, privacy);
  json.end_object();
}

void write_player_identity_members(JsonWriter& json, const Player& player) {
  json.field("id", player.id).field("name", player.name);
  if (player.team) json.field("team", *player.team);
  if (player.bot) json.field("bot", true);
}

void write_player_status_members(JsonWriter& json, const Player& player, VarsShown vars) {
  json.field("score", player.score);
  if (vars) write_vars(json, player.vars, *vars);
  if (!player.connected) json.field("connected", false);
}

void write_players(JsonWriter& json, const World& world, Privacy privacy) {
  json.begin_list();
  for (const Player* player : world.players()) {
    write_player_identity_members(json.begin_object(), *player);
    if (player->entity != 0) json.field("entity", player->entity);
    write_player_status_members(json, *player, privacy);
    json.end_object();
  }
  json.end_list();
}

void write_snapshot(std::string& out, const Simulation& simulation, Privacy privacy,
                    const std::function<void()>& after_entity) {
  const World& world = simulation.world();
  JsonWriter json(out);
  json.begin_line("snapshot").field("tick", world.tick()).key("hash").hash(simulation.hash());
  write_match(json.key("match"), world, privacy);
  write_players(json.key("players"), world, privacy);
  json.key("entities").begin_list();
  for (const Entity* entity : world.actors()) {
    write_entity_members(json.begin_object(), world, *entity, privacy);
    json.end_object();
    if (after_entity) after_entity();
  }
  json.end_list().end_line();
}

}  // namespace tickbox
