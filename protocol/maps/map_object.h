#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/maps/object_shape.h"
#include "protocol/maps/tileset.h"

namespace tickbox {

/// An object of a layer or of a tile, with all that it inherits from its template, tile and class.
struct MapObject {
  std::string name;
  std::string class_name;
  Value properties;                 // as they are saved, with no defaults
  const Value* defaults = nullptr;  // of its class
  std::vector<TiledNode> sources;   // of its properties: its tile, its template and itself
  ObjectShape shape;                // for a tile object, the box that its tile fills
  std::optional<Tile> tile;
  float angle = 0;
  Affine place;  // from the shape's frame to that of its layer or tile
};

MapObject read_object(const TiledNode& node, const TilesetsByGid& tilesets, TiledFileCache& cache);

/// A tile of a tile layer as an object, placed from the corner of its cell.
MapObject object_in_cell(const Tile& tile, Vec2 cell_size, const TiledProject& project);

/// Its properties with all the defaults, as Tiled shows them.
Value shown_properties(const MapObject& object, const TiledProject& project);

/// For messages: `object 7 "gate"`.
std::string describe_object(const TiledNode& node, const MapObject& object);

}  // namespace tickbox
