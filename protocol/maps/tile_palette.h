#pragma once

#include <unordered_map>
#include <vector>

#include "protocol/maps/prefab_instance.h"
#include "protocol/maps/scenery.h"
#include "sim/model/map_def.h"

namespace tickbox {

/// What the tile layers of one map are read with.
struct TileLayerContext {
  Vec2 cell_size;
  const TilesetsByGid& tilesets;
  const Game& game;
  const TiledProject& project;
  const SceneryBuilder& scenery;
  InstanceBuilder& instances;
  MapWarnings& warnings;
  FileSource& files;
};

/// Decides what each tile is in one layer: merged scenery, destructible scenery, or a prefab. It
/// fills in the layer's `tiles` and `shapes`.
class TilePalette {
 public:
  TilePalette(const TiledNode& node, const LayerContext& layer, const TileLayerContext& context,
              TileLayerDef& def)
      : node_(node), layer_(layer), context_(context), def_(def) {}

  /// An index into the layer's `tiles`, or nothing for an empty cell.
  std::optional<std::uint32_t> index_of(std::uint32_t gid);
  /// Adds the tiles that have a class and are not in the layer, so that rules can place them.
  void add_unused_tiles();

 private:
  TileDef read_tile(const Tile& tile);
  const EntityDef* prefab_of(const MapObject& object, const Value& settings);
  std::shared_ptr<const EntityDef> destructible(std::vector<ColliderDef> colliders);

  const TiledNode& node_;
  const LayerContext& layer_;
  const TileLayerContext& context_;
  TileLayerDef& def_;
  std::unordered_map<std::uint32_t, std::uint32_t> indices_by_gid_;
  std::vector<std::shared_ptr<const EntityDef>> destructibles_;  // tiles that are alike share one
};

}  // namespace tickbox
