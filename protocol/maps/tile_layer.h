#pragma once

#include <cstdint>
#include <functional>

#include "protocol/maps/tile_palette.h"

namespace tickbox {

/// Takes one of a map's entities, and returns its index in `Game::entities`.
using AddEntity = std::function<std::uint32_t(EntityDef)>;

/// Reads a tile layer, and adds its entities: the merged scenery, then the tiles that are entities,
/// row by row. Its size counts toward the limit of the context's files.
TileLayerDef read_tile_layer(const TiledNode& node, const LayerContext& layer,
                             const TileLayerContext& context, const AddEntity& add);

}  // namespace tickbox
