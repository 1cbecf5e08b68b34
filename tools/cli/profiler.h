#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/simulation.h"

namespace tickbox::cli {

/// What each script costs, in the units of the budgets: `run --profile`.
class Profiler final : public RuleObserver {
 public:
  void script_ran(const ScriptRun& run) override;
  /// Call it after each tick, and after tick 0.
  void close_tick(const Simulation& simulation);

  /// A `profile` line for each script that ran, dearest first, then a `budget` line for each
  /// budget.
  std::string json_lines() const;
  /// The same for a reader, with only the dearest scripts.
  std::string table() const;

 private:
  struct Cost {
    std::int64_t calls = 0;
    std::int64_t lua = 0;
    std::int64_t physics = 0;

    std::int64_t units() const { return lua + physics; }
  };
  struct Row {
    ScriptError place;
    Cost total = {};
    Cost of_tick = {};
    Cost worst = {};
    Tick worst_tick = 0;
  };
  struct BudgetUse {
    const char* name;
    std::int64_t total = 0;
    // Of the tick that came closest to its limit.
    Tick tick = 0;
    std::int64_t units = 0;
    std::int64_t limit = 0;

    void note(Tick now, std::int64_t spent, std::int64_t allowed);
  };

  std::vector<const Row*> sorted_rows() const;

  std::unordered_map<const Script*, Row> rows_;
  std::vector<Row*> of_tick_;  // that have run in this tick
  std::array<BudgetUse, 3> budgets_{{{"lua"}, {"physics"}, {"messages"}}};
};

}  // namespace tickbox::cli
