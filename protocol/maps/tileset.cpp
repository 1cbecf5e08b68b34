#include "protocol/maps/tileset.h"

#include "sim/model/map_def.h"

namespace tickbox {
namespace {

/// Also masks the hexagonal rotation flag, which stays set in a map that was once hexagonal.
constexpr std::uint32_t kTileIdBits = (1U << 28) - 1;

Vec2 object_alignment(std::string_view name) {
  if (name.empty() || name == "unspecified") return {0, 1};
  const auto between = [](bool first, bool last) { return first ? 0.0F : last ? 1.0F : 0.5F; };
  return {between(name.ends_with("left"), name.ends_with("right")),
          between(name.starts_with("top"), name.starts_with("bottom"))};
}

Vec2 scale_into(Vec2 box, const Tile& tile) {
  Vec2 scale{box.x / tile.size.x, box.y / tile.size.y};
  if (tile.set->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
  return scale;
}

}  // namespace

Tileset::Tileset(const TiledNode& node)
    : name(node.text("name")),
      tile_size(node.pair("tilewidth", "tileheight")),
      alignment(object_alignment(node.text("objectalignment"))),
      fits_grid(node.text("tilerendersize") == "grid"),
      keeps_aspect(node.text("fillmode") == "preserve-aspect-fit") {
  if (const auto offset = node.child("tileoffset")) tile_offset = offset->pair("x", "y");
  for (const TiledNode& tile : node.children("tiles")) {
    tiles.emplace(static_cast<std::uint32_t>(tile.integer("id", 0, kTileIdBits)), tile);
  }
}

Affine Tile::drawn_in(Vec2 box) const {
  const Affine centred = Affine::scaling(scale_into(box, *this)) * Affine::translation(-size / 2);
  return Affine::translation(centre_in(box)) * flip() * centred;
}

Vec2 Tile::centre_in(Vec2 box) const {
  const Vec2 centre = box / 2 + Affine::scaling(scale_into(box, *this))(set->tile_offset);
  if ((gid & TileDef::kFlippedDiagonally) == 0) return centre;
  // With width and height swapped, the bottom left corner stays where it was.
  const float growth = (box.y - box.x) / 2;
  return centre + Vec2{growth, growth};
}

Affine Tile::flip() const {
  const Affine mirror = Affine::scaling({(gid & TileDef::kFlippedInX) != 0 ? -1.0F : 1.0F,
                                         (gid & TileDef::kFlippedInY) != 0 ? -1.0F : 1.0F});
  return (gid & TileDef::kFlippedDiagonally) != 0 ? mirror * Affine{{0, 1}, {1, 0}, {}} : mirror;
}

std::optional<Tile> find_tile(const TilesetsByGid& tilesets, std::uint32_t gid) {
  const std::uint32_t id = gid & kTileIdBits;
  if (id == 0) return std::nullopt;
  const auto after = tilesets.upper_bound(id);
  if (after == tilesets.begin()) throw InputError("no tileset has tile " + std::to_string(id));
  const auto [first_gid, set] = *std::prev(after);

  Tile tile{set, nullptr, gid, id - first_gid, set->tile_size};
  if (const auto found = set->tiles.find(id - first_gid); found != set->tiles.end()) {
    // In a collection of images, a tile is its own image or a part of it.
    const TiledNode& node = found->second;
    tile.node = &node;
    tile.size = {node.number("width", node.number("imagewidth", tile.size.x)),
                 node.number("height", node.number("imageheight", tile.size.y))};
  }
  if (tile.size.x < 1 || tile.size.y < 1) {
    throw InputError("the tileset gives tile " + std::to_string(id) + " no size");
  }
  return tile;
}

TiledNode TiledFileCache::open(const std::string& path, std::string_view kind) {
  auto file = files_.find(path);
  if (file == files_.end()) file = files_.try_emplace(path, path, source_.read(path)).first;
  TiledNode root = file->second.root();
  if (root.has("type") && root.text("type") != kind) {
    root.fail("this is a " + std::string(root.text("type")) + ", not a Tiled " + std::string(kind));
  }
  return root;
}

TiledNode TiledFileCache::open_project(const std::string& path) {
  try {
    TiledNode root = open(path, "project");
    if (root.value().as<Value::Object>() == nullptr) root.fail("this is not a Tiled project");
    return root;
  } catch (const InputError& error) {
    throw error.in(path);
  }
}

TiledNode TiledFileCache::follow(const TiledNode& node, std::string_view key,
                                 std::string_view kind) {
  const std::string path = node.path_in(key);
  try {
    return open(path, kind);
  } catch (const InputError& error) {
    if (!error.diagnostics().front().file.empty()) throw;
    node.fail(path + " " + error.what());
  }
}

void TiledFileCache::add_tileset(const TiledNode& node, TilesetsByGid& tilesets) {
  const auto first_gid = static_cast<std::uint32_t>(node.integer("firstgid", 1, kTileIdBits));
  if (!node.has("source")) {
    tilesets[first_gid] = &embedded_.emplace_back(node);
    return;
  }
  const std::string path = node.path_in("source");
  tilesets[first_gid] =
      &external_.try_emplace(path, follow(node, "source", "tileset")).first->second;
}

}  // namespace tickbox
