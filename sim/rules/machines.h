#pragma once

#include <vector>

#include "sim/math/prefetch.h"
#include "sim/rules/compiled_machine.h"
#include "sim/rules/message_budget.h"
#include "sim/rules/scripts.h"
#include "sim/world/queues/timer_queue.h"

namespace tickbox {

/// Runs the state machines of one world. It holds no state of its own, only indices.
class Machines {
 public:
  /// Throws std::invalid_argument if the game's Lua has an error.
  explicit Machines(World& world);

  /// Tick 0: spawns the file's entities and enters every first state.
  void start();
  /// After a restore. False if a machine's timers do not fit its state.
  bool resume();
  void begin_tick();

  /// What a mark keeps, to save `resume` the work of visiting every machine.
  const TimerQueue& timers() const { return timers_; }
  /// Also forgets what a tick that was cut short has left behind.
  void rewind(const TimerQueue& timers);
  /// Where the script is that exhausted the budget, if one did.
  const std::string& error_location() const { return error_location_; }

  /// Enters the first states of the entities and bots that have been added since the last call.
  void start_spawned();
  void run_command(const std::string& lua);

  /// Whether any state of any machine has such a rule.
  bool has_rule_for(Trigger trigger) const { return (triggers_ & bit_of(trigger)) != 0; }
  void deliver(const Entity& entity, const TriggerContext& context) {
    if (entity.owner >= kFirstBotId)
      deliver_to_bot(entity, context);  // first: the entity may despawn
    if (entity.machine) deliver({&entity, *entity.machine}, context);
  }
  void deliver_to_match(const TriggerContext& context);
  /// A physics step evicts the entities from the cache. Prefetching many at once overlaps the
  /// misses.
  void prefetch(EntityId id) const {
    const Entity* entity = world_.entity(id);
    if (entity == nullptr) return;
    tickbox::prefetch(entity->hash_cache);
    if (entity->machine) tickbox::prefetch(*entity->machine);
    const auto* vars = entity->vars.as<Value::Object>();
    if (vars != nullptr && !vars->empty()) tickbox::prefetch(vars->front());
  }
  /// Tries the timed and untriggered rules that are due.
  void run_entity_timers();
  void run_match_timers();
  void run_bot_timers(const Player& bot);

  std::span<const MessageCost> message_costs() const { return message_budget_.costs(); }
  const Budget& budget() const { return budget_; }
  Scripts& scripts() { return scripts_; }

 private:
  /// One running machine.
  struct Subject {
    const Entity* entity;  // null for the match or a bot
    const MachineState& machine;
    const Player* bot = nullptr;

    bool is_match() const { return entity == nullptr && bot == nullptr; }
    /// The rules' `self`.
    EntityId id() const {
      return entity != nullptr ? entity->id : bot != nullptr ? bot->entity : 0;
    }
    bool alive() const {
      return entity != nullptr ? entity->alive() : bot == nullptr || !bot->left;
    }
  };

  static Subject subject_of(const Player& bot) { return {nullptr, *bot.bot->machine, &bot}; }
  MachineState& edit(Subject subject) {
    return subject.bot != nullptr ? *World::edit_bot(*subject.bot).machine
                                  : world_.edit_machine(subject.entity);
  }

  const CompiledState& state_of(Subject subject, StateIndex state) const {
    return compiled_[subject.machine.machine][state];
  }
  const CompiledState* parent_of(Subject subject, const CompiledState& state) const {
    return state.def->parent ? &state_of(subject, *state.def->parent) : nullptr;
  }
  Tick now(Subject subject) const {
    return subject.entity != nullptr ? world_.clock() : world_.tick();
  }

  Scripts::Outcome run(ChunkId chunk, Subject subject, const TriggerContext& context);
  /// Runs a script that a player's message has set off. If it spends too much, it fails alone.
  Scripts::Outcome run_for_message(ChunkId chunk, Subject subject, const TriggerContext& context);
  /// Pays for work of a transition that has been done.
  void pay(std::int64_t units);
  template <class Run>
  auto noting_location(Run run);
  bool matches(const RuleDef& rule, const TriggerContext& context) const;
  /// Returns whether the rule made a transition, after which no other rule is tried.
  bool try_rule(const CompiledRule& rule, Subject subject, const TriggerContext& context);
  void deliver(Subject subject, const TriggerContext& context);
  /// A bot hears the signals and collisions of its own entity.
  void deliver_to_bot(const Entity& entity, const TriggerContext& context);
  void try_rules(Subject subject, const TriggerContext& context);
  Tick next_wakeup(const Entity& entity) const;
  void run_timers(Subject subject);

  void go_to(Subject subject, const RuleDef& rule);
  void record_history(Subject subject, StateIndex kept);
  void exit_below(Subject subject, StateIndex kept);
  void enter_below(Subject subject, std::optional<StateIndex> kept);
  void enter(Subject subject, StateIndex state, std::optional<StateIndex> kept);
  void schedule(const Entity& entity);
  void reset_budgets();

  World& world_;
  Scripts scripts_;
  std::vector<CompiledMachine> compiled_;
  std::uint32_t triggers_ = 0;
  Budget budget_;
  MessageBudget message_budget_;
  TimerQueue timers_;
  bool starting_ = false;
  std::string error_location_;
};

}  // namespace tickbox
