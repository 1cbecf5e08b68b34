#include "sim/rules/machines.h"

#include <algorithm>
#include <stdexcept>

namespace tickbox {

Machines::Machines(World& world)
    : world_(world), scripts_(world.game()), compiled_(compile_machines(world.game(), scripts_)) {
  if (const std::vector<ScriptError> errors = scripts_.load(); !errors.empty()) {
    throw std::invalid_argument(errors.front().where() + ": " + errors.front().message);
  }
  for (const CompiledMachine& compiled : compiled_) {
    for (const CompiledState& state : compiled) triggers_ |= state.triggers;
  }
}

void Machines::reset_budgets() {
  const std::int64_t units = Budget::units_for(world_.index().machine_count());
  budget_ = Budget("the tick", units);
  message_budget_.reset(units);
}

void Machines::start() {
  world_.open_scope(0);
  reset_budgets();
  start_spawned();
  if (const auto& machine = world_.match().machine) enter_below({nullptr, *machine}, std::nullopt);
}

bool Machines::resume() {
  if (world_.match().ending) return true;  // it may have ended halfway between two states
  const auto fits = [this](const MachineState& machine) {
    const CompiledState& state = compiled_[machine.machine][machine.state];
    return machine.inert || (!state.def->initial && machine.due.size() == state.timer_count());
  };
  for (const Entity* actor : world_.actors()) {
    if (!actor->machine) continue;
    if (!fits(*actor->machine)) return false;
    schedule(*actor);
  }
  for (const Player* player : world_.players()) {
    if (player->bot && player->bot->machine && !fits(*player->bot->machine)) return false;
  }
  const std::optional<MachineState>& machine = world_.match().machine;
  return !machine || fits(*machine);
}

void Machines::rewind(const TimerQueue& timers) {
  timers_.copy_from(timers);
  message_budget_.reset(0);
  starting_ = false;
  error_location_.clear();
}

/// In a pause, the timers of the states that enclose the paused ones stand still.
void Machines::begin_tick() {
  reset_budgets();
  if (world_.simulating() || world_.match().machine->inert) return;
  const Subject match{nullptr, *world_.match().machine};
  for (const auto* state = &state_of(match, match.machine.state); state != nullptr;
       state = parent_of(match, *state)) {
    for (std::size_t i = 0; state->def->simulate && i < state->timed.size(); ++i) {
      Tick& due = world_.edit_machine(nullptr).due[state->first_timer + i];
      if (due != kNever && state->timed[i].def->trigger != Trigger::kEveryTick) ++due;
    }
  }
}

void Machines::start_spawned() {
  std::vector<EntityId>& entities = world_.unstarted_machines();
  std::vector<PlayerId>& bots = world_.unstarted_bots();
  if ((entities.empty() && bots.empty()) || starting_) return;
  starting_ = true;
  // An `enter` can add to either list.
  for (std::size_t next_entity = 0, next_bot = 0;;) {
    if (next_entity < entities.size()) {
      const Entity& entity = *world_.entity(entities[next_entity++]);
      if (entity.alive()) enter_below({&entity, *entity.machine}, std::nullopt);
    } else if (next_bot < bots.size()) {
      const Player* bot = world_.bot(bots[next_bot++]);
      if (bot != nullptr) enter_below(subject_of(*bot), std::nullopt);
    } else {
      break;
    }
  }
  entities.clear();
  bots.clear();
  starting_ = false;
}

template <class Run>
auto Machines::noting_location(Run run) {
  const std::uint64_t calls = scripts_.calls();
  try {
    return run();
  } catch (const LimitExceeded&) {
    if (scripts_.calls() != calls) error_location_ = scripts_.last_error_location();
    throw;
  }
}

void Machines::run_command(const std::string& lua) {
  noting_location([&] { scripts_.run_command(lua, world_, budget_); });
}

Scripts::Outcome Machines::run(ChunkId chunk, Subject subject, const TriggerContext& context) {
  if (chunk == 0) return Scripts::Outcome::kTrue;
  if (subject.bot != nullptr && !context.of_bot) {
    TriggerContext own = context;
    own.player = subject.bot->id;
    own.of_bot = true;
    return run(chunk, subject, own);
  }
  const Scripts::Outcome outcome =
      world_.instigator() != 0 ? run_for_message(chunk, subject, context) : noting_location([&] {
        return scripts_.run(chunk, world_, budget_, subject.id(), context);
      });
  start_spawned();
  return outcome;
}

Scripts::Outcome Machines::run_for_message(ChunkId chunk, Subject subject,
                                           const TriggerContext& context) {
  const std::int64_t units = message_budget_.allowance(world_, world_.instigator());
  Budget budget("the message", units);
  PhysicsBudget& physics = world_.physics().budget();
  const PhysicsBudget of_tick = std::exchange(physics, PhysicsBudget(units));
  Scripts::Outcome outcome = Scripts::Outcome::kError;
  world_.keep_headroom(true);
  try {
    outcome = scripts_.run(chunk, world_, budget, subject.id(), context);
  } catch (const LimitExceeded& limit) {
    world_.report(scripts_.budget_error(limit.what()));
  }
  world_.keep_headroom(false);
  message_budget_.pay(world_, world_.instigator(),
                      std::min(budget.spent() + physics.spent(), units));
  physics = of_tick;
  return outcome;
}

void Machines::pay(std::int64_t units) {
  if (world_.instigator() == 0) return budget_.charge(units);
  message_budget_.pay(world_, world_.instigator(), units);
}

bool Machines::matches(const RuleDef& rule, const TriggerContext& context) const {
  if (rule.trigger != context.trigger) return false;
  if (rule.subject.empty()) return true;
  if (context.collision == nullptr) return rule.subject == context.name;
  const Entity* other = world_.entity(context.other);
  return other != nullptr && other->has_tag(rule.subject);
}

bool Machines::try_rule(const CompiledRule& rule, Subject subject, const TriggerContext& context) {
  if (run(rule.condition, subject, context) != Scripts::Outcome::kTrue) return false;
  if (RuleObserver* observer = scripts_.observer()) observer->rule_fired(*rule.def, subject.id());
  if (run(rule.action, subject, context) == Scripts::Outcome::kError) return false;
  if (!rule.def->target) return false;
  if (!subject.alive()) return true;
  const PlayerId instigator = world_.instigator();
  if (instigator == 0) return go_to(subject, *rule.def), true;

  // A transition cannot stop halfway. So it begins only if something is left, and pays afterwards.
  if (message_budget_.allowance(world_, instigator) == 0) {
    world_.report(ScriptErrorEvent{"the message's budget is spent, so it changes no state",
                                   world_.game().name});
    return false;
  }
  PhysicsBudget& physics = world_.physics().budget();
  const PhysicsBudget of_tick = std::exchange(physics, PhysicsBudget(physics.units()));
  go_to(subject, *rule.def);
  pay(physics.spent());
  physics = of_tick;
  return true;
}

void Machines::deliver(Subject subject, const TriggerContext& context) {
  if ((state_of(subject, subject.machine.state).triggers & bit_of(context.trigger)) == 0) return;
  if (subject.machine.inert) return;
  world_.set_instigator(context.instigator);
  try_rules(subject, context);
  world_.set_instigator(0);
}

void Machines::try_rules(Subject subject, const TriggerContext& context) {
  const CompiledState* state = &state_of(subject, subject.machine.state);
  // A hit counts for both sides in full, whichever of them it despawns.
  const bool runs_after_despawn = context.trigger == Trigger::kCollisionBegin;
  for (; state != nullptr; state = parent_of(subject, *state)) {
    // How often a player acts is not the game's choice, so that cannot end the match.
    if (context.player == 0 && context.instigator == 0) {
      world_.physics().budget().charge(Work::kRules, state->triggered.size());
    }
    for (const CompiledRule& rule : state->triggered) {
      if (!subject.alive() && !runs_after_despawn) return;
      if (matches(*rule.def, context) && try_rule(rule, subject, context)) return;
    }
  }
}

void Machines::deliver_to_match(const TriggerContext& context) {
  if (const auto& machine = world_.match().machine) deliver({nullptr, *machine}, context);
}

void Machines::deliver_to_bot(const Entity& entity, const TriggerContext& context) {
  const Player* bot = world_.bot(entity.owner);
  if (bot == nullptr || !bot->bot->machine || bot->entity != entity.id) return;
  if (!is_button(context.trigger)) deliver(subject_of(*bot), context);
}

void Machines::run_timers(Subject subject) {
  if (subject.machine.inert) return;
  const Tick tick = now(subject);
  for (const auto* state = &state_of(subject, subject.machine.state); state != nullptr;
       state = parent_of(subject, *state)) {
    world_.physics().budget().charge(Work::kRules, state->timed.size());
    std::size_t timer = state->first_timer;
    for (const CompiledRule& rule : state->timed) {
      const Tick due = subject.machine.due[timer++];
      if (due > tick) continue;
      if (const Trigger trigger = rule.def->trigger; trigger != Trigger::kEveryTick) {
        edit(subject).due[timer - 1] =
            trigger == Trigger::kAfter ? kNever : tick + rule.period - (tick - due) % rule.period;
      }
      if (try_rule(rule, subject, kNoTrigger) || !subject.alive()) return;
    }
  }
}

Tick Machines::next_wakeup(const Entity& entity) const {
  if (entity.machine->inert) return kNever;
  return std::max(entity.machine->first_due(), world_.clock() + 1);
}

void Machines::schedule(const Entity& entity) {
  if (const Tick wakeup = next_wakeup(entity); wakeup != kNever) timers_.add(wakeup, entity.id);
}

void Machines::run_entity_timers() {
  for (const EntityId id : timers_.take(world_.clock())) {
    const Entity* entity = world_.entity(id);
    if (entity == nullptr || !entity->alive()) continue;
    if (entity->machine->first_due() > world_.clock()) continue;  // its state has changed since
    run_timers({entity, *entity->machine});
    if (entity->alive()) schedule(*entity);
  }
  timers_.prune([this](Tick due, EntityId id) {
    const Entity* entity = world_.entity(id);
    return entity != nullptr && entity->alive() && next_wakeup(*entity) == due;
  });
}

void Machines::run_match_timers() {
  if (const auto& machine = world_.match().machine) run_timers({nullptr, *machine});
}

void Machines::run_bot_timers(const Player& bot) {
  if (bot.bot->machine) run_timers(subject_of(bot));
}

}  // namespace tickbox
