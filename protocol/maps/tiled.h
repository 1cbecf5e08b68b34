#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/io/files.h"
#include "sim/model/game.h"

namespace tickbox {

struct MapDef {
  std::string file;                // relative to the game file's folder
  std::vector<std::string> solid;  // names of the map's layers or groups
  std::optional<StateIndex> scope;
  /// The Tiled project's file, or "" for none. Without it, the nearest is looked for.
  std::optional<std::string> project = std::nullopt;
};

struct LoadedMap {
  /// Scenery and prefab instances, in the order of the layers. Several may have one name.
  std::vector<EntityDef> entities;
  TileMapDef tiles;
  std::vector<Diagnostic> warnings;
};

/// Reads a Tiled map whose entities will follow those of `game`, which also gives the layers,
/// prefabs and units. Throws InputError, which has a location unless the map's own file cannot be
/// read.
LoadedMap load_map(const MapDef& map, const Game& game, FileSource& files);

}  // namespace tickbox
