#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/model/map_def.h"
#include "sim/state/archive.h"

namespace tickbox {

/// Indices into `Game::maps` and into that map's layers.
struct LayerRef {
  std::uint32_t map = 0;
  std::uint32_t layer = 0;

  friend auto operator<=>(LayerRef, LayerRef) = default;
};

struct ChunkKey {
  LayerRef layer;
  GridCell first;

  friend auto operator<=>(const ChunkKey&, const ChunkKey&) = default;
};

/// How a chunk of a tile layer differs from its definition.
struct ChangedChunk {
  /// A tile that a rule has put there.
  struct Added {
    GridCell cell;
    std::uint32_t tile = 0;  // an index into `TileLayerDef::tiles`
    EntityId entity = 0;     // if the tile is one
  };

  ChunkKey key;
  using CellBits = std::array<std::uint32_t, kChunkCells>;  // a row in each word
  CellBits cleared{};                                       // the cells that have lost their tile
  /// Those of them that clients are told of. A prefab's coming and going is left to its entity,
  /// which may be hidden.
  CellBits shown{};
  std::vector<Added> added;  // in order; their cells are cleared
  std::vector<Slab> slabs;   // all of them, changed or not

  // The fields below are not saved or hashed.
  Tick changed = -1;  // the `World::stamp` of its last change that is shown
  std::uint64_t digest = 0;

  bool has(const CellBits& bits, GridCell cell) const {
    return (bits[static_cast<std::size_t>(cell.y - key.first.y)] >> (cell.x - key.first.x) & 1U) !=
           0;
  }
  bool is_cleared(GridCell cell) const { return has(cleared, cell); }
  static constexpr std::uint64_t kBytes = 384;
  static constexpr std::uint64_t kItemBytes = 32;
  /// Its logical size.
  std::uint64_t bytes() const { return kBytes + kItemBytes * (added.size() + slabs.size()); }
};

/// What rules have done to the game's tile layers. A copy shares all of it, so it is its own mark.
class TileChanges {
 public:
  using Chunks = std::vector<std::shared_ptr<const ChangedChunk>>;

  /// In the order of their keys.
  std::span<const std::shared_ptr<const ChangedChunk>> chunks() const;
  /// Null if it is as the map has it.
  const ChangedChunk* find(const ChunkKey& key) const;
  /// The stamp of the last change that is shown.
  Tick changed() const { return changed_; }
  /// The stamp of the last time that changes were undone, which no chunk shows.
  Tick undone() const { return undone_; }

  void store(ChangedChunk chunk);
  /// Undoes the changes to the maps of that scope.
  void close_scope(std::span<const TileMapDef> maps, StateIndex scope, Tick stamp);

  std::uint64_t hash() const { return hash_; }
  std::uint64_t bytes() const { return bytes_; }
  void walk(Archive& archive, std::span<const TileMapDef> maps, Tick stamp);
  void rewind(const TileChanges& mark, Tick stamp);

 private:
  /// Copies the list first if a mark shares it.
  Chunks& own_chunks();

  std::shared_ptr<Chunks> chunks_;
  std::uint64_t hash_ = 0;
  std::uint64_t bytes_ = 0;
  Tick changed_ = -1;
  Tick undone_ = -1;
};

}  // namespace tickbox
