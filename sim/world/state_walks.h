#pragma once

// The fields of entities and players, for any walker.

#include "sim/model/controller_fields.h"
#include "sim/physics/body/shape_cache.h"
#include "sim/state/packer.h"
#include "sim/state/value_walk.h"
#include "sim/world/match.h"
#include "sim/world/player.h"

namespace tickbox {

/// No restored tick is later, so that sums of a few cannot overflow.
inline constexpr Tick kLatestTick = Tick{1} << 60;

template <class Walker>
void walk_tick(Walker& walker, std::string_view name, Tick& tick) {
  walker.field(name, tick);
  walker.require(tick >= 0 && tick <= kLatestTick, "a tick is out of range");
}

template <class Walker>
void walk_deadline(Walker& walker, std::string_view name, Tick& deadline) {
  Tick stored = deadline == kNever ? -1 : deadline;
  walker.field(name, stored);
  walker.require(stored >= -1 && stored <= kLatestTick, "a timer is out of range");
  deadline = stored < 0 ? kNever : stored;
}

template <class Walker, class T, class Visit>
void walk_component(Walker& walker, std::string_view name, std::unique_ptr<T>& component,
                    Visit visit) {
  bool present = component != nullptr;
  walker.field(name, present);
  if (present && !component) component = std::make_unique<T>();
  if (present) visit(*component);
  if (walker.restoring() && !present) component.reset();
}

template <class Walker>
void walk_vars(Walker& walker, Value& vars) {
  walk(walker, "vars", vars);
  walker.require(vars.is_null() || std::as_const(vars).as<Value::Object>() != nullptr,
                 "vars are no object");
}

template <class Walker>
void walk_inputs(Walker& walker, Inputs& inputs, const Game& game) {
  walker.require(walker.count("", inputs.size()) == game.inputs.size(),
                 "the inputs are another game's");
  inputs.resize(game.inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const InputDef& def = game.inputs[i];
    const Vec2& value = inputs[i].value;
    walker.field(kReadsNames<Walker> ? "input." + def.name : "", inputs[i].value);
    walker.field("pressed", inputs[i].pressed);
    walker.require(
        def.kind == InputKind::kPoint || std::max(std::abs(value.x), std::abs(value.y)) <= 1,
        "an input is out of range");
  }
}

template <class Walker>
void walk_machine(Walker& walker, MachineState& machine, const Game& game) {
  walker.field("machine", machine.machine);
  walker.require(machine.machine < game.machines.size(), "a machine is another game's");
  const std::vector<StateDef>& states = game.machines[machine.machine].states;
  if constexpr (!kReadsNames<Walker>) {
    walker.field("state", machine.state);
  } else {
    // By name, so that a diff reads well.
    std::string name = walker.restoring() ? "" : states[machine.state].name;
    walker.field("state", name);
    const auto state = std::find_if(states.begin(), states.end(),
                                    [&](const StateDef& def) { return def.name == name; });
    walker.require(state != states.end(), "a state is another game's");
    machine.state = static_cast<StateIndex>(state - states.begin());
  }
  walk_tick(walker, "state_tick", machine.state_tick);
  walk_list(walker, "timers", machine.due, [&](Tick& due) { walk_deadline(walker, "timer", due); });
  if (walker.version() < 2) return;

  if constexpr (std::is_base_of_v<UncheckedWalker, Walker>) walker.field("inert", machine.inert);
  std::vector<StateIndex>& resume_at = machine.resume_at;
  walk_list(walker, "history", resume_at, [&](StateIndex& at) { walker.field("history", at); });
  if constexpr (kReadsNames<Walker>) {
    walker.require(resume_at.empty() || resume_at.size() == states.size(),
                   "a history is another game's");
    for (StateIndex state = 0; state < resume_at.size(); ++state) {
      const StateIndex at = resume_at[state];
      walker.require(at == 0 || (at > state && at < states.size() &&
                                 game.machines[machine.machine].encloses(state, at)),
                     "a state resumes outside itself");
    }
  }
}

template <class Walker>
void walk_identity(Walker& walker, EntityIdentity& identity) {
  walker.field("name", identity.name);
  walker.field("prefab", identity.prefab);
  walk_list(walker, "tags", identity.tags, [&](std::string& tag) { walker.field("tag", tag); });
  walk_optional(walker, "", identity.scope,
                [&](StateIndex& scope) { walker.field("scope", scope); });
}

template <class Walker>
void walk_tombstone(Walker& walker, Tombstone& tombstone) {
  BodyProperties& body = tombstone.body;
  walker.field("position", body.position);
  walker.field("angle", body.angle);
  walker.field("velocity", body.velocity);
  walker.field("angular_velocity", body.angular_velocity);
  walker.field("scale", body.scale);
  walker.field("mass", body.mass);
  walker.field("layer", body.filter.layer);
  walker.field("mask", body.filter.mask);
  walker.field("blocked", body.blocked);
  walker.field("grounded", body.grounded);
  walker.field("crushed", body.crushed);
  walk_tick(walker, "despawn_tick", tombstone.despawned);
  walker.field("awaited", tombstone.awaited);
  if (walker.version() < 2) return;
  walker.field("mirrored", body.mirrored);
  // A mark shares the list instead.
  if constexpr (!std::is_base_of_v<UncheckedWalker, Walker>) walk(walker, tombstone.colliders);
  // Only sight reads it, so it is not hashed. A mark copies it.
  if constexpr (std::is_base_of_v<Archive, Walker>) {
    walk_list(walker, "dropped", tombstone.dropped, [&](EntityId& id) { walker.field("id", id); });
  }
}

/// All but its id, its identity and its body.
template <class Walker>
void walk_entity(Walker& walker, Entity& entity, const Game& game) {
  walker.field("owner", entity.owner);
  walk_vars(walker, entity.vars);
  walk_component(walker, "", entity.machine,
                 [&](MachineState& machine) { walk_machine(walker, machine, game); });
  walk_component(walker, "", entity.control, [&](Control& control) {
    walk_optional(walker, "", control.controller, [&](ControllerDef& def) { walk(walker, def); });
    walk(walker, control.state);
    walk_inputs(walker, control.inputs, game);
    if (walker.version() < 2) return;
    walk_component(walker, "has_goal", control.route, [&](Route& route) { walk(walker, route); });
  });
  walk_component(walker, "despawned", entity.tombstone,
                 [&](Tombstone& tombstone) { walk_tombstone(walker, tombstone); });
  walk_deadline(walker, "expires", entity.expires);
  walker.field("teleports", entity.teleports);
  if (walker.version() < 2) return;
  walker.field("parent", entity.parent);
  walker.field("despawns_with_parent", entity.despawns_with_parent);
  walker.field("visible_to", entity.visible_to);
  walker.require(entity.visible_to <= Visibility::kOwner, "a visibility is out of range");
}

template <class Walker>
void walk_bot(Walker& walker, Bot& bot, const Game& game) {
  walk_optional(walker, "", bot.machine,
                [&](MachineState& machine) { walk_machine(walker, machine, game); });
  walker.field("yields", bot.yields);
  walk_list(walker, "button_changes", bot.button_changes, [&](Bot::ButtonChange& change) {
    walker.field("button", change.input);
    walker.field("down", change.down);
    walker.require(change.input < game.inputs.size(), "a button is another game's");
  });
}

/// All but its id.
template <class Walker>
void walk_player(Walker& walker, Player& player, const Game& game) {
  walker.field("name", player.name);
  walker.field("seat", player.seat);
  walker.field("entity", player.entity);
  walker.field("connected", player.connected);
  walker.field("score", player.score);
  walk_vars(walker, player.vars);
  walk_inputs(walker, player.inputs, game);
  walk_optional(walker, "", player.view, [&](float& view) { walker.field("view", view); });
  walk_tick(walker, "lag", player.lag);
  if (walker.version() < 2) return;
  walk_optional(walker, "", player.team, [&](std::string& team) { walker.field("team", team); });
  walk_optional(walker, "bot", player.bot, [&](Bot& bot) { walk_bot(walker, bot, game); });
}

}  // namespace tickbox
