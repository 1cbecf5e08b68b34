#include "protocol/wire/messages/welcome.h"

#include <algorithm>

#include "protocol/game/read_machine.h"
#include "protocol/json/writer.h"
#include "protocol/stream/commands.h"

namespace tickbox {
namespace {

std::string trigger_text(const RuleDef& rule) {
  if (rule.trigger == Trigger::kEveryTick) return "tick";
  if (rule.trigger == Trigger::kAfter || rule.trigger == Trigger::kEvery) {
    std::string seconds;
    JsonWriter(seconds).value(rule.seconds);
    return (rule.trigger == Trigger::kAfter ? "after " : "every ") + seconds;
  }
  const std::string text(kOnNames[static_cast<std::size_t>(rule.trigger) -
                                  static_cast<std::size_t>(Trigger::kCollisionBegin)]);
  return rule.subject.empty() ? text : text + ' ' + rule.subject;
}

void write_transitions(JsonWriter& json, const MachineDef& machine, const StateDef& state) {
  const auto changes_state = [](const RuleDef& rule) { return rule.target.has_value(); };
  if (std::none_of(state.rules.begin(), state.rules.end(), changes_state)) return;
  json.key("rules").begin_list();
  for (const RuleDef& rule : state.rules) {
    if (!rule.target) continue;
    json.begin_object().field("trigger", trigger_text(rule));
    if (!rule.condition.empty()) json.field("guarded", true);
    json.field("to", machine.states[*rule.target].name).end_object();
  }
  json.end_list();
}

/// Returns the state after its last descendant: states are stored depth first.
StateIndex write_state_tree(JsonWriter& json, const MachineDef& machine, StateIndex index) {
  const StateDef& state = machine.states[index];
  const std::string& name = state.parent ? state.name : machine.name;
  json.begin_object();
  if (!name.empty()) json.field("name", name);
  if (!state.simulate) json.field("simulate", false);
  write_transitions(json, machine, state);
  StateIndex next = index + 1;
  if (state.initial) {
    json.field("initial", machine.states[*state.initial].name).key("states").begin_list();
    while (next < machine.states.size() && machine.states[next].parent == index) {
      next = write_state_tree(json, machine, next);
    }
    json.end_list();
  }
  json.end_object();
  return next;
}

void write_game_facts(JsonWriter& json, const Game& game) {
  json.field("tick_rate", game.tick_rate).field("snapshot_rate", game.snapshot_rate);
  json.field("units_per_meter", game.units_per_meter).field("gravity", game.gravity);
  json.key("layers").begin_list();
  for (const LayerDef& layer : game.layers) {
    json.begin_object().field("name", layer.name).field("mask", layer.mask).end_object();
  }
  json.end_list().key("inputs").begin_object();
  for (const InputDef& input : game.inputs) {
    json.field(input.name, kInputNames[static_cast<std::size_t>(input.kind)]);
  }
  json.end_object().key("machines").begin_list();
  for (const MachineDef& machine : game.machines) write_state_tree(json, machine, 0);
  json.end_list();
  if (game.match_machine) json.field("match_machine", *game.match_machine);
  if (!game.viewer.is_null()) json.field("viewer", game.viewer);
}

}  // namespace

void write_welcome(std::string& out, const Game& game, const Welcome& welcome) {
  JsonWriter json(out);
  json.begin_line("welcome").field("protocol", kProtocolVersion);
  json.field("room", welcome.room).field("game", game.name);
  json.field("game_version", welcome.game_version);
  if (welcome.player != 0) {
    json.field("player", welcome.player).field("resume", welcome.resume);
  } else {
    json.key("player").null().key("resume").null();
  }
  json.field("seq", welcome.seq).field("tick", welcome.tick);
  json.field("clock", clock_name(welcome.clock));
  if (welcome.prediction != Prediction::kController) {
    json.field("prediction", kPredictionNames[static_cast<std::size_t>(welcome.prediction)]);
  }
  write_game_facts(json, game);
  json.end_line();
}

}  // namespace tickbox
