#pragma once

#include <string_view>

#include "sim/model/collision_event.h"
#include "sim/model/machine_def.h"
#include "sim/model/value.h"

namespace tickbox {

/// The event for which a rule is tried. Fields that its trigger does not use are empty.
struct TriggerContext {
  Trigger trigger = Trigger::kEveryTick;
  std::string_view name = {};   // of the input, message or signal
  const Value* data = nullptr;  // of the message or signal
  EntityId other = 0;           // in the collision, or the signal's sender
  const CollisionEvent* collision = nullptr;
  PlayerId player = 0;
  Tick lag = 0;             // that player's lag when it acted
  PlayerId instigator = 0;  // whose message this is, or set this signal off
  bool of_bot = false;      // the rule is in the machine of `player`
};

inline constexpr TriggerContext kNoTrigger;

}  // namespace tickbox
