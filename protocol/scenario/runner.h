#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "protocol/scenario/pattern.h"
#include "protocol/scenario/scenario.h"

namespace tickbox {

/// An expectation that did not hold, or an error that nothing expected.
struct Failure {
  Diagnostic diagnostic;  // Its message also describes the fields below.
  Tick tick = 0;
  Value entity;  // null unless the expectation names an entity
  std::optional<Mismatch> mismatch;
  std::vector<std::string> stack = {};  // of a script's error
};

/// It is called for tick 0 too.
using AfterTick = std::function<void(const Simulation& simulation)>;

/// Runs a scenario and returns each expectation's first failure. `warn` is called for each refused
/// command. Throws InputError if the scenario names an entity that never existed.
/// With `check_rewinds`, it also fails at the first tick that a RewindCheck does.
std::vector<Failure> run_scenario(const Scenario& scenario, const Warn& warn,
                                  bool check_rewinds = false, const AfterTick& after_tick = {});

/// Plays a scenario, whatever it expects, and passes the pieces of its recording to `store`.
void record_scenario(const Scenario& scenario, const std::function<void(std::string_view)>& store);

}  // namespace tickbox
