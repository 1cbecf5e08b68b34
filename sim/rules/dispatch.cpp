#include "sim/rules/dispatch.h"

namespace tickbox {
namespace {

TriggerContext context_of(const Signal& signal) {
  return {.trigger = signal.trigger,
          .name = signal.name,
          .data = is_button(signal.trigger) ? nullptr : &signal.data,
          .other = signal.sender,
          .instigator = signal.instigator};
}

Trigger trigger_of(const CollisionEvent& collision) {
  return collision.begins ? Trigger::kCollisionBegin : Trigger::kCollisionEnd;
}

void deliver_buttons(World& world, Machines& machines) {
  // Rules can add to both lists, and what they add must not get these presses.
  const std::size_t actions = world.player_actions().size();
  const std::size_t listeners = world.index().button_listeners().entries().size();
  for (std::size_t n = 0; n < actions; ++n) {
    const TriggerContext context = world.player_actions()[n];
    if (!is_button(context.trigger)) continue;
    for (std::size_t i = 0; i < listeners; ++i) {
      const Entity& listener = *world.index().button_listeners().entries()[i];
      if (listener.owner == context.player) machines.deliver(listener, context);
    }
  }
}

void deliver_collisions(std::span<const CollisionEvent> collisions, World& world,
                        Machines& machines) {
  for (const CollisionEvent& collision : collisions) {
    if (!machines.has_rule_for(trigger_of(collision))) continue;
    machines.prefetch(collision.a);
    machines.prefetch(collision.b);
  }
  for (const CollisionEvent& collision : collisions) {
    if (!world.should_report(collision)) continue;
    world.report(collision);
    const Trigger trigger = trigger_of(collision);
    if (!machines.has_rule_for(trigger)) continue;
    for (const auto& [self, other] :
         {std::pair(collision.a, collision.b), std::pair(collision.b, collision.a)}) {
      if (const Entity* entity = world.entity(self)) {
        machines.deliver(*entity, {.trigger = trigger, .other = other, .collision = &collision});
      }
    }
  }
}

/// Delivers the match's events in order, also those that its own rules cause.
class MatchDispatcher {
 public:
  MatchDispatcher(World& world, Machines& machines) : world_(world), machines_(machines) {}

  void deliver_all() {
    while (next_action_ < world_.player_actions().size() ||
           next_signal_ < world_.match_inbox().size()) {
      if (next_action_ < world_.player_actions().size()) {
        // A copy, since a rule may add to the list.
        const TriggerContext action = world_.player_actions()[next_action_++];
        machines_.deliver_to_match(action);
      } else {
        // It is put back afterwards, so that a rewind can reuse its memory.
        Signal signal = std::move(world_.match_inbox()[next_signal_]);
        machines_.deliver_to_match(context_of(signal));
        world_.match_inbox()[next_signal_++] = std::move(signal);
      }
    }
  }

 private:
  World& world_;
  Machines& machines_;
  std::size_t next_action_ = 0;
  std::size_t next_signal_ = 0;
};

}  // namespace

void run_first_tick(World& world, Machines& machines) {
  machines.start();
  MatchDispatcher(world, machines).deliver_all();  // the joins of the bots that an `enter` added
}

void run_bots(World& world, Machines& machines) {
  world.fill_seats();
  machines.start_spawned();
  for (const PlayerId id : world.bots()) {
    if (const Player* bot = world.bot(id)) machines.run_bot_timers(*bot);
  }
  for (const PlayerId id : world.bots()) world.take_button_changes(*world.bot(id));
}

void run_entity_machines(std::span<const CollisionEvent> collisions, World& world,
                         Machines& machines) {
  deliver_buttons(world, machines);
  for (const Signal& signal : world.entity_inbox()) {
    if (const Entity* receiver = world.entity(signal.receiver))
      machines.deliver(*receiver, context_of(signal));
  }
  deliver_collisions(collisions, world, machines);
  machines.run_entity_timers();
}

void run_match_machine(World& world, Machines& machines) {
  MatchDispatcher dispatcher(world, machines);
  dispatcher.deliver_all();
  machines.run_match_timers();
  dispatcher.deliver_all();
}

}  // namespace tickbox
