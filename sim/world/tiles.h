#pragma once

// Reads and changes the tile layers of a match. The work is charged to the physics budget.

#include <optional>
#include <vector>

#include "sim/world/world.h"

namespace tickbox {

struct PlacedTile {
  GridCell cell;
  const TileDef* def = nullptr;
  EntityId entity = 0;  // if the tile is one, which is then alive
};

/// Nothing for an empty cell, or while the map's scope is closed.
std::optional<PlacedTile> tile_at(const World& world, LayerRef ref, GridCell cell);
/// Row by row.
std::vector<PlacedTile> tiles_of(const World& world, LayerRef ref);

inline bool is_prefab(const TileDef& tile) { return tile.entity && !tile.entity->prefab.empty(); }

/// Replaces a cell's tile by one of the layer's `tiles`, or by none. The map's scope must be open,
/// and a new tile's entity must be able to spawn. If it throws LimitExceeded, it has changed
/// nothing.
void set_tile(World& world, LayerRef layer, GridCell cell, std::optional<std::uint32_t> tile);

struct LostTiles {
  LayerRef layer;
  std::int64_t count = 0;
};

/// Call before a rule despawns a living entity. If that holds merged tiles, it clears their cells.
std::optional<LostTiles> clear_merged_tiles(World& world, const Entity& entity);

/// The cell that holds a point. A point on an edge is in the cell to the right, or below.
GridCell cell_at(const TileMapDef& map, const TileLayerDef& layer, Vec2 point);
inline Vec2 corner_of(const TileMapDef& map, const TileLayerDef& layer, GridCell cell) {
  return layer.offset + span_of({}, cell, map.cell_size);
}

}  // namespace tickbox
