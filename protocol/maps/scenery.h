#pragma once

#include <vector>

#include "protocol/maps/map_object.h"
#include "protocol/maps/map_warnings.h"
#include "sim/model/game.h"

namespace tickbox {

/// What a layer's tiles, objects and child layers inherit from it.
struct LayerContext {
  std::string path;  // "group/name"
  Vec2 offset;
  bool solid = false;
  Value settings;  // see surface.h
};

/// Turns tiles and objects into colliders.
class SceneryBuilder {
 public:
  SceneryBuilder(TiledFileCache& cache, const Game& game, MapWarnings& warnings)
      : cache_(cache), game_(game), warnings_(warnings) {}

  /// The colliders of an object or of a cell's tile, in the frame that `object.place` leads to.
  std::vector<ColliderDef> of_object(const TiledNode& node, const MapObject& object,
                                     const LayerContext& layer) const;

 private:
  /// The tile's collision shapes. A tile with none gets its whole box if `solid`.
  std::vector<ColliderDef> of_tile(const Tile& tile, const Affine& place, bool solid,
                                   const Value& settings) const;
  /// Nothing, and a warning, for a marker or a flat shape.
  std::optional<ColliderDef> of_shape(const TiledNode& node, const MapObject& object,
                                      const Affine& place, const Value& settings) const;

  TiledFileCache& cache_;
  const Game& game_;
  MapWarnings& warnings_;
};

/// A nameless static entity.
EntityDef scenery_entity(Vec2 position, std::vector<ColliderDef> colliders);

}  // namespace tickbox
