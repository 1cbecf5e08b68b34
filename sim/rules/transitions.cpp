#include "sim/rules/machines.h"

namespace tickbox {

void Machines::go_to(Subject subject, const RuleDef& rule) {
  if (RuleObserver* observer = scripts_.observer()) observer->transition_taken(rule, subject.id());
  const StateIndex target = rule.target.value_or(0);
  const MachineDef& def = world_.game().machines[subject.machine.machine];
  StateIndex kept = def.states[target].parent.value_or(0);
  while (!def.encloses(kept, subject.machine.state)) kept = def.states[kept].parent.value_or(0);

  pay(cost::kValue);
  record_history(subject, kept);
  const StateIndex innermost = innermost_from(def, target, subject.machine.resume_at);
  // What a bot has in mind is as hidden as what a person has.
  if (subject.bot == nullptr) {
    world_.report(
        StateEvent{subject.id(), world_.state_name(subject.machine), def.states[innermost].name});
  }
  MachineState& machine = edit(subject);
  exit_below(subject, kept);
  if (!subject.alive()) return;
  machine.state = innermost;
  machine.state_tick = world_.tick();
  enter_below(subject, kept);
}

/// For each state with a history that is about to be left.
void Machines::record_history(Subject subject, StateIndex kept) {
  const std::vector<StateDef>& states = world_.game().machines[subject.machine.machine].states;
  const StateIndex innermost = subject.machine.state;
  for (StateIndex child = innermost; child != kept; child = states[child].parent.value_or(0)) {
    const StateIndex state = states[child].parent.value_or(0);
    if (state == kept || states[state].history == History::kNone) continue;
    pay(std::ssize(states));  // each edit hashes the whole list again
    std::vector<StateIndex>& resume_at = edit(subject).resume_at;
    resume_at.resize(states.size());
    resume_at[state] = states[state].history == History::kDeep ? innermost : child;
  }
}

void Machines::exit_below(Subject subject, StateIndex kept) {
  StateIndex& state = edit(subject).state;
  while (state != kept) {
    const CompiledState& leaving = state_of(subject, state);
    run(leaving.exit, subject, kNoTrigger);
    if (!subject.alive()) return;
    if (subject.is_match()) world_.close_scope(state);
    state = leaving.def->parent.value_or(0);
  }
}

/// Enters the states from below `kept` down to the one that the machine is in.
void Machines::enter_below(Subject subject, std::optional<StateIndex> kept) {
  const std::size_t timers = state_of(subject, subject.machine.state).timer_count();
  edit(subject).due.resize(timers);
  enter(subject, subject.machine.state, kept);
  if (subject.entity != nullptr && subject.alive()) schedule(*subject.entity);
}

void Machines::enter(Subject subject, StateIndex state, std::optional<StateIndex> kept) {
  const CompiledState& entering = state_of(subject, state);
  if (const auto parent = entering.def->parent; parent && parent != kept)
    enter(subject, *parent, kept);
  if (!subject.alive()) return;
  if (auto* observer = scripts_.observer()) observer->state_entered(*entering.def, subject.id());

  std::vector<Tick>& due = edit(subject).due;
  std::size_t timer = entering.first_timer;
  for (const CompiledRule& rule : entering.timed) due[timer++] = now(subject) + rule.period;
  if (subject.is_match() && state != 0) {
    pay(cost::kScopedSpawn * static_cast<std::int64_t>(world_.open_scope(state)));
    start_spawned();
  }
  run(entering.enter, subject, kNoTrigger);
}

}  // namespace tickbox
