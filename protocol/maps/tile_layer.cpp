#include "protocol/maps/tile_layer.h"

#include <algorithm>
#include <map>

#include "protocol/maps/merge.h"
#include "protocol/maps/surface.h"
#include "protocol/maps/tile_data.h"

namespace tickbox {
namespace {

void add_block(const TileBlock& block, TilePalette& palette, TileLayerDef& def, FileSource& files) {
  GridCell cell{block.y, block.x};
  bool in_run = false;
  for (const std::uint32_t gid : block.gids) {
    const std::optional<std::uint32_t> tile = palette.index_of(gid);
    if (tile && !in_run) {
      files.charge(sizeof(TileLayerDef::Run));
      def.runs.push_back({cell, 0, static_cast<std::uint32_t>(def.cells.size())});
    }
    if (tile) {
      ++def.runs.back().length;
      def.cells.push_back(*tile);
    }
    in_run = tile.has_value();
    if (++cell.x == block.x + block.width) {
      cell = {cell.y + 1, block.x};
      in_run = false;
    }
  }
}

/// Calls `visit(cell, index)` row by row, with each tile's index in `def.cells`.
template <class Visit>
void for_each_cell(const TileLayerDef& def, Visit visit) {
  for (const TileLayerDef::Run& run : def.runs) {
    GridCell cell = run.first;
    for (std::uint32_t i = 0; i < run.length; ++i, ++cell.x) visit(cell, run.start + i);
  }
}

/// Boxes merge along an axis on which they reach their neighbours. One-way floors do not stack,
/// since each of them can be stood on.
std::vector<GridRectangle> merge_shape(const ColliderDef& shape, std::vector<GridCell> cells,
                                       Vec2 cell_size) {
  const bool is_box = shape.shape == ShapeKind::kBox;
  return merge_cells(std::move(cells), is_box && shape.size.x >= cell_size.x,
                     is_box && shape.size.y >= cell_size.y && shape.one_way == Vec2{});
}

void add_merged_scenery(TileLayerDef& def, const TileLayerContext& context, const AddEntity& add) {
  std::vector<std::vector<GridCell>> cells_by_shape(def.shapes.size());
  for_each_cell(def, [&](GridCell cell, std::uint32_t index) {
    const std::vector<std::uint32_t>& shapes = def.tiles[def.cells[index]].shapes;
    context.files.charge(shapes.size() * sizeof(GridCell));
    for (const std::uint32_t shape : shapes) cells_by_shape[shape].push_back(cell);
  });

  std::map<GridCell, std::vector<Slab>> slabs_by_chunk;
  for (std::uint32_t shape = 0; shape < def.shapes.size(); ++shape) {
    const ColliderDef& collider = def.shapes[shape];
    const std::vector<GridRectangle> rectangles =
        merge_shape(collider, std::move(cells_by_shape[shape]), context.cell_size);
    context.files.charge(rectangles.size() *
                         (sizeof(ColliderDef) + collider.points.size() * sizeof(Vec2)));
    for (const GridRectangle& cells : rectangles) {
      std::vector<Slab>& slabs = slabs_by_chunk[chunk_of(cells.first)];
      slabs.push_back({cells, shape, static_cast<std::uint32_t>(slabs.size())});
    }
  }

  for (auto& [first, slabs] : slabs_by_chunk) {
    GridRectangle reach = slabs.front().cells;
    std::vector<ColliderDef> colliders;
    colliders.reserve(slabs.size());
    for (const Slab& slab : slabs) {
      reach = merged(reach, slab.cells);
      colliders.push_back(
          stretched_over(def.shapes[slab.shape], slab.cells, first, context.cell_size));
    }
    const Vec2 position = def.offset + span_of({}, first, context.cell_size);
    const std::uint32_t entity = add(scenery_entity(position, std::move(colliders)));
    def.chunks.push_back({first, reach, entity, std::move(slabs)});
  }
}

void add_tile_entities(TileLayerDef& def, Vec2 cell_size, const AddEntity& add) {
  for_each_cell(def, [&](GridCell cell, std::uint32_t index) {
    const TileDef& tile = def.tiles[def.cells[index]];
    if (!tile.entity) return;
    EntityDef entity = *tile.entity;
    entity.body.position += def.offset + span_of({}, cell, cell_size);
    def.entities.resize(def.cells.size());
    def.entities[index] = add(std::move(entity));
  });
}

}  // namespace

TileLayerDef read_tile_layer(const TiledNode& node, const LayerContext& layer,
                             const TileLayerContext& context, const AddEntity& add) {
  TileLayerDef def;
  def.name = node.text("name");
  def.path = layer.path;
  def.offset = layer.offset;
  TilePalette palette(node, layer, context, def);
  for (const TileBlock& block : read_tile_blocks(node, context.files)) {
    add_block(block, palette, def, context.files);
  }
  def.cells.shrink_to_fit();
  // An infinite map has several blocks, side by side and in any order.
  std::ranges::stable_sort(def.runs, {}, &TileLayerDef::Run::first);
  add_merged_scenery(def, context, add);
  add_tile_entities(def, context.cell_size, add);
  if (flag_setting(layer.settings, "destructible") == true && !layer.solid && !def.cells.empty() &&
      def.entities.empty()) {
    context.warnings.add(
        node,
        R"(it is destructible, but nothing in it collides; list it under "solid" in the game file)");
  }
  palette.add_unused_tiles();
  return def;
}

}  // namespace tickbox
