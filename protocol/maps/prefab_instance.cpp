#include "protocol/maps/prefab_instance.h"

#include "protocol/maps/fit.h"
#include "protocol/maps/surface.h"
#include "sim/model/reading/field_table.h"

namespace tickbox {
namespace {

/// Objects merge member by member, at every depth. Anything else is replaced.
void merge_nested(Value& vars, const Value& properties) {
  const auto* members = properties.as<Value::Object>();
  if (members == nullptr) return;
  for (const auto& [name, value] : *members) {
    Value* var = vars.find(name);
    const bool nested = var != nullptr && var->as<Value::Object>() != nullptr &&
                        value.as<Value::Object>() != nullptr;
    if (nested) {
      merge_nested(*var, value);
    } else {
      vars.set(name, value);
    }
  }
}

/// The angle of a rotation by quarter turns, from where it takes the y axis.
float quarter_turns(Vec2 y_axis) {
  if (y_axis.x != 0) return -y_axis.x * kPi / 2;
  return y_axis.y < 0 ? kPi : 0;
}

}  // namespace

const EntityDef* InstanceBuilder::find_prefab(const TiledNode& node,
                                              const std::string& class_name) {
  constexpr std::size_t kMaxComparedClasses = 1000;
  if (const auto found = game_.prefabs.find(class_name); found != game_.prefabs.end()) {
    return &found->second;
  }
  if (class_name.empty() || !warnings_.wanted() || other_classes_.size() == kMaxComparedClasses ||
      !other_classes_.insert(class_name).second) {
    return nullptr;
  }
  if (const auto closest = closest_name(class_name, keys_of(game_.prefabs))) {
    warnings_.add(node, "the class " + in_quotes(class_name) + " is no prefab; did you mean " +
                            in_quotes(*closest) + "? (the property prefabs = false says no)");
  }
  return nullptr;
}

EntityDef InstanceBuilder::build(const EntityDef& prefab, const MapObject& object,
                                 const Value& settings) const {
  EntityDef entity = prefab;
  entity.name = object.name;
  // A class's defaults only fill in what neither the prefab nor the map says.
  if (Value shown = shown_properties(object, project_); !shown.is_null()) {
    entity.vars = std::move(shown);
    merge_nested(entity.vars, prefab.vars);
    merge_nested(entity.vars, object.properties);
  }

  BodyDef& body = entity.body;
  if (prefab.fit && !why_shapeless(object.shape)) {
    body.colliders = fitted_colliders(body, object.shape);
    body.angle = 0;
    body.mirrored = false;
  }
  apply_instance_settings(settings, game_, entity);

  const std::optional<Tile>& tile = object.tile;
  body.position = object.place(tile ? tile->centre_in(object.shape.size) : centre_of(object.shape));
  // Every flip is a turn, after a mirror in x if it changes handedness. Rules can read both.
  const Affine flip = tile ? tile->flip() : Affine{};
  if (cross(flip.x, flip.y) < 0) {
    body.angle = 0 - body.angle;  // never a negative zero, which would show in snapshots
    body.mirrored = !body.mirrored;
  }
  body.angle += object.angle + quarter_turns(flip.y);
  return entity;
}

}  // namespace tickbox
