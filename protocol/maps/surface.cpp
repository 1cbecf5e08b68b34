#include "protocol/maps/surface.h"

#include "protocol/maps/tiled_file.h"
#include "sim/model/ascii.h"
#include "sim/model/reading/read_entity.h"

namespace tickbox {
namespace {

constexpr std::string_view kSettings[] = {
    "collider_enabled", "collider_name", "collision_layer", "collision_mask",   "destructible",
    "friction",         "one_way",       "prefab",          "prefabs",          "restitution",
    "sensor",           "solid",         "step_height",     "surface_velocity", "visible_to"};

/// Tiled starts a class's new member at "" or 0. For a name or for layers, that chooses nothing.
bool is_blank_default(std::string_view name, const Value& value) {
  return value == Value(std::string()) || (name.starts_with("collision_") && number_in(value) == 0);
}

/// A property that was added in Tiled without choosing its type is a string.
Value typed_property(const Value& value) {
  if (value == Value(std::string("true"))) return true;
  if (value == Value(std::string("false"))) return false;
  const std::optional<double> number = tiled_number(value);
  return number ? Value(*number) : value;
}

/// Also accepts comma-separated names, which is how Tiled saves an enum of flags.
LayerBits layers_property(const Field& field, const Game& game) {
  const auto* text = field.value().as<std::string>();
  if (text == nullptr) return read_layers(field, game);
  LayerBits bits = 0;
  for (std::string_view rest = *text; const auto name = take_word(rest, ",");) {
    const Value layer = std::string(name->substr(0, name->find_last_not_of(' ') + 1));
    bits |= read_layers(Field(layer, field.key()), game);
  }
  return bits;
}

/// Tiled has no vectors: it may be a speed along x, the text "x,y", or a class with x and y.
Vec2 vector_property(const Field& field) {
  if (number_in(field.value())) return {field.real(), 0};
  if (field.value().as<Value::Object>() != nullptr) {
    constexpr std::string_view kAxes[] = {"x", "y"};
    field.allow_only(kAxes);
    const auto part = [&](std::string_view axis) {
      const std::optional<Field> given = field.find(axis);
      return given ? given->real() : 0;
    };
    return {part("x"), part("y")};
  }
  const auto* text = field.value().as<std::string>();
  if (text == nullptr) return field.vector();
  Value::List parts;
  for (std::string_view rest = *text; const auto word = take_word(rest, "[], ");) {
    parts.push_back(typed_property(std::string(*word)));
  }
  const Value list = std::move(parts);
  return Field(list, field.key()).vector();
}

void with_setting(const Value& settings, std::string_view name,
                  const std::function<void(const Field&)>& read) {
  const Value* property = settings.find(name);
  if (property == nullptr) return;
  try {
    const Value value = name == "collider_name" ? *property : typed_property(*property);
    read(Field(value, name));
  } catch (const FieldError& error) {
    throw InputError(std::string("the property ") + error.what());
  }
}

}  // namespace

Value inherit_settings(Value inherited, const Value& defaults, const Value& own) {
  for (const std::string_view name : kSettings) {
    const Value* value = own.find(name);
    const bool is_default = value == nullptr;
    if (is_default) value = defaults.find(name);
    if (value != nullptr && !(is_default && is_blank_default(name, *value)))
      inherited.set(name, *value);
  }
  return inherited;
}

std::optional<bool> flag_setting(const Value& settings, std::string_view name) {
  const Value* property = settings.find(name);
  const Value value = property != nullptr ? typed_property(*property) : Value();
  const bool* flag = value.as<bool>();
  return flag != nullptr ? std::optional(*flag) : std::nullopt;
}

ColliderDef surface_of(const Value& settings, const Game& game) {
  const auto with = [&](std::string_view name, const auto& read) {
    with_setting(settings, name, read);
  };
  using F = const Field&;
  ColliderDef surface;
  Filter& filter = surface.filter;
  with("sensor", [&](F f) { surface.sensor = f.boolean(); });
  with("one_way", [&](F f) { surface.one_way = f.boolean() ? Vec2{0, -1} : Vec2{}; });
  with("friction", [&](F f) { surface.friction = f.real(0); });
  with("restitution", [&](F f) { surface.restitution = f.real(0); });
  with("surface_velocity", [&](F f) { surface.surface_velocity = vector_property(f); });
  with("collider_enabled", [&](F f) { surface.enabled = f.boolean(); });
  with("collider_name", [&](F f) {
    if (f.text().size() > kMaxColliderNameBytes) f.fail("is longer than the limit of 64 bytes");
    surface.name = f.text();
  });
  with("collision_layer", [&](F f) { filter.layer = layers_property(f, game); });
  filter.mask = default_mask(filter.layer, game);
  with("collision_mask", [&](F f) { filter.mask = layers_property(f, game); });
  return surface;
}

void apply_instance_settings(const Value& settings, const Game& game, EntityDef& entity) {
  for (const std::string_view name : {"step_height", "visible_to"}) {
    with_setting(settings, name, [&](const Field& field) {
      Value fields;
      fields.set(name, field.value());
      read_entity(Field(fields), {game}, entity);
    });
  }
  if (!entity.body.colliders) return;
  const auto for_each_collider = [&](const std::function<void(ColliderDef&)>& change) {
    std::vector<ColliderDef> colliders = *entity.body.colliders;
    for (ColliderDef& collider : colliders) change(collider);
    entity.body.colliders = std::make_shared<const std::vector<ColliderDef>>(std::move(colliders));
  };
  with_setting(settings, "surface_velocity", [&](const Field& field) {
    for_each_collider([&](ColliderDef& each) { each.surface_velocity = vector_property(field); });
  });
  with_setting(settings, "collider_enabled", [&](const Field& field) {
    for_each_collider([&](ColliderDef& each) { each.enabled = field.boolean(); });
  });
}

}  // namespace tickbox
