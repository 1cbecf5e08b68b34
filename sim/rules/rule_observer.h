#pragma once

#include <cstdint>

#include "sim/model/ids.h"
#include "sim/model/machine_def.h"

namespace tickbox {

/// One run of an `if`, a `do`, an `enter`, an `exit` or a `do` command.
struct ScriptRun {
  const Script& script;  // one of the game's, or else the one that all commands share
  EntityId self = 0;     // 0 for the match
  std::int64_t lua_units = 0;
  std::int64_t physics_units = 0;
};

/// Watches a simulation's rules run, for tools such as a profiler. It is called in the middle of a
/// tick, so it must not touch the simulation.
class RuleObserver {
 public:
  virtual ~RuleObserver() = default;

  /// Also for one that failed, or ran out of budget.
  virtual void script_ran(const ScriptRun& /*run*/) {}
  /// Its trigger came and its `if` held. Its `do` and its `to` follow.
  virtual void rule_fired(const RuleDef& /*rule*/, EntityId /*self*/) {}
  /// The rule's `to` is being taken. The `exit` scripts and the entered states follow.
  virtual void transition_taken(const RuleDef& /*rule*/, EntityId /*self*/) {}
  /// Outermost first, each before its `enter`.
  virtual void state_entered(const StateDef& /*state*/, EntityId /*self*/) {}
};

}  // namespace tickbox
