#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "protocol/json/writer.h"
#include "sim/model/event.h"
#include "sim/model/log_line.h"

namespace tickbox {

class Simulation;

inline constexpr std::string_view kEventTypes[] = {
    "collision_begin", "collision_end", "state",     "score",  "spawn",        "despawn", "join",
    "leave",           "disconnect",    "reconnect", "custom", "script_error", "end"};
inline constexpr std::size_t kEventTypeCount = std::size(kEventTypes);

/// The event's index in kEventTypes.
std::size_t type_of(const Event& event);

/// Appends the event's line. A public one has neither an audience nor a call stack.
void write_event(std::string& out, Tick tick, const Event& event, Privacy privacy);

/// "print" or "warning".
std::string_view type_name_of(const LogLine& line);
void write_log_line(std::string& out, Tick tick, const LogLine& line);

/// Appends a tick's events and log in the order in which they happened, with all that is private.
void write_events_and_log(std::string& out, Tick tick, std::span<const Event> events,
                          std::span<const LogLine> log);

/// How a room or a run ended.
struct RoomEnd {
  Tick tick = 0;
  std::uint64_t hash = 0;
  std::string reason;        // "finished", "budget", "ticks", "shutdown", "idle", …
  Value result;              // of `match:finish`
  std::string message = {};  // which part of the budget was passed
};

/// The simulation's own ending if it has one, else an end with the reason `otherwise`.
RoomEnd end_of(const Simulation& simulation, std::string_view otherwise);

/// Writes the members of an `end`, into an object that the caller opens and closes.
void write_end(JsonWriter& json, const RoomEnd& end, Privacy privacy);

}  // namespace tickbox
