#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/scenario/pattern.h"
#include "protocol/scenario/scenario.h"

namespace tickbox {

/// An expectation that did not hold, or an error that nothing expected.
struct Failure {
  Diagnostic diagnostic;  // its message says all of the rest in words
  Tick tick = 0;
  Value entity;  // null unless it is about one
  std::optional<Mismatch> mismatch;
};

/// Runs a scenario and gives each expectation's first failure. `warn` hears of commands that could
/// not apply. Throws InputError if it names an entity that never existed.
std::vector<Failure> play_scenario(const Scenario& scenario, const Warn& warn);

}  // namespace tickbox
