#include "protocol/maps/tile_palette.h"

#include <algorithm>

#include "protocol/maps/surface.h"
#include "sim/model/reading/field_table.h"
#include "sim/state/value_walk.h"

namespace tickbox {

std::optional<std::uint32_t> TilePalette::index_of(std::uint32_t gid) {
  if (gid == 0) return std::nullopt;
  if (const auto known = indices_by_gid_.find(gid); known != indices_by_gid_.end()) {
    return known->second;
  }
  const std::optional<Tile> tile = find_tile(context_.tilesets, gid);
  if (!tile) return std::nullopt;
  def_.tiles.push_back(read_tile(*tile));
  return indices_by_gid_[gid] = static_cast<std::uint32_t>(def_.tiles.size() - 1);
}

void TilePalette::add_unused_tiles() {
  // A fault in a tile that the layer does not use is no fault of the map.
  const MapWarnings::Pause pause(context_.warnings);
  for (const auto& [first_gid, set] : context_.tilesets) {
    for (const auto& [id, node] : set->tiles) {
      try {
        if (!node.class_name().empty()) index_of(first_gid + id);
      } catch (const InputError&) {
        return;  // each error is slow to locate
      }
    }
  }
}

TileDef TilePalette::read_tile(const Tile& tile) {
  const MapObject object = object_in_cell(tile, context_.cell_size, context_.project);
  const Value settings = inherit_settings(layer_.settings, *object.defaults, object.properties);
  TileDef def{tile.gid,
              tile.id,
              tile.set->name,
              object.class_name,
              shown_properties(object, context_.project),
              {},
              {}};
  std::size_t bytes =
      sizeof def + def.tileset.size() + def.class_name.size() + logical_size(def.properties);
  // A tileset serves many maps, so it cannot refer to the objects of one.
  const auto no_entity = [](EntityRef /*object*/) { return Value(); };
  replace_entities(def.properties, no_entity);

  if (const EntityDef* prefab = prefab_of(object, settings)) {
    EntityDef entity = context_.instances.build(*prefab, object, settings);
    replace_entities(entity.vars, no_entity);
    bytes += sizeof entity + logical_size(entity.vars);
    def.entity = std::make_shared<const EntityDef>(std::move(entity));
  } else if (std::vector<ColliderDef> colliders = context_.scenery.of_object(node_, object, layer_);
             !colliders.empty() && flag_setting(settings, "destructible") == true) {
    def.entity = destructible(std::move(colliders));
  } else {
    for (ColliderDef& collider : colliders) {
      collider.name.clear();  // it may merge, or share its entity with other cells
      const auto known = std::ranges::find(def_.shapes, collider);
      def.shapes.push_back(static_cast<std::uint32_t>(known - def_.shapes.begin()));
      if (known == def_.shapes.end()) def_.shapes.push_back(std::move(collider));
    }
  }
  context_.files.charge(bytes);
  return def;
}

const EntityDef* TilePalette::prefab_of(const MapObject& object, const Value& settings) {
  const auto& prefabs = context_.game.prefabs;
  const std::optional<bool> by_class = flag_setting(settings, "prefabs");
  if (by_class == false) return nullptr;
  if (by_class == true) {
    if (const EntityDef* prefab = context_.instances.find_prefab(node_, object.class_name)) {
      return prefab;
    }
  }
  const Value* named = settings.find("prefab");
  if (const auto* name = named != nullptr ? named->as<std::string>() : nullptr) {
    if (const auto found = prefabs.find(*name); found != prefabs.end()) return &found->second;
    context_.warnings.add(
        node_, "its tiles spawn nothing: " + unknown_name("prefab", *name, keys_of(prefabs)));
  } else if (!by_class && prefabs.contains(object.class_name)) {
    context_.warnings.add(node_, "its tiles of the class " + in_quotes(object.class_name) +
                                     " do not spawn that prefab (the property prefabs = true makes "
                                     "them, and false says that this is meant)");
  }
  return nullptr;
}

std::shared_ptr<const EntityDef> TilePalette::destructible(std::vector<ColliderDef> colliders) {
  const Vec2 centre = context_.cell_size / 2;
  for (ColliderDef& collider : colliders) collider.offset -= centre;
  EntityDef entity = scenery_entity(centre, std::move(colliders));
  for (const std::shared_ptr<const EntityDef>& known : destructibles_) {
    if (*known->body.colliders == *entity.body.colliders) return known;
  }
  return destructibles_.emplace_back(std::make_shared<const EntityDef>(std::move(entity)));
}

}  // namespace tickbox
