#include "protocol/maps/map_object.h"

#include <array>
#include <limits>
#include <numbers>

namespace tickbox {
namespace {

struct DrawingMarker {
  std::string_view key;
  DrawingKind kind;
};

constexpr std::array<DrawingMarker, 6> kDrawingMarkers{{
    {"ellipse", DrawingKind::kEllipse},
    {"capsule", DrawingKind::kCapsule},
    {"polygon", DrawingKind::kPolygon},
    {"polyline", DrawingKind::kPolyline},
    {"point", DrawingKind::kPoint},
    {"text", DrawingKind::kText},
}};

/// Leaves the drawing as it is if the node names no shape.
void read_drawing(const TiledNode& node, Drawing& drawing) {
  drawing.size = {node.number("width", drawing.size.x), node.number("height", drawing.size.y)};
  for (const auto& [key, kind] : kDrawingMarkers) {
    const Value* marker = node.find(key);
    if (marker == nullptr || *marker == Value(false)) continue;
    drawing.kind = kind;
    drawing.points.clear();
    if (kind != DrawingKind::kPolygon && kind != DrawingKind::kPolyline) continue;
    for (const TiledNode& point : node.children(key))
      drawing.points.push_back(point.pair("x", "y"));
  }
}

/// Lays what the node says over what the object has from its template.
void read_fields(const TiledNode& node, const Palette& palette, MapObject& object) {
  if (node.has("name")) object.name = node.text("name");
  if (!node.class_name().empty()) object.class_name = node.class_name();
  object.properties = node.properties(std::move(object.properties));
  read_drawing(node, object.drawing);
  if (node.has("rotation")) {
    object.angle = static_cast<float>(node.number("rotation") * (std::numbers::pi / 180));
  }
  if (node.has("gid")) {
    const auto gid = static_cast<std::uint32_t>(
        node.integer("gid", 0, std::numeric_limits<std::uint32_t>::max()));
    object.tile = node.placing_errors([&] { return find_tile(palette, gid); });
  }
}

MapObject read_template(const TiledNode& instance, TiledLibrary& library) {
  const TiledNode root = library.follow(instance, "template", "template");
  const std::optional<TiledNode> node = root.child("object");
  if (!node) root.fail("the template has no object");
  Palette palette;
  if (const auto tileset = root.child("tileset")) library.add_tileset(*tileset, palette);
  MapObject object;
  read_fields(*node, palette, object);
  object.named_by_template = !instance.has("name");
  return object;
}

void inherit_from_tile(const Tile& tile, MapObject& object) {
  Vec2& size = object.drawing.size;
  if (size.x == 0) size.x = tile.size.x;
  if (size.y == 0) size.y = tile.size.y;
  object.place = object.place * Affine::shift(-Affine::stretch(size)(tile.set->alignment));
  if (tile.node == nullptr) return;
  if (object.class_name.empty()) object.class_name = tile.node->class_name();
  object.properties = overlaid(tile.node->properties(), object.properties);
}

}  // namespace

MapObject read_object(const TiledNode& node, const Palette& palette, TiledLibrary& library) {
  MapObject object = node.has("template") ? read_template(node, library) : MapObject{};
  read_fields(node, palette, object);
  object.place = Affine::shift(node.pair("x", "y")) * Affine::turn(Rotation::of(object.angle));
  if (object.tile) inherit_from_tile(*object.tile, object);
  return object;
}

std::string describe_object(const TiledNode& node, const MapObject& object) {
  std::string text = "object";
  if (node.has("id")) {
    text += " " + std::to_string(node.integer("id", 0, std::numeric_limits<std::int32_t>::max()));
  }
  return object.name.empty() ? text : text + " " + in_quotes(object.name);
}

}  // namespace tickbox
