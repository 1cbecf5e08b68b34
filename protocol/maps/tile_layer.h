#pragma once

#include <vector>

#include "protocol/maps/scenery.h"

namespace tickbox {

struct TileGrid {
  Vec2 cell_size;
  Palette palette;
};

/// A tile layer's scenery, with neighbouring boxes merged. Charges its size to `files`.
std::vector<EntityDef> tile_layer_scenery(const TiledNode& layer, const LayerContext& context,
                                          const TileGrid& grid, const SceneryMaker& maker,
                                          FileSource& files);

}  // namespace tickbox
