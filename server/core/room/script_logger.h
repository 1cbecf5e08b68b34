#pragma once

#include <set>
#include <string>

#include "server/core/room/room_context.h"
#include "sim/simulation.h"

namespace tickbox {

/// Writes a room's script errors to the server's log and, while its game is being edited, what its
/// scripts print.
class ScriptLogger {
 public:
  /// Call it after each step, and at tick 0.
  void log_tick(RoomContext& context, const std::string& room, const Simulation& simulation);

 private:
  void log_error(RoomContext& context, const std::string& room, Tick tick,
                 const ScriptErrorEvent& error);

  std::size_t errors_ = 0;
  std::set<std::string> kinds_;  // of the errors that have been logged
};

}  // namespace tickbox
