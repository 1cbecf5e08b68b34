#include <algorithm>

#include "sim/model/reading/read_entity.h"
#include "tools/lint/checks.h"

namespace tickbox::lint {
namespace {

bool is_velocity_key(std::string_view key) {
  return key == "velocity" || key == "angular_velocity";
}

/// The keys that have a value which this body ignores, and which `base` did not give it.
std::vector<std::string_view> ignored_keys(const BodyDef& body, const BodyDef& base = {}) {
  std::vector<std::string_view> keys;
  if (body.kind != BodyKind::kStatic) return keys;
  if (body.velocity != Vec2{} && body.velocity != base.velocity) keys.emplace_back("velocity");
  if (body.angular_velocity != 0 && body.angular_velocity != base.angular_velocity) {
    keys.emplace_back("angular_velocity");
  }
  return keys;
}

/// A prefab may hold a velocity for those that start from it and have another body.
Names prefabs_that_may_move(const Program& program, const Value& prefabs) {
  Names moving;
  for (const EntityDef* entity : program.definitions()) {
    if (entity->body.kind == BodyKind::kStatic || entity->prefab.empty()) continue;
    for (const std::string* name = &entity->prefab; name != nullptr;) {
      moving.insert(*name);
      const Value* base = prefabs.find(*name)->find("prefab");
      name = base != nullptr ? base->as<std::string>() : nullptr;
    }
  }
  return moving;
}

void check_static_prefabs(const Program& program, Report& report) {
  if (program.writes_key("body")) return;
  std::optional<Names> moving;
  for (const auto& [name, prefab] : program.game().prefabs) {
    for (const std::string_view key : ignored_keys(prefab.body)) {
      const Value& prefabs = *report.document().root().find("prefabs");
      if (!moving) moving = prefabs_that_may_move(program, prefabs);
      if (prefabs.find(name)->find(key) == nullptr || moving->contains(name)) continue;
      report.warn("prefabs." + name + '.' + std::string(key), ignored_on_static(key));
    }
  }
}

void check_static_entities(const Game& game, Report& report) {
  for (std::size_t i = 0; i < game.entities.size() && !report.is_full(); ++i) {
    if (game.entities.pattern_of(i).body.kind != BodyKind::kStatic) continue;
    const EntityDef entity = game.entities[i];
    const auto prefab = game.prefabs.find(entity.prefab);
    const BodyDef base = prefab != game.prefabs.end() ? prefab->second.body : BodyDef();
    for (const std::string_view key : ignored_keys(entity.body, base)) {
      if (i < report.document().entity_count()) {
        report.warn("entities[" + std::to_string(i) + "]." + std::string(key),
                    ignored_on_static(key));
      } else {
        const std::string name = entity.name.empty() ? "" : ", " + in_quotes(entity.name);
        report.warn("maps",
                    "entity " + std::to_string(i + 1) + name + ": " + ignored_on_static(key));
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
  const auto is_static = [&](const Text& name) {
    const auto prefab = program.game().prefabs.find(name.head);
    return name.is_exact() && prefab != program.game().prefabs.end() &&
           prefab->second.body.kind == BodyKind::kStatic;
  };
  if (!std::ranges::all_of(program.texts_of(call.argument(0)), is_static)) return;
  for (const std::string& key : keys) {
    if (is_velocity_key(key)) report.warn(chunk, call.line, ignored_on_static(key));
  }
}

}  // namespace

void check_static_bodies(const Program& program, Report& report) {
  check_static_prefabs(program, report);
  check_static_entities(program.game(), report);
  check_velocity_writes(program, report);
  program.each_call(
      [&](const Chunk& chunk, const CallSite& call) { check_spawn(program, chunk, call, report); });
}

}  // namespace tickbox::lint
