#include "sim/world/tile_changes.h"

#include <algorithm>

namespace tickbox {
namespace {

const ChunkKey& key_of_chunk(const std::shared_ptr<const ChangedChunk>& chunk) {
  return chunk->key;
}

template <class Walker>
void walk_cell(Walker& walker, GridCell& cell) {
  walker.field("column", cell.x);
  walker.field("row", cell.y);
  walker.require(std::max(cell.x, cell.y) <= kMaxCell && std::min(cell.x, cell.y) >= -kMaxCell,
                 "a cell is out of range");
}

template <class Walker>
void walk_chunk(Walker& walker, ChangedChunk& chunk) {
  walker.field("map", chunk.key.layer.map);
  walker.field("layer", chunk.key.layer.layer);
  walk_cell(walker, chunk.key.first);
  for (std::uint32_t& row : chunk.cleared) walker.field("cleared", row);
  for (std::uint32_t& row : chunk.shown) walker.field("shown", row);
  walk_list(walker, "added", chunk.added, [&](ChangedChunk::Added& added) {
    walk_cell(walker, added.cell);
    walker.field("tile", added.tile);
    walker.field("entity", added.entity);
  });
  walk_list(walker, "slabs", chunk.slabs, [&](Slab& slab) {
    GridCell end = slab.cells.end();
    walk_cell(walker, slab.cells.first);
    walk_cell(walker, end);
    slab.cells = cells_between(slab.cells.first, end);
    walker.field("shape", slab.shape);
    walker.field("collider", slab.collider);
    walker.field("entity", slab.entity);
  });
}

bool fits_maps(const ChangedChunk& chunk, std::span<const TileMapDef> maps) {
  const auto [map, index] = chunk.key.layer;
  if (map >= maps.size() || index >= maps[map].layers.size()) return false;
  const TileLayerDef& layer = maps[map].layers[index];
  const ChangedChunk::Added* last = nullptr;
  for (const ChangedChunk::Added& added : chunk.added) {
    if (added.tile >= layer.tiles.size() || chunk_of(added.cell) != chunk.key.first) return false;
    if (last != nullptr && last->cell >= added.cell) return false;
    last = &added;
  }
  for (const Slab& slab : chunk.slabs) {
    if (slab.shape >= layer.shapes.size() || slab.cells.empty()) return false;
  }
  return chunk_of(chunk.key.first) == chunk.key.first;
}

}  // namespace

std::span<const std::shared_ptr<const ChangedChunk>> TileChanges::chunks() const {
  if (!chunks_) return {};
  return *chunks_;
}

const ChangedChunk* TileChanges::find(const ChunkKey& key) const {
  const auto all = chunks();
  const auto found = std::ranges::lower_bound(all, key, {}, key_of_chunk);
  return found != all.end() && (*found)->key == key ? found->get() : nullptr;
}

TileChanges::Chunks& TileChanges::own_chunks() {
  if (chunks_.use_count() != 1) chunks_ = std::make_shared<Chunks>(chunks_ ? *chunks_ : Chunks());
  return *chunks_;
}

void TileChanges::store(ChangedChunk chunk) {
  Digest digest('t');
  walk_chunk(digest, chunk);
  chunk.digest = digest.value();
  changed_ = std::max(changed_, chunk.changed);
  hash_ += chunk.digest;
  bytes_ += chunk.bytes();

  Chunks& all = own_chunks();
  auto place = std::ranges::lower_bound(all, chunk.key, {}, key_of_chunk);
  if (place != all.end() && (*place)->key == chunk.key) {
    hash_ -= (*place)->digest;
    bytes_ -= (*place)->bytes();
  } else {
    place = all.emplace(place);
  }
  *place = std::make_shared<const ChangedChunk>(std::move(chunk));
}

void TileChanges::close_scope(std::span<const TileMapDef> maps, StateIndex scope, Tick stamp) {
  const auto in_scope = [scope](const TileMapDef& map) { return map.scope == scope; };
  if (!chunks_ || std::ranges::none_of(maps, in_scope)) return;
  std::erase_if(own_chunks(), [&](const std::shared_ptr<const ChangedChunk>& chunk) {
    if (!in_scope(maps[chunk->key.layer.map])) return false;
    hash_ -= chunk->digest;
    bytes_ -= chunk->bytes();
    if (chunk->shown != ChangedChunk::CellBits{}) undone_ = changed_ = stamp;
    return true;
  });
}

void TileChanges::walk(Archive& archive, std::span<const TileMapDef> maps, Tick stamp) {
  if (archive.version() < 2) return;
  archive.subject("tiles");
  const std::size_t count = archive.count("changed_chunks", chunks().size());
  for (std::size_t i = 0; i < count; ++i) {
    ChangedChunk chunk = archive.restoring() ? ChangedChunk() : *chunks()[i];
    walk_chunk(archive, chunk);
    if (!archive.restoring()) continue;
    archive.require(fits_maps(chunk, maps), "a changed tile is another map's");
    archive.require(i == 0 || chunks().back()->key < chunk.key, "tiles are out of order");
    chunk.changed = stamp;
    store(std::move(chunk));
  }
}

void TileChanges::rewind(const TileChanges& mark, Tick stamp) {
  if (chunks_ == mark.chunks_) return;
  *this = mark;
  undone_ = changed_ = stamp;
}

}  // namespace tickbox
