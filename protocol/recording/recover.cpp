#include "protocol/recording/recover.h"

#include "protocol/json/scanner.h"
#include "protocol/recording/replay.h"
#include "protocol/recording/seats.h"

namespace tickbox {
namespace {

bool has_ended(const RecordingReader& reader) {
  return reader.end() && reader.end()->reason != kSuspended;
}

/// Replays from the last checkpoint to the last whole tick, and returns the seats as they are then.
RecordedSeats replay_to_last_tick(Replay& replay, const std::function<void()>& after_tick) {
  const RecordingReader& reader = replay.reader();
  replay.seek(reader.find_checkpoint(kMaxTick).tick);
  while (replay.step()) {
    if (after_tick) after_tick();
  }
  RecordedSeats seats = reader.seats();
  drop_vacated_seats(seats, replay.simulation().world());
  return seats;
}

}  // namespace

bool has_end_line(std::string_view bytes) {
  if (bytes.ends_with('\n')) bytes.remove_suffix(1);
  const std::string_view last = bytes.substr(bytes.rfind('\n') + 1);
  return last.starts_with(R"({"type":"end",)") && has_closing_bracket(last);
}

std::optional<RecoveredMatch> recover(const std::string& file, std::string_view bytes,
                                      const std::function<void()>& after_tick) {
  if (has_end_line(bytes)) return std::nullopt;
  Replay replay({file, bytes});
  RecordedSeats seats = replay_to_last_tick(replay, after_tick);
  const RecordingReader& reader = replay.reader();
  if (has_ended(reader)) return std::nullopt;
  if (!replay.faithful()) {
    throw InputError(file, 1,
                     "it is of simulation revision " + std::to_string(reader.tick_revision()) +
                         ", this is revision " + std::to_string(kSimulationRevision) +
                         ", and it does not stop at a checkpoint that this one can read");
  }
  const std::size_t complete_bytes = reader.complete_bytes();
  RecordingWriter writer(reader, replay.simulation(), seats, bytes[complete_bytes - 1] != '\n');
  return RecoveredMatch{reader.header(),          std::move(replay).take_simulation(),
                        std::move(seats),         reader.queued_lua(),
                        reader.end().has_value(), complete_bytes,
                        std::move(writer)};
}

std::optional<ClosedMatch> close_recording(const std::string& file, std::string_view bytes,
                                           std::string_view reason) {
  RecordingReader reader({file, bytes});
  reader.seek(reader.find_checkpoint(kMaxTick));
  for (RecordedTick tick; reader.read_tick(tick);) {
  }
  if (has_ended(reader)) return std::nullopt;
  ClosedMatch closed{reader.header(),
                     {reader.tick(), reader.hash(), std::string(reason), {}, {}},
                     reader.complete_bytes(),
                     bytes[reader.complete_bytes() - 1] != '\n' ? "\n" : ""};
  write_end_line(closed.end_line, closed.end);
  return closed;
}

}  // namespace tickbox
