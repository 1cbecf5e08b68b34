#include "tools/cli/tick_printer.h"

#include "protocol/stream/commands.h"
#include "protocol/stream/snapshot.h"
#include "tools/cli/output.h"

namespace tickbox::cli {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{64} << 10;

}  // namespace

void TickPrinter::declare(Options& options) {
  options.integer("--every", every_, 1, kMaxTick, "Also print a snapshot every K ticks")
      .shown_as("K");
  options.flag("--quiet", quiet_, "Print only the last snapshot and the end");
}

void TickPrinter::print_tick(const Simulation& simulation, std::span<const Event> events,
                             std::span<const LogLine> log) {
  const Tick tick = simulation.tick();
  for (const Event& event : events) ++counts_[type_of(event)];
  for (const LogLine& line : log) {
    if (quiet_ || line.kind == LogLine::Kind::kWarning) print_log_line("", tick, line);
  }
  if (quiet_) return;
  write_events_and_log(out_, tick, events, log);
  if (!last_snapshot_ || (every_ && tick % *every_ == 0)) print_snapshot(simulation);
  if (out_.size() >= kFlushBytes) flush();
}

void TickPrinter::print_snapshot(const Simulation& simulation) {
  if (last_snapshot_ == simulation.tick()) return;
  last_snapshot_ = simulation.tick();
  // A huge snapshot is streamed; buffered, it would add a quarter to the simulation's memory.
  write_snapshot(out_, simulation, Privacy::kAll, [this] {
    if (out_.size() < kFlushBytes) return;
    print(std::string_view(out_).substr(0, out_.size() - 1));
    out_.erase(0, out_.size() - 1);
  });
}

Exit TickPrinter::print_end(const Simulation& simulation, const RoomEnd& end,
                            std::string_view lines) {
  print_snapshot(simulation);
  out_ += lines;
  JsonWriter json(out_);
  write_end(json.begin_object(), end, Privacy::kAll);
  json.key("events").begin_object();
  for (std::size_t type = 0; type < kEventTypeCount; ++type) {
    if (counts_[type] > 0) json.field(kEventTypes[type], counts_[type]);
  }
  json.end_object().end_line();
  flush();
  if (end.reason != "budget") return Exit::kDone;
  print_note(to_string(
      {"", 0, "", "tick " + std::to_string(end.tick) + " blew its budget: " + end.message}));
  return Exit::kCheckFailed;
}

void TickPrinter::flush() {
  print(out_);
  out_.clear();
}

}  // namespace tickbox::cli
