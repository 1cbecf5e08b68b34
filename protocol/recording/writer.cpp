#include "protocol/recording/writer.h"

#include "protocol/io/compression.h"
#include "protocol/recording/reader.h"
#include "protocol/recording/seats.h"
#include "sim/simulation.h"

namespace tickbox {

RecordingWriter::RecordingWriter(const RecordingHeader& header, const Simulation& simulation)
    : game_(header.game.game) {
  write_header_line(out_, {header, kSimulationRevision, simulation.hash()});
}

RecordingWriter::RecordingWriter(const RecordingReader& reader, const Simulation& simulation,
                                 RecordedSeats seats, bool needs_line_end)
    : game_(reader.header().game.game),
      tick_(reader.tick()),
      seats_(std::move(seats)),
      out_(needs_line_end ? "\n" : "") {
  if (reader.revision() != kSimulationRevision) revision_ = kSimulationRevision;
  if (reader.tick_revision() == kSimulationRevision) return;
  // This revision's hashes start here.
  checkpoint(simulation);
  for (const std::string& lua : reader.queued_lua()) queue(lua);
}

void RecordingWriter::queue(const std::string& lua) { write_queued_line(out_, lua); }

void RecordingWriter::seat(PlayerId player, const RecordedSeat& seat) {
  RecordedSeat& kept = seats_[player];
  kept = {seat.name, seat.vars, seat.resume_digest, kept.seq, seat.ticket, kept.view_centre};
  write_seat_line(out_, player, kept);
}

void RecordingWriter::command(const Command& command, std::optional<std::int64_t> seq) {
  const auto* input = std::get_if<InputCommand>(&command);
  seq = input != nullptr ? seq_to_write(seats_, input->player, seq) : std::nullopt;
  sum_ = write_command_line(out_, tick_ + 1, command, seq, *game_, sum_);
}

void RecordingWriter::close_tick(const Simulation& simulation) {
  write_tick_line(out_, {simulation.hash(), std::exchange(sum_, 0)});
  if (++tick_ % checkpoint_ticks_ == 0) checkpoint(simulation);
}

void RecordingWriter::end(const Simulation& simulation, const RoomEnd& end) {
  // The final checkpoint gives a replay of another revision the recorded outcome.
  const std::size_t before = out_.size();
  try {
    if (tick_ % checkpoint_ticks_ != 0) checkpoint(simulation);
  } catch (const std::bad_alloc&) {
    out_.resize(before);  // the `end` has the result, and is worth having without it
  }
  write_end_line(out_, end);
}

void RecordingWriter::suspend(const Simulation& simulation) {
  if (tick_ % checkpoint_ticks_ != 0) checkpoint(simulation);
  write_suspend_line(out_, tick_, simulation.hash());
}

std::string RecordingWriter::take() { return std::exchange(out_, {}); }

void RecordingWriter::checkpoint(const Simulation& simulation) {
  drop_vacated_seats(seats_, simulation.world());
  note_viewpoints(seats_, simulation.world());
  write_checkpoint_line(
      out_, {tick_, simulation.hash(), zstd_compress(simulation.save()), seats_, revision_});
}

}  // namespace tickbox
