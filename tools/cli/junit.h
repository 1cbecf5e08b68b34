#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/scenario/play.h"

namespace tickbox::cli {

struct ScenarioResult {
  std::string file;
  std::string about;
  double seconds = 0;
  std::vector<Failure> failures;
  std::vector<Diagnostic> errors;  // in the scenario or its game, so that it gave no verdict
};

/// The report that CI systems read, with a test case for each scenario.
std::string junit_report(std::span<const ScenarioResult> results);

}  // namespace tickbox::cli
