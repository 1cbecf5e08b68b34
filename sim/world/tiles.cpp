#include "sim/world/tiles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

namespace tickbox {
namespace {

constexpr std::int64_t kTileLookupPrice = 8;
constexpr std::size_t kSlabsScannedPerUnit = 4;
constexpr std::uint64_t kChunkBytesPerUnit = 8;  // that are copied and hashed

const Entity* living_entity(const World& world, EntityId id) {
  const Entity* entity = world.entity(id);
  return entity != nullptr && entity->alive() ? entity : nullptr;
}

std::optional<PlacedTile> placed_tile(const World& world, const TileLayerDef& layer,
                                      const ChangedChunk::Added& tile) {
  const TileDef& def = layer.tiles[tile.tile];
  if (def.entity && living_entity(world, tile.entity) == nullptr) return std::nullopt;
  return PlacedTile{tile.cell, &def, tile.entity};
}

/// `index` is into the layer's `cells`.
std::optional<PlacedTile> original_tile(const World& world, const TileLayerDef& layer,
                                        GridCell cell, std::uint32_t index) {
  const std::uint32_t tile = layer.cells[index];
  const EntityId entity =
      layer.tiles[tile].entity ? world.listed_ids().id_of(layer.entities[index]) : 0;
  return placed_tile(world, layer, {cell, tile, entity});
}

GridRectangle common_cells(const GridRectangle& a, const GridRectangle& b) {
  return cells_between({std::max(a.first.y, b.first.y), std::max(a.first.x, b.first.x)},
                       {std::min(a.end().y, b.end().y), std::min(a.end().x, b.end().x)});
}

/// Calls `visit` with the part of `cells` in each chunk.
template <class Visit>
void for_each_chunk_part(const GridRectangle& cells, Visit visit) {
  if (cells.empty()) return;
  const GridCell first = chunk_of(cells.first);
  for (std::int32_t y = first.y; y < cells.end().y; y += kChunkCells) {
    for (std::int32_t x = first.x; x < cells.end().x; x += kChunkCells) {
      visit(common_cells(cells, {{y, x}, kChunkCells, kChunkCells}));
    }
  }
}

/// What is left of `cells` without `hole`: above, left, right and below. Rows stay whole, so that
/// a floor has no more seams than it must. Some may be empty.
std::array<GridRectangle, 4> parts_around(const GridRectangle& cells, GridCell hole) {
  const GridCell first = cells.first;
  const GridCell end = cells.end();
  return {cells_between(first, {hole.y, end.x}),
          cells_between({hole.y, first.x}, {hole.y + 1, hole.x}),
          cells_between({hole.y, hole.x + 1}, {hole.y + 1, end.x}),
          cells_between({hole.y + 1, first.x}, end)};
}

/// An edit cannot stop halfway, or tiles and colliders would disagree. So it begins only if some of
/// the budget is left, and pays when it is over.
class WholeEdit {
 public:
  explicit WholeEdit(PhysicsBudget& budget) : budget_(budget) {
    budget.check();
    outer_ = std::exchange(budget, PhysicsBudget());
  }
  WholeEdit(const WholeEdit&) = delete;
  WholeEdit& operator=(const WholeEdit&) = delete;
  ~WholeEdit() {
    outer_.spend(Work::kEdits, budget_.spent());
    budget_ = outer_;
  }

 private:
  PhysicsBudget& budget_;
  PhysicsBudget outer_;
};

/// Changes one layer, within a WholeEdit.
class LayerEditor {
 public:
  LayerEditor(World& world, LayerRef ref)
      : world_(world),
        ref_(ref),
        map_(world.game().maps[ref.map]),
        layer_(map_.layers[ref.layer]) {}

  /// Reserves all the memory that `remove` and then `add` can take, so that neither throws.
  void reserve(GridCell cell, std::optional<std::uint32_t> index) {
    std::uint64_t data = 0;
    std::uint64_t bytes = bytes_to_change(chunk_of(cell));
    const auto count_slab = [&](const GridRectangle& cells, std::uint32_t shape) {
      const std::size_t points = std::max<std::size_t>(layer_.shapes[shape].points.size(), 1);
      for_each_chunk_part(cells, [&](const GridRectangle& part) {
        data += variable_bytes(EntityDef());
        bytes += weight::kEntity + weight::kPiece * points + bytes_to_change(chunk_of(part.first));
      });
    };
    for (const GridCell first : chunks_reaching(cell)) {
      for (const Slab& slab : slabs_in(first)) {
        if (!slab.cells.contains(cell)) continue;
        bytes += bytes_to_change(first);
        for (const GridRectangle& part : parts_around(slab.cells, cell))
          count_slab(part, slab.shape);
      }
    }
    if (index) {
      const TileDef& tile = layer_.tiles[*index];
      for (const std::uint32_t shape : tile.shapes) count_slab({cell}, shape);
      if (tile.entity) {
        data += variable_bytes(*tile.entity) + weight::kInput * world_.game().inputs.size();
        bytes += weight::kEntity + weight::kPiece * points_in(tile.entity->body.colliders);
      }
    }
    world_.reserve_memory(data, bytes);
  }

  void remove(GridCell cell) {
    const std::optional<PlacedTile> tile = tile_at(world_, ref_, cell);
    if (!tile) return;
    if (tile->entity != 0) {
      world_.despawn(*world_.entity(tile->entity));
    } else if (!tile->def->shapes.empty()) {
      for (const GridCell first : chunks_reaching(cell)) cut(first, cell);
    }
    clear({cell}, !is_prefab(*tile->def));
  }

  void add(GridCell cell, std::uint32_t index) {
    const TileDef& tile = layer_.tiles[index];
    ChangedChunk chunk = copy_of(chunk_of(cell));
    clear_in(chunk, {cell}, !is_prefab(tile));
    EntityId entity = 0;
    if (tile.entity) {
      EntityDef def = *tile.entity;
      def.body.position += corner_of(map_, layer_, cell);
      entity = spawn(std::move(def));
    }
    const auto place = std::ranges::lower_bound(chunk.added, cell, {}, &ChangedChunk::Added::cell);
    chunk.added.insert(place, {cell, index, entity});
    store(std::move(chunk));
    for (const std::uint32_t shape : tile.shapes) add_slab({cell}, shape);
  }

  /// Returns how many cells the entity's slabs covered.
  std::int64_t clear_slabs_of(const Entity& entity) {
    const Vec2 inside = world_.position(entity) + map_.cell_size;
    GridCell first = chunk_of(cell_at(map_, layer_, inside));
    if (!layer_.chunks.empty()) {  // whose entities may have been moved, and have ids in a row
      const EntityId first_id = world_.listed_ids().id_of(layer_.chunks.front().entity);
      if (first_id != 0 && entity.id - first_id < layer_.chunks.size()) {
        first = layer_.chunks[entity.id - first_id].first;
      }
    }
    const auto is_its = [&](const Slab& slab) { return slab.entity == entity.id; };
    std::vector<Slab> slabs = slabs_in(first);
    std::erase_if(slabs, std::not_fn(is_its));
    if (slabs.empty()) return 0;
    std::uint64_t bytes = 0;
    for (const Slab& slab : slabs) {
      for_each_chunk_part(slab.cells, [&](const GridRectangle& part) {
        bytes += bytes_to_change(chunk_of(part.first));
      });
    }
    world_.reserve_memory(0, bytes);

    std::int64_t count = 0;
    for (const Slab& slab : slabs) {
      clear(slab.cells, /*shown=*/true);
      count += std::int64_t{slab.cells.width} * slab.cells.height;
    }
    ChangedChunk chunk = copy_of(first);
    std::erase_if(chunk.slabs, is_its);
    store(std::move(chunk));
    return count;
  }

 private:
  void charge(std::uint64_t units) const { world_.physics().budget().charge(Work::kEdits, units); }

  /// The chunks whose slabs may hold the cell. Its own is last.
  std::vector<GridCell> chunks_reaching(GridCell cell) const {
    charge(layer_.chunks.size() / kSlabsScannedPerUnit);
    std::vector<GridCell> found;
    for (const TileLayerDef::Chunk& chunk : layer_.chunks) {
      if (chunk.reach.contains(cell) && chunk.first != chunk_of(cell)) found.push_back(chunk.first);
    }
    found.push_back(chunk_of(cell));
    return found;
  }

  const TileLayerDef::Chunk* original_chunk(GridCell first) const {
    const auto def =
        std::ranges::lower_bound(layer_.chunks, first, {}, &TileLayerDef::Chunk::first);
    return def != layer_.chunks.end() && def->first == first ? &*def : nullptr;
  }

  /// What it takes to add one tile or slab to a chunk.
  std::uint64_t bytes_to_change(GridCell first) const {
    if (world_.tile_changes().find({ref_, first}) != nullptr) return ChangedChunk::kItemBytes;
    const TileLayerDef::Chunk* def = original_chunk(first);
    return ChangedChunk::kBytes +
           ChangedChunk::kItemBytes * (1 + (def != nullptr ? def->slabs.size() : 0));
  }

  std::vector<Slab> slabs_in(GridCell first) const {
    std::vector<Slab> slabs;
    if (const ChangedChunk* changed = world_.tile_changes().find({ref_, first})) {
      slabs = changed->slabs;
    } else if (const TileLayerDef::Chunk* def = original_chunk(first)) {
      slabs = def->slabs;
      const EntityId entity = world_.listed_ids().id_of(def->entity);
      for (Slab& slab : slabs) slab.entity = entity;
    }
    charge(kTileLookupPrice + slabs.size() / kSlabsScannedPerUnit);
    return slabs;
  }

  /// Pays for storing it too.
  ChangedChunk copy_of(GridCell first) const {
    const TileChanges& changes = world_.tile_changes();
    const ChangedChunk* changed = changes.find({ref_, first});
    ChangedChunk chunk = changed != nullptr ? *changed : ChangedChunk();
    if (changed == nullptr) {
      chunk.key = {ref_, first};
      chunk.slabs = slabs_in(first);
    }
    charge(chunk.bytes() / kChunkBytesPerUnit + changes.chunks().size() / kSlabsScannedPerUnit);
    return chunk;
  }

  void store(ChangedChunk chunk) { world_.tile_changes().store(std::move(chunk)); }

  EntityId spawn(EntityDef def) {
    if (map_.scope) def.scope = map_.scope;
    return world_.spawn(def).id;
  }

  void clear_in(ChangedChunk& chunk, const GridRectangle& cells, bool shown) const {
    const GridCell first = chunk.key.first;
    const std::uint32_t row = ~std::uint32_t{0} >> (kChunkCells - cells.width)
                                                       << (cells.first.x - first.x);
    for (std::int32_t y = cells.first.y; y < cells.end().y; ++y) {
      chunk.cleared[static_cast<std::size_t>(y - first.y)] |= row;
      if (shown) chunk.shown[static_cast<std::size_t>(y - first.y)] |= row;
    }
    if (shown) chunk.changed = world_.stamp();
    std::erase_if(chunk.added,
                  [&](const ChangedChunk::Added& tile) { return cells.contains(tile.cell); });
  }

  void clear(const GridRectangle& cells, bool shown) {
    for_each_chunk_part(cells, [&](const GridRectangle& part) {
      ChangedChunk chunk = copy_of(chunk_of(part.first));
      clear_in(chunk, part, shown);
      store(std::move(chunk));
    });
  }

  /// Each chunk's part gets an entity of its own. Later cuts then stay within that chunk, and
  /// clients are sent one collider and not all of the chunk's.
  void add_slab(const GridRectangle& cells, std::uint32_t shape) {
    for_each_chunk_part(cells, [&](const GridRectangle& part) {
      const GridCell first = chunk_of(part.first);
      ChangedChunk chunk = copy_of(first);
      EntityDef def;
      def.body.position = corner_of(map_, layer_, first);
      def.body.colliders = std::make_shared<const std::vector<ColliderDef>>(
          1, stretched_over(layer_.shapes[shape], part, first, map_.cell_size));
      chunk.slabs.push_back({part, shape, 0, spawn(std::move(def))});
      store(std::move(chunk));
    });
  }

  /// Takes `hole` out of the slabs of one chunk.
  void cut(GridCell first, GridCell hole) {
    const std::vector<Slab> slabs = slabs_in(first);
    // From the end, so that the slabs still to come keep their places.
    for (std::size_t i = slabs.size(); i-- > 0;) {
      const Slab& slab = slabs[i];
      if (!slab.cells.contains(hole)) continue;
      const Entity* entity = living_entity(world_, slab.entity);
      GridRectangle kept{{}, 0, 0};
      if (entity != nullptr) {
        const std::array<GridRectangle, 4> parts = parts_around(slab.cells, hole);
        const GridRectangle& chosen = parts[part_to_keep(parts, slab, *entity)];
        for (const GridRectangle& part : parts) {
          if (&part != &chosen) add_slab(part, slab.shape);
        }
        kept = chosen;
      }
      ChangedChunk chunk = copy_of(first);
      const bool alone = std::ranges::count(chunk.slabs, slab.entity, &Slab::entity) == 1;
      if (entity != nullptr && kept.empty() && alone) {
        world_.despawn(*entity);
      } else if (entity != nullptr) {
        shrink(*entity, slab, kept, first);
      }
      chunk.slabs[i].cells = kept;
      if (kept.empty()) chunk.slabs.erase(chunk.slabs.begin() + static_cast<std::ptrdiff_t>(i));
      store(std::move(chunk));
    }
  }

  /// How much it matters that a part keeps its collisions: most if a character touches it.
  int weight_of_touches(const GridRectangle& part, std::uint32_t shape,
                        const std::vector<EntityId>& touching) const {
    constexpr float kTouchMeters = 0.05F;
    constexpr int kCharacterWeight = 4;
    if (part.empty() || touching.empty()) return 0;
    const float margin = kTouchMeters * world_.game().units_per_meter;
    const ColliderDef slab = stretched_over(layer_.shapes[shape], part, part.first, map_.cell_size);
    ColliderDef around;
    around.size = slab.size + Vec2{margin, margin} * 2;
    const Physics& physics = world_.physics();
    int weight = 0;
    for (const EntityId id : physics.overlap(
             make_compound_shape(std::make_shared<const std::vector<ColliderDef>>(1, around), 1),
             {corner_of(map_, layer_, part.first) + slab.offset, {}}, slab.filter.mask)) {
      if (!std::ranges::binary_search(touching, id)) continue;
      weight +=
          physics.kind(world_.entity(id)->body) == BodyKind::kCharacter ? kCharacterWeight : 1;
    }
    return weight;
  }

  /// The part that stays the slab's collider, and so keeps its collisions. The largest wins a tie.
  std::size_t part_to_keep(const std::array<GridRectangle, 4>& parts, const Slab& slab,
                           const Entity& entity) const {
    const std::vector<EntityId> touching = world_.physics().touching(entity.body);
    std::array<std::pair<int, std::int64_t>, 4> ranks;
    std::ranges::transform(parts, ranks.begin(), [&](const GridRectangle& part) {
      return std::pair(weight_of_touches(part, slab.shape, touching),
                       std::int64_t{part.width} * part.height);
    });
    return static_cast<std::size_t>(std::ranges::max_element(ranks) - ranks.begin());
  }

  /// With nothing kept the collider is switched off, so that the others keep their indices.
  void shrink(const Entity& entity, const Slab& slab, const GridRectangle& kept, GridCell first) {
    Physics& physics = world_.physics();
    const Colliders colliders = physics.colliders(entity.body);
    if (!colliders || slab.collider >= colliders->size()) return;  // only in a forged state
    ColliderDef collider = (*colliders)[slab.collider];
    if (kept.empty()) {
      collider.enabled = false;
    } else {
      const ColliderDef box =
          stretched_over(layer_.shapes[slab.shape], kept, first, map_.cell_size);
      if (collider.shape == ShapeKind::kBox && box.shape == ShapeKind::kBox)
        collider.size = box.size;
      collider.offset = box.offset;
    }
    physics.set_collider(world_.edit_description(entity).body, slab.collider, std::move(collider));
  }

  World& world_;
  LayerRef ref_;
  const TileMapDef& map_;
  const TileLayerDef& layer_;
};

}  // namespace

GridCell cell_at(const TileMapDef& map, const TileLayerDef& layer, Vec2 point) {
  const auto index = [](double at, double origin, double size) {
    return static_cast<std::int32_t>(
        std::clamp<double>(std::floor((at - origin) / size), -kMaxCell, kMaxCell));
  };
  return {index(point.y, layer.offset.y, map.cell_size.y),
          index(point.x, layer.offset.x, map.cell_size.x)};
}

std::optional<PlacedTile> tile_at(const World& world, LayerRef ref, GridCell cell) {
  const TileMapDef& map = world.game().maps[ref.map];
  const TileLayerDef& layer = map.layers[ref.layer];
  world.physics().budget().charge(Work::kQueries, kTileLookupPrice);
  if (!world.scope_is_open(map.scope)) return std::nullopt;

  const ChangedChunk* chunk = world.tile_changes().find({ref, chunk_of(cell)});
  if (chunk != nullptr && chunk->is_cleared(cell)) {
    const auto added = std::ranges::lower_bound(chunk->added, cell, {}, &ChangedChunk::Added::cell);
    if (added == chunk->added.end() || added->cell != cell) return std::nullopt;
    return placed_tile(world, layer, *added);
  }
  const auto after = std::ranges::upper_bound(layer.runs, cell, {}, &TileLayerDef::Run::first);
  if (after == layer.runs.begin()) return std::nullopt;
  const TileLayerDef::Run& run = *std::prev(after);
  const auto along = static_cast<std::uint32_t>(cell.x - run.first.x);
  if (run.first.y != cell.y || along >= run.length) return std::nullopt;
  return original_tile(world, layer, cell, run.start + along);
}

std::vector<PlacedTile> tiles_of(const World& world, LayerRef ref) {
  const TileMapDef& map = world.game().maps[ref.map];
  const TileLayerDef& layer = map.layers[ref.layer];
  const TileChanges& changes = world.tile_changes();
  PhysicsBudget& budget = world.physics().budget();
  if (!world.scope_is_open(map.scope)) return {};
  budget.charge(Work::kQueries,
                kTileLookupPrice * std::ssize(layer.cells) + std::ssize(changes.chunks()));

  std::vector<PlacedTile> tiles;
  const auto note = [&](const std::optional<PlacedTile>& tile) {
    if (tile) tiles.push_back(*tile);
  };
  for (const TileLayerDef::Run& run : layer.runs) {
    GridCell cell = run.first;
    for (std::uint32_t i = 0; i < run.length; ++i, ++cell.x) {
      const ChangedChunk* chunk = changes.find({ref, chunk_of(cell)});
      if (chunk == nullptr || !chunk->is_cleared(cell))
        note(original_tile(world, layer, cell, run.start + i));
    }
  }
  const std::size_t originals = tiles.size();
  for (const std::shared_ptr<const ChangedChunk>& chunk : changes.chunks()) {
    if (chunk->key.layer != ref) continue;
    budget.charge(Work::kQueries, kTileLookupPrice * std::ssize(chunk->added));
    for (const ChangedChunk::Added& added : chunk->added) note(placed_tile(world, layer, added));
  }
  if (tiles.size() > originals) std::ranges::stable_sort(tiles, {}, &PlacedTile::cell);
  return tiles;
}

void set_tile(World& world, LayerRef layer, GridCell cell, std::optional<std::uint32_t> tile) {
  const WholeEdit whole(world.physics().budget());
  LayerEditor editor(world, layer);
  editor.reserve(cell, tile);
  editor.remove(cell);
  if (tile) editor.add(cell, *tile);
}

std::optional<LostTiles> clear_merged_tiles(World& world, const Entity& entity) {
  if (!entity.prefab().empty() || !entity.name().empty() ||
      world.physics().kind(entity.body) != BodyKind::kStatic) {
    return std::nullopt;
  }
  const WholeEdit whole(world.physics().budget());
  const std::vector<TileMapDef>& maps = world.game().maps;
  for (LayerRef ref; ref.map < maps.size(); ++ref.map) {
    if (maps[ref.map].scope != entity.identity->scope) continue;
    for (ref.layer = 0; ref.layer < maps[ref.map].layers.size(); ++ref.layer) {
      const std::int64_t count = LayerEditor(world, ref).clear_slabs_of(entity);
      if (count > 0) return LostTiles{ref, count};
    }
  }
  return std::nullopt;
}

}  // namespace tickbox
