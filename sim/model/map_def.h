#pragma once

// What a game keeps of its maps' tile layers, so that rules can read and change them.

#include <algorithm>
#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/model/entity_def.h"

namespace tickbox {

/// No column or row is further from 0. A float holds every whole number up to half of it.
inline constexpr std::int32_t kMaxCell = 1 << 25;

/// Ordered row by row.
struct GridCell {
  std::int32_t y = 0;
  std::int32_t x = 0;

  friend auto operator<=>(GridCell, GridCell) = default;
};

struct GridRectangle {
  GridCell first;
  std::int32_t width = 1;
  std::int32_t height = 1;

  /// One past the last row and column.
  GridCell end() const { return {first.y + height, first.x + width}; }
  bool empty() const { return width <= 0 || height <= 0; }
  bool contains(GridCell cell) const {
    return cell.x >= first.x && cell.x < end().x && cell.y >= first.y && cell.y < end().y;
  }
};

inline GridRectangle cells_between(GridCell first, GridCell end) {
  return {first, end.x - first.x, end.y - first.y};
}

inline GridRectangle merged(const GridRectangle& a, const GridRectangle& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return cells_between({std::min(a.first.y, b.first.y), std::min(a.first.x, b.first.x)},
                       {std::max(a.end().y, b.end().y), std::max(a.end().x, b.end().x)});
}

/// A layer is divided into chunks of 32 × 32 cells. The colliders that start in one share an
/// entity, so a large map has few entities, and the offsets within each stay small.
inline constexpr std::int32_t kChunkCells = 32;

/// The first cell of the chunk that holds `cell`.
inline GridCell chunk_of(GridCell cell) { return {cell.y & -kChunkCells, cell.x & -kChunkCells}; }

/// From the corner of cell `from` to that of cell `to`.
inline Vec2 span_of(GridCell from, GridCell to, Vec2 cell_size) {
  return {static_cast<float>(to.x - from.x) * cell_size.x,
          static_cast<float>(to.y - from.y) * cell_size.y};
}

/// A rectangle of cells whose tiles share one collider.
struct Slab {
  GridRectangle cells;
  std::uint32_t shape = 0;     // an index into `TileLayerDef::shapes`
  std::uint32_t collider = 0;  // its index in its entity
  EntityId entity = 0;         // 0 in a definition
};

/// Stretches a collider of one cell over `cells`, for an entity at the corner of their chunk.
inline ColliderDef stretched_over(ColliderDef shape, const GridRectangle& cells, GridCell chunk,
                                  Vec2 cell_size) {
  const Vec2 growth = span_of({1, 1}, {cells.height, cells.width}, cell_size);
  shape.size += growth;
  shape.offset += span_of(chunk, cells.first, cell_size) + growth / 2;
  return shape;
}

/// A tile with its flips, as one layer uses it.
struct TileDef {
  static constexpr std::uint32_t kFlippedInX = 1U << 31;
  static constexpr std::uint32_t kFlippedInY = 1U << 30;
  static constexpr std::uint32_t kFlippedDiagonally = 1U << 29;

  std::uint32_t gid = 0;  // Tiled's number for it in the map, with the bits above
  std::uint32_t id = 0;   // in its tileset
  std::string tileset;
  std::string class_name;
  Value properties;
  std::vector<std::uint32_t> shapes;  // those that it adds to the layer's merged scenery
  /// What it is instead, if it is a prefab or destructible. The position is from its cell's corner.
  std::shared_ptr<const EntityDef> entity;
};

struct TileLayerDef {
  /// Neighbours in a row, none of them empty.
  struct Run {
    GridCell first;
    std::uint32_t length = 0;
    std::uint32_t start = 0;  // in `cells`
  };
  struct Chunk {
    GridCell first;
    GridRectangle reach;       // around its slabs, which may leave it to the right and below
    std::uint32_t entity = 0;  // an index into `Game::entities`
    std::vector<Slab> slabs;
  };

  std::string name;
  std::string path;  // "group/name"
  Vec2 offset;
  std::vector<TileDef> tiles;
  std::vector<ColliderDef> shapes;   // from a cell's corner
  std::vector<Run> runs;             // in order
  std::vector<std::uint32_t> cells;  // indices into `tiles`
  /// Beside `cells`, if any tile is an entity: its index in `Game::entities`.
  std::vector<std::uint32_t> entities;
  std::vector<Chunk> chunks;  // in order, and only those with colliders
};

struct TileMapDef {
  std::string file;
  std::optional<StateIndex> scope;
  Vec2 cell_size;
  GridRectangle bounds;  // of an infinite map, around its tiles
  std::vector<TileLayerDef> layers;
};

}  // namespace tickbox
