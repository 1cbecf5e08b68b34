#include "tools/lint/checks.h"

namespace tickbox::lint {
namespace {

/// A history only leads back to a state that has been active, so it adds nothing here.
std::vector<bool> reachable_states(const MachineDef& machine) {
  std::vector<bool> reached(machine.states.size());
  std::vector<StateIndex> targets = {0};
  while (!targets.empty()) {
    std::optional<StateIndex> state = targets.back();
    targets.pop_back();
    while (const auto initial = machine.states[*state].initial) state = initial;
    for (; state && !reached[*state]; state = machine.states[*state].parent) {
      reached[*state] = true;
      for (const RuleDef& rule : machine.states[*state].rules) {
        if (rule.target) targets.push_back(*rule.target);
      }
    }
  }
  return reached;
}

}  // namespace

void check_states(const Game& game, Report& report) {
  for (std::uint32_t machine = 0; machine < game.machines.size(); ++machine) {
    const std::vector<StateDef>& states = game.machines[machine].states;
    const std::vector<bool> reached = reachable_states(game.machines[machine]);
    for (StateIndex state = 0; state < states.size(); ++state) {
      if (reached[state] || !reached[states[state].parent.value_or(0)]) continue;
      report.warn(report.path_of(machine, state),
                  "no rule reaches the state " + in_quotes(states[state].name));
    }
  }
}

void check_bot_rules(const Game& game, Report& report) {
  each_rule(game, [&](RulePlace place, const RuleDef& rule) {
    const bool is_unheard = rule.trigger >= Trigger::kPress && rule.trigger <= Trigger::kMessage;
    if (!is_unheard || !game.players.bots || game.players.bots->machine != place.machine) return;
    report.warn(report.path_of(place, "on"), "a bot's machine hears only signals and collisions");
  });
}

}  // namespace tickbox::lint
