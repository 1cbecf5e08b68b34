#pragma once

#include <vector>

#include "protocol/maps/map_object.h"
#include "sim/model/game.h"

namespace tickbox {

/// What a layer hands down to its tiles, its objects and, if it is a group, its layers.
struct LayerContext {
  Vec2 offset;
  bool solid = false;
  Value properties;
};

/// Turns tiles and objects into colliders.
class SceneryMaker {
 public:
  SceneryMaker(TiledLibrary& library, const Game& game) : library_(library), game_(game) {}

  /// Its collision shapes; without any, in a solid layer, its whole box. `place` starts from the
  /// tile's own pixels.
  std::vector<ColliderDef> of_tile(const Tile& tile, const Affine& place, bool solid,
                                   const Value& properties) const;
  /// In the layer's frame.
  std::vector<ColliderDef> of_object(const TiledNode& node, const MapObject& object,
                                     const LayerContext& layer) const;

 private:
  ColliderDef of_shape(const TiledNode& node, const MapObject& object, const Affine& place,
                       const Value& properties) const;

  TiledLibrary& library_;
  const Game& game_;
};

/// A nameless static entity.
EntityDef scenery_entity(Vec2 position, std::vector<ColliderDef> colliders);

}  // namespace tickbox
