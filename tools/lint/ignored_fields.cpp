#include <algorithm>

#include "sim/model/reading/read_entity.h"
#include "tools/lint/checks.h"

namespace tickbox::lint {
namespace {

bool is_velocity_key(std::string_view key) {
  return key == "velocity" || key == "angular_velocity";
}

constexpr std::string_view kIgnoredStep =
    R"(only a character climbs steps, so step_height is ignored: make the body "character")";
constexpr std::string_view kIgnoredBelt =
    "a sensor has no surface, so its surface_velocity is ignored: move what overlaps it in a rule";

struct Ignored {
  std::string_view key;
  std::string message;
  std::string within = {};  // the rest of the path, after the key
};

/// The fields that have a value which this body ignores, and which `base` did not give it.
std::vector<Ignored> ignored_fields(const Program& program, const BodyDef& body,
                                    const BodyDef& base = {}) {
  std::vector<Ignored> found;
  if (body.kind == BodyKind::kStatic) {
    if (body.velocity != Vec2{} && body.velocity != base.velocity) {
      found.push_back({"velocity", ignored_on_static("velocity")});
    }
    if (body.angular_velocity != 0 && body.angular_velocity != base.angular_velocity) {
      found.push_back({"angular_velocity", ignored_on_static("angular_velocity")});
    }
  }
  if (body.kind != BodyKind::kCharacter && body.step_height != 0 &&
      body.step_height != base.step_height) {
    found.push_back({"step_height", std::string(kIgnoredStep)});
  }
  if (!body.colliders || body.colliders == base.colliders) return found;
  for (std::size_t i = 0; i < body.colliders->size(); ++i) {
    const ColliderDef& collider = (*body.colliders)[i];
    if (collider.sensor && collider.surface_velocity != Vec2{} && !program.writes_key("sensor") &&
        !program.reads_key("surface_velocity")) {
      found.push_back(
          {"colliders", std::string(kIgnoredBelt), '[' + std::to_string(i) + "].surface_velocity"});
    }
  }
  return found;
}

/// A prefab may hold a field for those that start from it and have another body.
struct Bases {
  Names of_moving;
  Names of_characters;

  Bases(const Program& program, const Value& prefabs) {
    for (const EntityDef* entity : program.definitions()) {
      if (entity->body.kind == BodyKind::kStatic || entity->prefab.empty()) continue;
      for (const std::string* name = &entity->prefab; name != nullptr;) {
        of_moving.insert(*name);
        if (entity->body.kind == BodyKind::kCharacter) of_characters.insert(*name);
        const Value* base = prefabs.find(*name)->find("prefab");
        name = base != nullptr ? base->as<std::string>() : nullptr;
      }
    }
  }

  bool passes_on(const std::string& prefab, std::string_view key) const {
    if (key == "step_height") return of_characters.contains(prefab);
    return is_velocity_key(key) && of_moving.contains(prefab);
  }
};

void check_prefabs(const Program& program, Report& report) {
  std::optional<Bases> bases;
  for (const auto& [name, prefab] : program.game().prefabs) {
    for (const auto& [key, message, within] : ignored_fields(program, prefab.body)) {
      if (key != "colliders" && program.writes_key("body")) continue;
      const Value& prefabs = *report.document().root().find("prefabs");
      if (!bases) bases.emplace(program, prefabs);
      if (prefabs.find(name)->find(key) == nullptr || bases->passes_on(name, key)) continue;
      report.warn(("prefabs." + name + '.').append(key).append(within), message);
    }
  }
}

void check_entities(const Program& program, Report& report) {
  const Game& game = program.game();
  for (std::size_t i = 0; i < game.entities.size() && !report.is_full(); ++i) {
    const EntityDef entity = game.entities[i];
    const auto prefab = game.prefabs.find(entity.prefab);
    const BodyDef base = prefab != game.prefabs.end() ? prefab->second.body : BodyDef();
    for (const auto& [key, message, within] : ignored_fields(program, entity.body, base)) {
      if (i < report.document().entity_count()) {
        report.warn(("entities[" + std::to_string(i) + "].").append(key).append(within), message);
      } else {
        const std::string name = entity.name.empty() ? "" : ", " + in_quotes(entity.name);
        report.warn("maps", ("entity " + std::to_string(i + 1) + name + ": ").append(message));
      }
    }
  }
}

void check_velocity_writes(const Program& program, Report& report) {
  if (program.writes_key("body")) return;
  program.each_access([&](const Chunk& chunk, const Access& access) {
    const bool is_of_self = access.path.size() == 2 && access.path[0] == "self";
    if (!chunk.machine || !access.is_write || !is_of_self || !is_velocity_key(access.key())) return;
    const MachineUsers& users = program.users_of(*chunk.machine);
    const bool may_have_other_users =
        !program.game().machines[*chunk.machine].name.empty() &&
        (program.writes_key("machine") || program.game().players.bots);
    if (!users.entity || users.moving_entity || may_have_other_users) return;
    report.warn(chunk, access.line, ignored_on_static(access.key()));
  });
}

void check_spawn(const Program& program, const Chunk& chunk, const CallSite& call, Report& report) {
  const TermPtr fields = call.argument(1);
  if (!call.is_to_world("spawn") || !is_a(fields, Term::Kind::kTable)) return;
  const std::vector<std::string>& keys = fields->keys;
  if (!fields->items.empty() || std::ranges::count(keys, "body") > 0 ||
      std::ranges::count(keys, "prefab") > 0) {
    return;
  }
  const auto spawns_only = [&](auto has_kind) {
    return std::ranges::all_of(program.texts_of(call.argument(0)), [&](const Text& name) {
      const auto prefab = program.game().prefabs.find(name.head);
      return name.is_exact() && prefab != program.game().prefabs.end() &&
             has_kind(prefab->second.body.kind);
    });
  };
  const auto is_static = [](BodyKind kind) { return kind == BodyKind::kStatic; };
  const auto is_no_character = [](BodyKind kind) { return kind != BodyKind::kCharacter; };
  for (const std::string& key : keys) {
    if (is_velocity_key(key) && spawns_only(is_static)) {
      report.warn(chunk, call.line, ignored_on_static(key));
    } else if (key == "step_height" && spawns_only(is_no_character)) {
      report.warn(chunk, call.line, std::string(kIgnoredStep));
    }
  }
}

}  // namespace

void check_ignored_fields(const Program& program, Report& report) {
  check_prefabs(program, report);
  check_entities(program, report);
  check_velocity_writes(program, report);
  program.each_call(
      [&](const Chunk& chunk, const CallSite& call) { check_spawn(program, chunk, call, report); });
}

}  // namespace tickbox::lint
