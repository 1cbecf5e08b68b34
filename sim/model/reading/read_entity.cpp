#include "sim/model/reading/read_entity.h"

#include <algorithm>

#include "sim/model/reading/field_table.h"
#include "sim/model/reading/read_controller.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxTags = 1000;

struct EntityDraft {
  const EntityContext& context;
  EntityDef& def;
};

void read_tags(const Field& field, EntityDraft& draft) {
  std::vector<std::string>& tags = draft.def.tags;
  if (field.list().size() > kMaxTags) field.fail("has more than the limit of 1000 tags");
  tags.clear();
  field.each_item([&](const Field& tag) {
    if (std::find(tags.begin(), tags.end(), tag.name()) == tags.end()) tags.push_back(tag.name());
  });
}

void read_controller_of(const Field& field, EntityDraft& draft) {
  draft.def.controller = field.value().is_null()
                             ? nullptr
                             : std::make_shared<const ControllerDef>(read_controller(field));
}

/// Null takes away what the prefab gave.
template <class Read>
auto or_none(const Field& field, Read read) -> std::optional<decltype(read())> {
  if (field.value().is_null()) return std::nullopt;
  return read();
}

const FieldTable<EntityDraft>& entity_table() {
  using F = const Field&;
  using D = EntityDraft&;
  static const FieldTable<EntityDraft> table = {
      {"prefab", [](F f, D d) { d.def = read_prefab_name(f, d.context.game); }},
      {"body", [](F f, D d) { d.def.body.kind = BodyKind(f.choice(kBodyNames, "body")); }},
      {"position", [](F f, D d) { d.def.body.position = read_position(f, d.context.game); }},
      {"colliders", [](F f, D d) { d.def.body.colliders = read_colliders(f, d.context); }},
      {"velocity", [](F f, D d) { d.def.body.velocity = f.vector(); }},
      {"name", [](F f, D d) { d.def.name = f.name(); }},
      {"angle", [](F f, D d) { d.def.body.angle = f.real(); }},
      {"angular_velocity", [](F f, D d) { d.def.body.angular_velocity = f.real(); }},
      {"fixed_rotation", [](F f, D d) { d.def.body.fixed_rotation = f.boolean(); }},
      {"linear_damping", [](F f, D d) { d.def.body.linear_damping = f.real(0); }},
      {"angular_damping", [](F f, D d) { d.def.body.angular_damping = f.real(0); }},
      {"gravity_scale", [](F f, D d) { d.def.body.gravity_scale = f.real(); }},
      {"bullet", [](F f, D d) { d.def.body.bullet = f.boolean(); }},
      {"mass", [](F f, D d) { d.def.body.mass = f.positive(); }},
      {"scale", [](F f, D d) { d.def.body.scale = f.positive(kMaxScale); }},
      {"mirrored", [](F f, D d) { d.def.body.mirrored = f.boolean(); }},
      {"step_height", [](F f, D d) { d.def.body.step_height = f.real(0); }},
      {"fit", [](F f, D d) { d.def.fit = f.boolean(); }},
      {"tags", read_tags},
      {"vars", [](F f, D d) { read_vars(f, d.def.vars); }},
      {"machine",
       [](F f, D d) { d.def.machine = or_none(f, [&] { return read_machine_of(f, d.context); }); }},
      {"controller", read_controller_of},
      {"visible_to", [](F f, D d) { d.def.visible_to = read_visibility(f, d.context.game); }},
      {"lifetime", [](F f, D d) { d.def.lifetime = or_none(f, [&] { return f.number(0); }); }},
      {"scope",
       [](F f, D d) { d.def.scope = or_none(f, [&] { return read_scope(f, d.context.game); }); }},
  };
  return table;
}

}  // namespace

std::string ignored_on_static(std::string_view key) {
  return "a static body never moves, so its " + std::string(key) +
         R"( is ignored: make it "kinematic")";
}

std::vector<std::string_view> entity_keys() { return names_of(entity_table()); }

void read_entity(const Field& fields, const EntityContext& context, EntityDef& entity) {
  EntityDraft draft{context, entity};
  read_fields(fields, entity_table(), draft);
}

const EntityDef& read_prefab_name(const Field& name, const Game& game) {
  const auto prefab = game.prefabs.find(name.text());
  if (prefab == game.prefabs.end()) {
    name.fail(unknown_name("prefab", name.text(), keys_of(game.prefabs)));
  }
  return prefab->second;
}

Vec2 read_position(const Field& field, const Game& game) {
  const Vec2 position = field.vector();
  const double reach = kWorldRadiusMeters * game.units_per_meter;
  if (std::abs(position.x) > reach || std::abs(position.y) > reach) {
    field.fail("is past the limit of 100 km from the origin");
  }
  return position;
}

std::uint32_t read_machine_of(const Field& field, const EntityContext& context) {
  if (field.value().as<std::string>() == nullptr && context.add_machine) {
    return context.add_machine(field);
  }
  const std::vector<MachineDef>& machines = context.game.machines;
  // Those with names come first.
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < machines.size() && !machines[i].name.empty(); ++i) {
    names.emplace_back(machines[i].name);
  }
  return static_cast<std::uint32_t>(field.choice(names, "machine"));
}

StateIndex read_scope(const Field& field, const Game& game) {
  if (!game.match_machine) field.fail("a scope is a state of the match, which has no machine");
  std::vector<std::string_view> names = names_of(game.machines[*game.match_machine].states);
  names.erase(names.begin());
  return static_cast<StateIndex>(1 + field.choice(names, "match state"));
}

Visibility read_visibility(const Field& field, const Game& game) {
  const auto visibility = static_cast<Visibility>(field.choice(kVisibilityNames, "visibility"));
  if (visibility != Visibility::kAll) require_can_hide(field, game);
  return visibility;
}

void require_can_hide(const Field& field, const Game& game) {
  if (game.prediction != Prediction::kWorld) return;
  field.fail(
      R"(can hide nothing, since "prediction": "world" gives clients the whole match; use "own")");
}

const std::string& read_label(const Field& field) {
  constexpr std::size_t kMaxBytes = 256;
  if (field.name().size() > kMaxBytes) field.fail("is longer than the limit of 256 bytes");
  return field.name();
}

void read_vars(const Field& field, Value& vars) {
  for (const Member& member : field.object()) vars.set(member.key, member.value);
}

}  // namespace tickbox
