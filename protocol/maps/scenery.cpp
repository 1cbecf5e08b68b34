#include "protocol/maps/scenery.h"

#include <set>

#include "protocol/maps/surface.h"

namespace tickbox {

std::optional<ColliderDef> SceneryBuilder::of_shape(const TiledNode& node, const MapObject& object,
                                                    const Affine& place,
                                                    const Value& settings) const {
  if (const auto reason = why_shapeless(object.shape)) {
    warnings_.add(node, describe_object(node, object) + " is skipped: " + std::string(*reason) +
                            " (the property solid = false says that this is meant)");
    return std::nullopt;
  }
  try {
    return collider_of(object.shape, place * object.place, surface_of(settings, game_));
  } catch (const InputError& error) {
    node.fail(describe_object(node, object) + " cannot be a collider: " + error.what() +
              " (the property solid = false leaves it out)");
  }
}

std::vector<ColliderDef> SceneryBuilder::of_tile(const Tile& tile, const Affine& place, bool solid,
                                                 const Value& settings) const {
  const auto group = tile.node != nullptr ? tile.node->child("objectgroup") : std::nullopt;
  const std::vector<TiledNode> shapes =
      group ? group->children("objects") : std::vector<TiledNode>{};
  std::vector<ColliderDef> colliders;
  bool has_shapes = false;
  for (const TiledNode& node : shapes) {
    const MapObject shape = read_object(node, {}, cache_);
    const Value own = inherit_settings(settings, *shape.defaults, shape.properties);
    has_shapes = has_shapes || !why_shapeless(shape.shape);
    if (!makes_scenery(own)) continue;
    if (std::optional<ColliderDef> collider = of_shape(node, shape, place, own)) {
      colliders.push_back(*std::move(collider));
    }
  }
  if (!has_shapes && solid && makes_scenery(settings)) {
    const ObjectShape box{ObjectShapeKind::kRectangle, tile.size, {}};
    colliders.push_back(collider_of(box, place, surface_of(settings, game_)));
  }
  return colliders;
}

std::vector<ColliderDef> SceneryBuilder::of_object(const TiledNode& node, const MapObject& object,
                                                   const LayerContext& layer) const {
  const Value settings = inherit_settings(layer.settings, *object.defaults, object.properties);
  if (object.tile) {
    const Affine place = object.place * object.tile->drawn_in(object.shape.size);
    return of_tile(*object.tile, place, layer.solid, settings);
  }
  if (!layer.solid || !makes_scenery(settings)) return {};
  const std::optional<ColliderDef> collider = of_shape(node, object, {}, settings);
  if (!collider) return {};
  return {*collider};
}

EntityDef scenery_entity(Vec2 position, std::vector<ColliderDef> colliders) {
  // A name is unique in its body, so the first collider keeps it.
  std::set<std::string> names;
  for (ColliderDef& collider : colliders) {
    if (!collider.name.empty() && !names.insert(collider.name).second) collider.name.clear();
  }
  EntityDef entity;
  entity.body.position = position;
  entity.body.colliders = std::make_shared<const std::vector<ColliderDef>>(std::move(colliders));
  return entity;
}

}  // namespace tickbox
