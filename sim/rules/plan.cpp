#include "sim/rules/plan.h"

#include "sim/world/duration.h"

namespace tickbox {
namespace {

StatePlan plan_state(const StateDef& def, const MachinePlan& earlier, int tick_rate,
                     Scripts& scripts) {
  StatePlan state;
  state.def = &def;
  state.enter = scripts.add_statements(def.enter);
  state.exit = scripts.add_statements(def.exit);
  if (def.parent) {
    state.first_timer = earlier[*def.parent].timer_count();
    state.triggers = earlier[*def.parent].triggers;
  }
  for (const RuleDef& rule : def.rules) {
    auto& rules = rule.trigger <= Trigger::kEvery ? state.timed : state.triggered;
    rules.push_back({&rule, scripts.add_condition(rule.condition),
                     scripts.add_statements(rule.action), ticks_in(rule.seconds, tick_rate)});
    state.triggers |= bit_of(rule.trigger);
  }
  return state;
}

}  // namespace

std::vector<MachinePlan> plan_machines(const Game& game, Scripts& scripts) {
  std::vector<MachinePlan> plans;
  for (const MachineDef& machine : game.machines) {
    MachinePlan& plan = plans.emplace_back();
    for (const StateDef& state : machine.states) {
      plan.push_back(plan_state(state, plan, game.tick_rate, scripts));
    }
  }
  return plans;
}

}  // namespace tickbox
