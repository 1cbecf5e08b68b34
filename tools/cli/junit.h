#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/scenario/runner.h"

namespace tickbox::cli {

struct ScenarioResult {
  std::string file;
  std::string about;
  double seconds = 0;
  std::vector<Failure> failures;
  std::vector<Diagnostic> errors;  // load errors, which leave the scenario with no verdict
  std::string recording;           // the path of the one that was written, if any
};

/// A JUnit XML report, with a test case for each scenario.
std::string junit_report(std::span<const ScenarioResult> results);

}  // namespace tickbox::cli
