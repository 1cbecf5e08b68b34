#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "protocol/io/files.h"
#include "protocol/maps/affine.h"
#include "protocol/maps/project.h"
#include "protocol/maps/tiled_file.h"

namespace tickbox {

struct Tileset {
  explicit Tileset(const TiledNode& node);

  std::string name;
  Vec2 tile_size;
  Vec2 tile_offset;
  Vec2 alignment;  // a tile object's anchor, as a fraction of its size
  bool fits_grid = false;
  bool keeps_aspect = false;
  std::map<std::uint32_t, TiledNode> tiles;  // only those that have an entry in the file
};

/// A tile instance in a cell or an object.
struct Tile {
  const Tileset* set = nullptr;
  const TiledNode* node = nullptr;  // null for a plain tile
  std::uint32_t gid = 0;            // including the flip flags
  std::uint32_t id = 0;             // in its tileset
  Vec2 size;

  /// The transform from the tile's own pixels into a box from the origin to `box`, as Tiled draws
  /// it.
  Affine drawn_in(Vec2 box) const;
  /// Where that puts the tile's centre.
  Vec2 centre_in(Vec2 box) const;
  /// What the flip flags do, about the origin.
  Affine flip() const;
};

/// The tilesets that a map or a template uses, by their first global id.
using TilesetsByGid = std::map<std::uint32_t, const Tileset*>;

/// Returns nothing for an empty cell. Throws InputError, with no location, for an unknown gid.
std::optional<Tile> find_tile(const TilesetsByGid& tilesets, std::uint32_t gid);

/// Loads and caches the files that a map refers to.
class TiledFileCache {
 public:
  explicit TiledFileCache(FileSource& source) : source_(source), project_(source) {}

  const TiledProject& project() const { return project_; }
  /// The root of a project file.
  TiledNode open_project(const std::string& path);
  void add_classes(const TiledNode& project) { project_.add_classes(project); }

  /// The root of a file that must hold a "map", a "tileset", a "template" or a "project".
  TiledNode open(const std::string& path, std::string_view kind);
  /// Opens the file that a field of `node` names.
  TiledNode follow(const TiledNode& node, std::string_view key, std::string_view kind);
  /// Adds the tileset that the node holds or names.
  void add_tileset(const TiledNode& node, TilesetsByGid& tilesets);

 private:
  FileSource& source_;
  std::map<std::string, TiledFile> files_;
  std::map<std::string, Tileset> external_;
  std::list<Tileset> embedded_;
  TiledProject project_;
};

}  // namespace tickbox
