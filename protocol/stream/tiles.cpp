#include "protocol/stream/tiles.h"

#include "sim/world/tiles.h"

namespace tickbox {
namespace {

/// A prefab reaches clients only as an entity, if they may see it.
std::uint32_t shown_gid(const World& world, const TileDef& tile, EntityId id) {
  if (!tile.entity) return tile.gid;
  const Entity* entity = world.entity(id);
  return !is_prefab(tile) && entity != nullptr && entity->alive() ? tile.gid : 0;
}

/// Runs of changed cells with one tile, each as [column, row, length, gid].
void write_changed_cells(JsonWriter& json, const World& world, const ChangedChunk& chunk,
                         const TileLayerDef& layer) {
  auto added = chunk.added.begin();
  const auto gid_at = [&](GridCell cell) -> std::uint32_t {
    while (added != chunk.added.end() && added->cell < cell) ++added;
    if (added == chunk.added.end() || added->cell != cell) return 0;
    return shown_gid(world, layer.tiles[added->tile], added->entity);
  };
  const GridCell first = chunk.key.first;
  const GridRectangle cells{first, kChunkCells, kChunkCells};
  const auto has_changed = [&](GridCell at) {
    return cells.contains(at) && chunk.has(chunk.shown, at);
  };
  json.begin_list();
  for (std::int32_t row = first.y; row < cells.end().y; ++row) {
    for (GridCell cell{row, first.x}; cells.contains(cell); ++cell.x) {
      if (!has_changed(cell)) continue;
      const std::int32_t column = cell.x;
      const std::uint32_t gid = gid_at(cell);
      while (has_changed({row, cell.x + 1}) && gid_at({row, cell.x + 1}) == gid) ++cell.x;
      json.begin_list().value(column).value(row).value(cell.x + 1 - column).value(gid).end_list();
    }
  }
  json.end_list();
}

}  // namespace

void write_tile_members(JsonWriter& json, const World& world, Tick since) {
  const TileChanges& changes = world.tile_changes();
  // A chunk may have gained only a prefab, or a part of a collider that was cut elsewhere.
  const auto is_shown = [](const std::shared_ptr<const ChangedChunk>& chunk) {
    return chunk->shown != ChangedChunk::CellBits{};
  };
  if (since < 0 ? std::ranges::none_of(changes.chunks(), is_shown) : changes.changed() <= since)
    return;
  if (since >= 0 && changes.undone() > since) {
    json.field("tiles_reset", true);
    since = -1;
  }
  json.key("tiles").begin_list();
  for (const std::shared_ptr<const ChangedChunk>& chunk : changes.chunks()) {
    if (chunk->changed <= since || !is_shown(chunk)) continue;
    const TileMapDef& map = world.game().maps[chunk->key.layer.map];
    const TileLayerDef& layer = map.layers[chunk->key.layer.layer];
    json.begin_object().field("map", map.file).field("layer", layer.path);
    write_changed_cells(json.key("cells"), world, *chunk, layer);
    json.end_object();
  }
  json.end_list();
}

}  // namespace tickbox
