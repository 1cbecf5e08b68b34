#include "sim/rules/compiled_machine.h"

#include "sim/world/queues/duration.h"

namespace tickbox {
namespace {

CompiledState compile_state(const StateDef& def, const CompiledMachine& earlier, int tick_rate,
                            Scripts& scripts) {
  CompiledState state;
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

std::vector<CompiledMachine> compile_machines(const Game& game, Scripts& scripts) {
  std::vector<CompiledMachine> machines;
  for (const MachineDef& machine : game.machines) {
    CompiledMachine& compiled = machines.emplace_back();
    for (const StateDef& state : machine.states) {
      compiled.push_back(compile_state(state, compiled, game.tick_rate, scripts));
    }
  }
  return machines;
}

}  // namespace tickbox
