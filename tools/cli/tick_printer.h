#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "protocol/stream/events.h"
#include "tools/cli/command.h"

namespace tickbox::cli {

/// What `run` and `replay` print: events, what scripts print, snapshots and the `end`.
class TickPrinter {
 public:
  /// Declares --every and --quiet.
  void declare(Options& options);

  /// The first tick always has a snapshot.
  void print_tick(const Simulation& simulation, std::span<const Event> events,
                  std::span<const LogLine> log);
  /// Prints the last tick's snapshot, unless it was just printed, then `lines`, then the `end`.
  Exit print_end(const Simulation& simulation, const RoomEnd& end, std::string_view lines = {});
  void flush();

 private:
  void print_snapshot(const Simulation& simulation);

  std::optional<Tick> every_;
  bool quiet_ = false;
  std::optional<Tick> last_snapshot_;
  std::array<std::int64_t, kEventTypeCount> counts_{};
  std::string out_;
};

}  // namespace tickbox::cli
