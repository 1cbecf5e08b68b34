#include "protocol/maps/tiled.h"

#include <algorithm>
#include <map>

#include "protocol/maps/prefab_instance.h"
#include "protocol/maps/surface.h"
#include "protocol/maps/tile_layer.h"
#include "sim/model/reading/read_entity.h"
#include "sim/state/value_walk.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxMapEntities = 1'000'000;
constexpr std::size_t kMaxMapErrors = 20;
constexpr std::string_view kLayerTypes[] = {"tilelayer", "objectgroup", "imagelayer", "group"};

/// Whether the body and its colliders lie within `limit` of the origin on both axes.
bool is_within(const BodyDef& body, float limit) {
  const auto inside = [&](Vec2 point, Vec2 reach) {
    return std::abs(point.x) + reach.x <= limit && std::abs(point.y) + reach.y <= limit;
  };
  if (!body.colliders) return inside(body.position, {});
  return std::ranges::all_of(*body.colliders, [&](const ColliderDef& collider) {
    const Vec2 centre = body.position + collider.offset;
    return inside(centre, collider.size / 2 + Vec2{collider.radius, collider.radius}) &&
           std::ranges::all_of(collider.points, [&](Vec2 at) { return inside(centre + at, {}); });
  });
}

class MapLoader {
 public:
  MapLoader(const MapDef& map, const Game& game, FileSource& files)
      : map_(map),
        game_(game),
        files_(files),
        cache_(files),
        builder_(cache_, game, warnings_),
        instance_builder_(game, cache_.project(), warnings_) {}

  LoadedMap load() {
    const TiledNode root = cache_.open(map_.file, "map");
    read_grid(root);
    read_project(root);
    add_layers(root, {});
    for (const std::string& name : map_.solid) {
      if (errors_.empty()) collecting_errors(root, [&] { check_layer_exists(root, name); });
    }
    if (!errors_.empty()) throw InputError(std::move(errors_));
    for (const auto& [index, node] : instances_) link_references(entities_[index], node);
    if (const std::string& missing = cache_.project().missing_class(); !missing.empty()) {
      warn_of_missing_class(root, missing);
    }
    return {std::move(entities_), std::move(tiles_), warnings_.list()};
  }

 private:
  void read_grid(const TiledNode& root) {
    const std::string orientation(root.text("orientation"));
    if (orientation.empty()) root.fail("this is not a Tiled map: it has no orientation");
    if (orientation != "orthogonal") {
      root.fail("the map is " + orientation + "; only orthogonal maps can be read");
    }
    tiles_.file = map_.file;
    tiles_.scope = map_.scope;
    tiles_.cell_size = root.pair("tilewidth", "tileheight");
    if (tiles_.cell_size.x < 1 || tiles_.cell_size.y < 1) {
      root.fail("tilewidth and tileheight must be at least 1");
    }
    tiles_.bounds = {{}, 0, 0};
    const Value* infinite = root.find("infinite");
    if (infinite == nullptr || (*infinite != Value(true) && tiled_number(*infinite) != 1)) {
      tiles_.bounds.width = static_cast<std::int32_t>(root.integer("width", 0, kMaxCell));
      tiles_.bounds.height = static_cast<std::int32_t>(root.integer("height", 0, kMaxCell));
    }
    for (const TiledNode& tileset : root.children("tilesets")) {
      cache_.add_tileset(tileset, tilesets_);
    }
  }

  /// The nearest projects that list the map among their folders, or else the nearest of all.
  std::vector<std::string> search_for_projects() {
    const std::vector<std::vector<std::string>> by_folder = find_projects(map_.file, files_);
    try {
      for (std::vector<std::string> paths : by_folder) {
        std::erase_if(paths, [&](const std::string& path) {
          return !project_lists(cache_.open_project(path), path, map_.file);
        });
        if (!paths.empty()) return paths;
      }
    } catch (const InputError& error) {
      std::vector<Diagnostic> diagnostics = error.diagnostics();
      diagnostics.front().message +=
          R"( (if this is not the map's project, set "project" in the game file))";
      throw InputError(std::move(diagnostics));
    }
    return by_folder.empty() ? std::vector<std::string>() : by_folder.front();
  }

  void read_project(const TiledNode& root) {
    const std::vector<std::string> paths =
        map_.project ? std::vector{*map_.project} : search_for_projects();
    if (paths.size() > 1) {
      warnings_.add(root, "it may belong to " + paths[0] + " or to " + paths[1] +
                              R"(, so all are read; name one with "project" in the game file)");
    }
    for (const std::string& path : paths) {
      if (path.empty()) continue;  // the game says that there is none
      const TiledNode project = cache_.open_project(path);
      cache_.add_classes(project);
      has_project_ = true;
      if (project.text("objectTypesFile").empty()) continue;
      warnings_.add(project,
                    "objectTypesFile is not read; save the project with Tiled 1.9 or later");
    }
  }

  void warn_of_missing_class(const TiledNode& node, std::string_view name) {
    if (map_.project == "") return;
    warnings_.add(
        node,
        "the defaults of the class " + in_quotes(name) +
            R"( are in no project that was found; set "project" in the game file, to null if there is none)");
  }

  void add_layers(const TiledNode& parent, const LayerContext& outer) {
    for (const TiledNode& layer : parent.children("layers")) {
      collecting_errors(layer, [&] { add_layer(layer, outer); });
    }
  }

  void add_layer(const TiledNode& layer, const LayerContext& outer) {
    const std::string& name = layer_names_.emplace_back(layer.text("name"));
    const TiledProject& project = cache_.project();
    const std::string_view class_name = layer.text("class");
    if (!class_name.empty() && !has_project_) warn_of_missing_class(layer, class_name);
    const LayerContext context{
        outer.path.empty() ? name : outer.path + "/" + name,
        outer.offset + layer.pair("offsetx", "offsety"),
        outer.solid || std::ranges::count(map_.solid, name) > 0,
        inherit_settings(outer.settings, project.defaults(class_name, "layer"),
                         project.saved_properties(layer))};
    if (std::ranges::count(kLayerTypes, layer.text("type")) == 0) {
      warnings_.add(layer, "any tiles in " + in_quotes(name) + " are skipped: " +
                               unknown_name("layer type", layer.text("type"), kLayerTypes));
    } else if (layer.text("type") != "tilelayer" && (layer.has("data") || layer.has("chunks"))) {
      warnings_.add(layer, "the tiles in " + in_quotes(name) + " are skipped: it is no tile layer");
    }
    if (layer.text("type") == "tilelayer") add_tile_layer(layer, context);
    for (const TiledNode& object : layer.children("objects")) {
      collecting_errors(object, [&] { add_object(object, context); });
    }
    add_layers(layer, context);
  }

  void add_tile_layer(const TiledNode& node, const LayerContext& layer) {
    const TileLayerContext context{tiles_.cell_size, tilesets_,         game_,     cache_.project(),
                                   builder_,         instance_builder_, warnings_, files_};
    const TileLayerDef& def = tiles_.layers.emplace_back(read_tile_layer(
        node, layer, context, [this](EntityDef entity) { return add(std::move(entity)); }));
    for (const TileLayerDef::Run& run : def.runs) {
      tiles_.bounds = merged(tiles_.bounds, {run.first, static_cast<std::int32_t>(run.length), 1});
    }
  }

  void add_object(const TiledNode& node, const LayerContext& layer) {
    const MapObject object = read_object(node, tilesets_, cache_);
    const std::size_t index = entities_.size();
    const Value settings = inherit_settings(layer.settings, *object.defaults, object.properties);
    const EntityDef* prefab = flag_setting(settings, "prefabs").value_or(true)
                                  ? instance_builder_.find_prefab(node, object.class_name)
                                  : nullptr;
    if (prefab != nullptr) {
      EntityDef entity = instance_builder_.build(*prefab, object, settings);
      if (entity.body.colliders != prefab->body.colliders) {
        for (const ColliderDef& collider : *entity.body.colliders) {
          files_.charge(sizeof collider + collider.points.size() * sizeof(Vec2));
        }
      }
      entity.body.position += layer.offset;
      add(std::move(entity));
      instances_.emplace_back(index, node);
    } else {
      std::vector<ColliderDef> colliders = builder_.of_object(node, object, layer);
      if (colliders.empty()) return;
      files_.charge(colliders.size() * sizeof(ColliderDef));
      const Vec2 centre = object.place(centre_of(object.shape));
      for (ColliderDef& collider : colliders) collider.offset -= centre;
      add(scenery_entity(layer.offset + centre, std::move(colliders)));
    }
    const std::optional<double> id = node.has("id") ? tiled_number(*node.find("id")) : std::nullopt;
    if (id) indices_by_id_.emplace(*id, index);
  }

  /// Turns Tiled's ids into indices of the game's entities.
  void link_references(EntityDef& entity, const TiledNode& node) {
    replace_entities(entity.vars, [&](EntityRef reference) -> Value {
      if (reference.id == 0) return {};  // how Tiled saves one that is not set
      const auto drop = [&](const std::string& cause) {
        warnings_.add(
            node, "its reference to object " + std::to_string(reference.id) + " is nil: " + cause);
        return Value();
      };
      const auto target = indices_by_id_.find(reference.id);
      if (target == indices_by_id_.end())
        return drop("no prefab or scenery is made of that object");
      const std::optional<StateIndex> scope = entities_[target->second].scope;
      const bool outlives =
          !scope ||
          (entity.scope && game_.machines[*game_.match_machine].encloses(*scope, *entity.scope));
      if (!outlives) return drop("that object has another scope");
      return EntityRef{static_cast<EntityId>(game_.entities.size() + target->second)};
    });
  }

  /// Returns its index in the game's entities.
  std::uint32_t add(EntityDef entity) {
    if (entities_.size() == kMaxMapEntities)
      throw InputError("the map has more than the limit of 1000000 entities");
    files_.charge(logical_size(entity.vars));
    if (!is_within(entity.body, static_cast<float>(kWorldRadiusMeters) * game_.units_per_meter)) {
      throw InputError("it lies more than 100 km from the origin; is units_per_meter set?");
    }
    if (map_.scope) entity.scope = map_.scope;
    entities_.push_back(std::move(entity));
    return static_cast<std::uint32_t>(game_.entities.size() + entities_.size() - 1);
  }

  void check_layer_exists(const TiledNode& root, const std::string& name) const {
    if (std::ranges::count(layer_names_, name) > 0) return;
    std::string known;
    for (const std::string& layer : layer_names_) known += " " + in_quotes(layer);
    root.fail("solid lists " + in_quotes(name) + ", but the map's layers are:" + known);
  }

  /// Continues after an error, so that one check reports several.
  template <class Work>
  void collecting_errors(const TiledNode& node, Work&& work) {
    if (failures_ >= kMaxMapErrors) return;
    try {
      node.locating_errors(work);
    } catch (const InputError& error) {
      ++failures_;
      append_new(errors_, error.diagnostics());
    }
  }

  const MapDef& map_;
  const Game& game_;
  FileSource& files_;
  TiledFileCache cache_;
  MapWarnings warnings_;
  SceneryBuilder builder_;
  InstanceBuilder instance_builder_;
  TilesetsByGid tilesets_;
  TileMapDef tiles_;
  bool has_project_ = false;
  std::vector<std::string> layer_names_;
  std::vector<EntityDef> entities_;
  std::map<double, std::size_t> indices_by_id_;  // from an object's id into `entities_`
  std::vector<std::pair<std::size_t, TiledNode>> instances_;  // the entities that have vars
  std::vector<Diagnostic> errors_;
  std::size_t failures_ = 0;  // many may give one error, and each is slow to locate
};

}  // namespace

LoadedMap load_map(const MapDef& map, const Game& game, FileSource& files) {
  return MapLoader(map, game, files).load();
}

}  // namespace tickbox
