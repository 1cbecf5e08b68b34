#include "protocol/sync/rules.h"

#include "protocol/sync/packed.h"
#include "sim/model/controller_fields.h"
#include "sim/model/reading/read_entity.h"
#include "sim/physics/body/shape_cache.h"
#include "sim/state/value_walk.h"

namespace tickbox {
namespace {

template <class Number>
void walk_number(Archive& archive, std::optional<Number>& number) {
  walk_optional(archive, "", number, [&](Number& given) { archive.field("", given); });
}

/// Only a copy is saved, so nothing that a game shares is written to.
template <class T, class Visit>
void walk_shared(Archive& archive, std::shared_ptr<const T>& shared, Visit visit) {
  std::optional<T> copy = shared ? std::optional(*shared) : std::nullopt;
  walk_optional(archive, "", copy, visit);
  if (archive.restoring() && copy) shared = std::make_shared<const T>(std::move(*copy));
}

void walk_script(Archive& archive, Script& script) {
  archive.field("source", script.source);
  archive.field("file", script.file);
  archive.field("field", script.field);
  archive.field("line", script.line);
}

void walk_state(Archive& archive, StateDef& state) {
  archive.field("name", state.name);
  walk_number(archive, state.parent);
  walk_number(archive, state.initial);
  archive.field("simulate", state.simulate);
  archive.field("history", state.history);
  walk_script(archive, state.enter);
  walk_script(archive, state.exit);
  walk_list(archive, "rules", state.rules, [&](RuleDef& rule) {
    archive.field("trigger", rule.trigger);
    archive.field("seconds", rule.seconds);
    archive.field("subject", rule.subject);
    walk_script(archive, rule.condition);
    walk_script(archive, rule.action);
    walk_number(archive, rule.target);
    archive.require(
        rule.trigger <= Trigger::kSignal && rule.seconds >= 0 && rule.seconds <= kMaxMagnitude,
        "a rule is not valid");
  });
}

bool is_tree(const std::vector<StateDef>& states) {
  for (StateIndex index = 0; index < states.size(); ++index) {
    const StateDef& state = states[index];
    if (index == 0 ? state.parent.has_value() : state.parent.value_or(index) >= index) return false;
    if (state.initial &&
        (*state.initial >= states.size() || states[*state.initial].parent != index)) {
      return false;
    }
    for (const RuleDef& rule : state.rules) {
      if (rule.target && (*rule.target == 0 || *rule.target >= states.size())) return false;
    }
  }
  return !states.empty();
}

void walk_body(Archive& archive, BodyDef& body) {
  walk_dynamics(archive, body);
  archive.field("position", body.position);
  archive.field("angle", body.angle);
  archive.field("velocity", body.velocity);
  archive.field("angular_velocity", body.angular_velocity);
  archive.field("scale", body.scale);
  archive.field("mirrored", body.mirrored);
  archive.require(body.scale > 0 && body.scale <= kMaxScale, "a scale is out of range");
  walk_shared(archive, body.colliders,
              [&](std::vector<ColliderDef>& colliders) { walk_colliders(archive, colliders); });
}

void walk_prefab(Archive& archive, EntityDef& prefab, const Game& game) {
  archive.field("prefab", prefab.prefab);
  archive.field("name", prefab.name);
  walk_body(archive, prefab.body);
  walk_list(archive, "tags", prefab.tags, [&](std::string& tag) { archive.field("tag", tag); });
  walk(archive, "vars", prefab.vars);
  walk_number(archive, prefab.machine);
  walk_number(archive, prefab.scope);
  walk_number(archive, prefab.lifetime);
  walk_shared(archive, prefab.controller, [&](ControllerDef& def) { walk(archive, def); });
  archive.field("visible_to", prefab.visible_to);

  const std::size_t scopes =
      game.match_machine ? game.machines[*game.match_machine].states.size() : 0;
  archive.require((!prefab.machine || *prefab.machine < game.machines.size()) &&
                      (!prefab.scope || *prefab.scope < scopes) &&
                      prefab.visible_to <= Visibility::kOwner,
                  "a prefab is not valid");
}

void walk_rules(Archive& archive, Game& game, std::vector<EntityDef>& prefabs) {
  archive.field("sleep", game.sleep);
  archive.field("rewind", game.rewind);
  archive.require(game.rewind >= 0 && game.rewind <= kMaxMagnitude, "rewind is out of range");
  walk_list(archive, "machines", game.machines, [&](MachineDef& machine) {
    archive.field("name", machine.name);
    walk_list(archive, "states", machine.states,
              [&](StateDef& state) { walk_state(archive, state); });
    archive.require(is_tree(machine.states), "a machine is not valid");
  });
  walk_number(archive, game.match_machine);
  archive.require(!game.match_machine || *game.match_machine < game.machines.size(),
                  "the match has no such machine");
  walk_list(archive, "scripts", game.scripts,
            [&](Script& script) { walk_script(archive, script); });
  walk_list(archive, "prefabs", prefabs,
            [&](EntityDef& prefab) { walk_prefab(archive, prefab, game); });
  archive.field("players.prefab", game.players.prefab);
  walk_list(archive, "spawn_points", game.players.spawn_points, [&](SpawnPoint& point) {
    archive.field("position", point.position);
    walk_number(archive, point.angle);
  });
}

}  // namespace

void walk_dynamics(Archive& archive, BodyDef& body) {
  archive.field("body", body.kind);
  archive.field("fixed_rotation", body.fixed_rotation);
  archive.field("bullet", body.bullet);
  archive.field("linear_damping", body.linear_damping);
  archive.field("angular_damping", body.angular_damping);
  archive.field("gravity_scale", body.gravity_scale);
  archive.field("mass", body.mass);
  archive.field("step_height", body.step_height);
  archive.require(body.kind <= BodyKind::kCharacter && body.linear_damping >= 0 &&
                      body.angular_damping >= 0 && body.mass >= 0 && body.step_height >= 0,
                  "a body is not valid");
}

std::string pack_rules(const Game& game) {
  Game rules;
  rules.sleep = game.sleep;
  rules.rewind = game.rewind;
  rules.machines = game.machines;
  rules.match_machine = game.match_machine;
  rules.scripts = game.scripts;
  rules.players = game.players;
  std::vector<EntityDef> prefabs;
  for (const auto& [name, prefab] : game.prefabs) {
    prefabs.emplace_back(prefab).vars = public_part(prefab.vars);
  }
  return pack([&](Archive& archive) { walk_rules(archive, rules, prefabs); });
}

void unpack_rules(std::string_view text, Game& game) {
  std::vector<EntityDef> prefabs;
  unpack(text, [&](Archive& archive) { walk_rules(archive, game, prefabs); });
  for (const EntityDef& prefab : prefabs) game.prefabs.emplace(prefab.prefab, prefab);
}

}  // namespace tickbox
