#pragma once

#include <span>

#include "sim/rules/machines.h"

namespace tickbox {

/// Tick 0.
void run_first_tick(World& world, Machines& machines);

/// Follows the commands, so that what a bot presses counts as a person's command would.
void run_bots(World& world, Machines& machines);

/// Presses and releases, signals, collisions, then timed and untriggered rules.
void run_entity_machines(std::span<const CollisionEvent> collisions, World& world,
                         Machines& machines);

/// What players did, signals, then timed and untriggered rules.
void run_match_machine(World& world, Machines& machines);

}  // namespace tickbox
