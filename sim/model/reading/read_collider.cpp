#include "sim/model/reading/read_collider.h"

#include <algorithm>
#include <set>

#include "sim/model/reading/field_table.h"

namespace tickbox {
namespace {

struct ColliderDraft {
  const Game& game;
  double reach = 0;  // across the world
  ColliderDef def;
  bool has_mask = false;
};

void read_box(const Field& field, ColliderDraft& draft) {
  draft.def.size = field.vector(draft.reach);
  if (draft.def.size.x <= 0 || draft.def.size.y <= 0) {
    field.fail("the width and the height must be greater than 0");
  }
}

void read_capsule(const Field& field, ColliderDraft& draft) {
  const Vec2 given = field.vector(draft.reach);
  if (given.x < 0 || given.y <= 0) {
    field.fail("must be [distance between the centres, radius], with a radius greater than 0");
  }
  draft.def.size = {0, given.x};
  draft.def.radius = given.y;
}

void read_points(const Field& field, ColliderDraft& draft) {
  if (field.list().size() > kMaxShapePoints) {
    field.fail("has more than the limit of " + std::to_string(kMaxShapePoints) + " points");
  }
  field.each_item(
      [&](const Field& point) { draft.def.points.push_back(point.vector(draft.reach)); });
}

void read_name(const Field& field, ColliderDraft& draft) {
  if (field.name().size() > kMaxColliderNameBytes) {
    field.fail("is longer than the limit of " + std::to_string(kMaxColliderNameBytes) + " bytes");
  }
  draft.def.name = field.name();
}

void read_mask(const Field& field, ColliderDraft& draft) {
  draft.def.filter.mask = read_layers(field, draft.game);
  draft.has_mask = true;
}

const FieldTable<ColliderDraft>& collider_table() {
  using F = const Field&;
  using D = ColliderDraft&;
  static const FieldTable<ColliderDraft> table = {
      {"box", read_box},
      {"circle", [](F f, D d) { d.def.radius = f.positive(d.reach); }},
      {"capsule", read_capsule},
      {"polygon", read_points},
      {"chain", read_points},
      {"offset", [](F f, D d) { d.def.offset = f.vector(d.reach); }},
      {"angle", [](F f, D d) { d.def.angle = f.real(); }},
      {"sensor", [](F f, D d) { d.def.sensor = f.boolean(); }},
      {"one_way", [](F f, D d) { d.def.one_way = f.direction(); }},
      {"density", [](F f, D d) { d.def.density = f.real(0); }},
      {"friction", [](F f, D d) { d.def.friction = f.real(0); }},
      {"restitution", [](F f, D d) { d.def.restitution = f.real(0); }},
      {"layer", [](F f, D d) { d.def.filter.layer = read_layers(f, d.game); }},
      {"mask", read_mask},
      {"surface_velocity", [](F f, D d) { d.def.surface_velocity = f.vector(); }},
      {"enabled", [](F f, D d) { d.def.enabled = f.boolean(); }},
      {"name", read_name},
  };
  return table;
}

std::optional<ShapeKind> shape_among(const Field& fields) {
  std::optional<std::size_t> shape;
  for (std::size_t i = 0; i < std::size(kShapeNames); ++i) {
    if (!fields.find(kShapeNames[i])) continue;
    if (shape) {
      fields.fail("a collider has one shape, not both " + in_quotes(kShapeNames[*shape]) + " and " +
                  in_quotes(kShapeNames[i]));
    }
    shape = i;
  }
  return shape ? std::optional(static_cast<ShapeKind>(*shape)) : std::nullopt;
}

std::string_view shape_key(ShapeKind shape) { return kShapeNames[static_cast<std::size_t>(shape)]; }

ColliderDraft draft_of(ColliderDef def, const Game& game) {
  return {game, 2 * kWorldRadiusMeters * game.units_per_meter, std::move(def)};
}

void check_shape(ColliderDef& def, const Field& shape, const EntityContext& context) {
  if (context.prepare_shape == nullptr) return;
  if (std::optional<std::string> fault = context.prepare_shape(def)) shape.fail(std::move(*fault));
}

ColliderDef read_collider(const Field& fields, const EntityContext& context) {
  const Game& game = context.game;
  ColliderDraft draft = draft_of({}, game);
  if (!read_fields(fields, collider_table(), draft)) return {};
  ColliderDef& def = draft.def;
  const std::optional<ShapeKind> shape = shape_among(fields);
  if (!shape) fields.fail("a collider needs a shape: box, circle, capsule, polygon or chain");
  def.shape = *shape;
  if (!draft.has_mask) def.filter.mask = default_mask(def.filter.layer, game);
  check_shape(def, fields.required(shape_key(def.shape)), context);
  return std::move(def);
}

LayerBits read_layer_name(const Field& field, const Game& game) {
  const std::string& name = field.text();
  for (std::size_t i = 0; i < game.layers.size(); ++i) {
    if (game.layers[i].name == name) return LayerBits{1} << i;
  }
  field.fail(unknown_name("layer", name, names_of(game.layers)));
}

}  // namespace

std::vector<std::string_view> collider_keys() { return names_of(collider_table()); }

void set_collider_field(ColliderDef& collider, std::string_view key, const Field& value,
                        const EntityContext& context) {
  ColliderDraft draft = draft_of(std::move(collider), context.game);
  ColliderDef& def = draft.def;
  const auto* shape = std::ranges::find(kShapeNames, key);
  const bool is_shape = shape != std::end(kShapeNames);
  if (is_shape) {
    def.shape = static_cast<ShapeKind>(shape - std::begin(kShapeNames));
    def.size = {};
    def.radius = 0;
    def.points.clear();
    def.parts = {};
  }
  if (value.value().is_null() && key == "one_way") {
    def.one_way = {};
  } else if (value.value().is_null() && key == "mask") {
    def.filter.mask = default_mask(def.filter.layer, context.game);
  } else {
    for (const FieldRow<ColliderDraft>& row : collider_table()) {
      if (row.name == key) row.read(value, draft);
    }
  }
  if (is_shape) check_shape(def, value, context);
  collider = std::move(def);
}

std::optional<ColliderDef> read_shape(const Field& fields, const EntityContext& context) {
  const std::optional<ShapeKind> shape = shape_among(fields);
  if (!shape) return std::nullopt;
  ColliderDef collider;
  set_collider_field(collider, shape_key(*shape), fields.required(shape_key(*shape)), context);
  return collider;
}

LayerBits read_layers(const Field& field, const Game& game) {
  if (number_in(field.value())) return static_cast<LayerBits>(field.integer(0, kAllLayers));
  if (field.value().as<std::string>() != nullptr) return read_layer_name(field, game);
  LayerBits bits = 0;
  field.each_item([&](const Field& name) { bits |= read_layer_name(name, game); });
  return bits;
}

LayerBits default_mask(LayerBits layers, const Game& game) {
  if (std::uint64_t{layers} >> game.layers.size() != 0) return kAllLayers;
  LayerBits mask = 0;
  for (std::size_t i = 0; i < game.layers.size(); ++i) {
    if ((layers >> i & 1U) != 0) mask |= game.layers[i].mask;
  }
  return mask;
}

Colliders read_colliders(const Field& list, const EntityContext& context) {
  if (list.list().empty()) return nullptr;
  std::vector<ColliderDef> colliders;
  colliders.reserve(list.list().size());
  std::set<std::string> names;
  list.each_item([&](const Field& item) {
    const std::string& name = colliders.emplace_back(read_collider(item, context)).name;
    if (!name.empty() && !names.insert(name).second) {
      item.required("name").fail("the entity has another collider named " + in_quotes(name));
    }
  });
  return std::make_shared<const std::vector<ColliderDef>>(std::move(colliders));
}

}  // namespace tickbox
