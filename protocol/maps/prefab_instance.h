#pragma once

#include <set>
#include <string>
#include <string_view>

#include "protocol/maps/map_object.h"
#include "protocol/maps/map_warnings.h"
#include "sim/model/game.h"

namespace tickbox {

/// Turns objects and tiles into instances of prefabs. It throws InputError with no location.
class InstanceBuilder {
 public:
  InstanceBuilder(const Game& game, const TiledProject& project, MapWarnings& warnings)
      : game_(game), project_(project), warnings_(warnings) {}

  /// The prefab of that name, or null. If another is close to it, `node` gets a warning.
  const EntityDef* find_prefab(const TiledNode& node, const std::string& class_name);

  /// The entity in the frame that `object.place` leads to. Its vars refer to objects by Tiled's
  /// ids.
  EntityDef build(const EntityDef& prefab, const MapObject& object, const Value& settings) const;

 private:
  const Game& game_;
  const TiledProject& project_;
  MapWarnings& warnings_;
  std::set<std::string> other_classes_;  // each is compared with the prefabs once
};

}  // namespace tickbox
