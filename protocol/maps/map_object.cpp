#include "protocol/maps/map_object.h"

#include <array>
#include <limits>
#include <numbers>

namespace tickbox {
namespace {

struct ShapeMarker {
  std::string_view key;
  ObjectShapeKind kind;
};

constexpr std::array<ShapeMarker, 6> kShapeMarkers{{
    {"ellipse", ObjectShapeKind::kEllipse},
    {"capsule", ObjectShapeKind::kCapsule},
    {"polygon", ObjectShapeKind::kPolygon},
    {"polyline", ObjectShapeKind::kPolyline},
    {"point", ObjectShapeKind::kPoint},
    {"text", ObjectShapeKind::kText},
}};

/// Keeps the template's shape if the node names none.
void read_object_shape(const TiledNode& node, ObjectShape& shape) {
  shape.size = {node.number("width", shape.size.x), node.number("height", shape.size.y)};
  for (const auto& [key, kind] : kShapeMarkers) {
    const Value* marker = node.find(key);
    if (marker == nullptr || *marker == Value(false)) continue;
    shape.kind = kind;
    shape.points.clear();
    if (kind != ObjectShapeKind::kPolygon && kind != ObjectShapeKind::kPolyline) continue;
    for (const TiledNode& point : node.children(key)) shape.points.push_back(point.pair("x", "y"));
  }
}

/// The node's fields override those that the object has from its template.
void read_fields(const TiledNode& node, const TilesetsByGid& tilesets, const TiledProject& project,
                 MapObject& object) {
  if (node.has("name")) object.name = node.text("name");
  if (!node.class_name().empty()) object.class_name = node.class_name();
  object.properties.merge(project.saved_properties(node));
  object.sources.push_back(node);
  read_object_shape(node, object.shape);
  if (node.has("rotation")) {
    object.angle = static_cast<float>(node.number("rotation") * (std::numbers::pi / 180));
  }
  if (node.has("gid")) {
    const auto gid = static_cast<std::uint32_t>(
        node.integer("gid", 0, std::numeric_limits<std::uint32_t>::max()));
    object.tile = node.locating_errors([&] { return find_tile(tilesets, gid); });
  }
}

MapObject read_template(const TiledNode& instance, TiledFileCache& cache) {
  const TiledNode root = cache.follow(instance, "template", "template");
  const std::optional<TiledNode> node = root.child("object");
  if (!node) root.fail("the template has no object");
  TilesetsByGid tilesets;
  if (const auto tileset = root.child("tileset")) cache.add_tileset(*tileset, tilesets);
  MapObject object;
  read_fields(*node, tilesets, cache.project(), object);
  return object;
}

void inherit_from_tile(const Tile& tile, const TiledProject& project, MapObject& object) {
  Vec2& size = object.shape.size;
  if (size.x == 0) size.x = tile.size.x;
  if (size.y == 0) size.y = tile.size.y;
  object.place = object.place * Affine::translation(-Affine::scaling(size)(tile.set->alignment));
  if (tile.node == nullptr) return;
  if (object.class_name.empty()) object.class_name = tile.node->class_name();
  object.properties = merge_properties(project.saved_properties(*tile.node), object.properties);
  object.sources.insert(object.sources.begin(), *tile.node);
}

/// A class that is meant only for tiles still describes an object that shows such a tile.
const Value& class_defaults(const MapObject& object, const TiledProject& project) {
  const Value& defaults = project.defaults(object.class_name, "object");
  const TiledNode* tile = object.tile ? object.tile->node : nullptr;
  if (!defaults.is_null() || tile == nullptr || tile->class_name() != object.class_name) {
    return defaults;
  }
  return project.defaults(object.class_name, "tile");
}

}  // namespace

MapObject read_object(const TiledNode& node, const TilesetsByGid& tilesets, TiledFileCache& cache) {
  MapObject object = node.has("template") ? read_template(node, cache) : MapObject{};
  read_fields(node, tilesets, cache.project(), object);
  object.place =
      Affine::translation(node.pair("x", "y")) * Affine::rotation(Rotation::of(object.angle));
  if (object.tile) inherit_from_tile(*object.tile, cache.project(), object);
  object.defaults = &class_defaults(object, cache.project());
  return object;
}

MapObject object_in_cell(const Tile& tile, Vec2 cell_size, const TiledProject& project) {
  MapObject object;
  object.tile = tile;
  object.shape.size = tile.set->fits_grid ? cell_size : tile.size;
  // A tile stands on the bottom left corner of its cell.
  object.place = Affine::translation({0, cell_size.y - object.shape.size.y});
  if (tile.node != nullptr) {
    object.class_name = tile.node->class_name();
    object.properties = project.saved_properties(*tile.node);
    object.sources.push_back(*tile.node);
  }
  object.defaults = &project.defaults(object.class_name, "tile");
  return object;
}

Value shown_properties(const MapObject& object, const TiledProject& project) {
  Value properties = *object.defaults;
  for (const TiledNode& node : object.sources) properties.merge(project.shown_properties(node));
  return properties;
}

std::string describe_object(const TiledNode& node, const MapObject& object) {
  std::string text = "object";
  if (node.has("id")) {
    text += " " + std::to_string(node.integer("id", 0, std::numeric_limits<std::int32_t>::max()));
  }
  return object.name.empty() ? text : text + " " + in_quotes(object.name);
}

}  // namespace tickbox
