#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/log_line.h"
#include "sim/rules/lua/source_map.h"
#include "sim/world/limits/budget.h"

namespace tickbox::lua {

class Call;

/// One tick's prints and warnings. Its limits are its own, so that no amount of printing can change
/// how a match goes.
class ScriptLog {
 public:
  static constexpr std::size_t kMaxPrints = 1000;                        // in a tick
  static constexpr std::size_t kMaxPrintedBytes = std::size_t{1} << 20;  // in a tick
  static constexpr std::int64_t kPrintUnits = 1'000'000;                 // in a tick
  static constexpr std::size_t kMaxWarnings = 100;                       // in all

  /// Lua's `print`.
  void print(const Call& call);
  /// Does nothing if the running line has had a warning.
  void warn(const Call& call, std::string_view message);

  std::span<const LogLine> lines() const { return lines_; }
  /// Starts a new tick.
  void clear();

 private:
  std::string text_of_arguments(const Call& call);
  void add(const Call& call, LogLine::Kind kind, std::string message);

  std::vector<LogLine> lines_;
  std::size_t prints_ = 0;
  std::size_t printed_bytes_ = 0;
  bool full_ = false;
  Budget budget_{"print", kPrintUnits};
  std::set<ChunkLine> warned_;
};

}  // namespace tickbox::lua
