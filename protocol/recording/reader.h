#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "protocol/recording/lines.h"
#include "protocol/recording/text.h"

namespace tickbox {

/// One whole tick of a recording.
struct RecordedTick {
  std::vector<Command> commands;
  std::uint64_t hash = 0;
  std::uint32_t sum = 0;         // of the commands as they are now
  bool edited = false;           // that is not the sum that was recorded
  std::size_t first_offset = 0;  // of its first line
  std::size_t last_offset = 0;   // of its hash's line
};

/// Reads a recording's lines in order, without simulating. It throws InputError, with the line,
/// for one that is damaged. A last line that was cut short is no error: the recording stops there.
class RecordingReader {
 public:
  explicit RecordingReader(RecordingText text);

  const RecordingHeader& header() const { return header_.header; }
  std::int64_t revision() const { return header_.revision; }

  /// The last whole tick that was read, and its hash.
  Tick tick() const { return tick_; }
  std::uint64_t hash() const { return hash_; }
  const RecordedSeats& seats() const { return seats_; }
  /// Where the lines that are whole, and belong to no later tick, end.
  std::size_t whole_bytes() const { return whole_bytes_; }

  /// False when there is no further whole tick.
  bool read_tick(RecordedTick& tick);
  /// Reads on to where the next tick starts. Returns this tick's checkpoint, if that was in the
  /// way.
  std::optional<Checkpoint> read_between_ticks();
  /// Set once it has been read.
  const std::optional<RoomEnd>& end() const { return end_; }

  /// The place of the last checkpoint at or before a tick, found by bisection.
  struct Mark {
    Tick tick = 0;  // 0 for the start, which needs none
    std::size_t offset = 0;
  };
  Mark find_checkpoint(Tick at_most) const;
  /// Reading goes on from there.
  std::optional<Checkpoint> go_to(Mark mark);

  /// For errors: it counts lines.
  int line_at(std::size_t offset) const;
  const std::string& file() const { return text_.file; }

 private:
  template <class Read>
  auto on_line(Read read);
  const Value* peek_line();
  void take_line();
  void read_command_line(const Field& line, RecordedTick& tick);
  void check_place(const Field& line, Tick tick, std::uint64_t hash) const;
  std::optional<Mark> checkpoint_from(std::size_t offset, std::size_t before) const;

  RecordingText text_;
  HeaderLine header_;
  std::size_t header_bytes_ = 0;
  std::size_t offset_ = 0;  // of the line that is read next
  std::size_t line_end_ = 0;
  std::optional<Value> line_;  // that line, once it has been peeked at
  std::size_t whole_bytes_ = 0;
  Tick tick_ = 0;
  std::uint64_t hash_ = 0;
  RecordedSeats seats_;
  std::optional<RoomEnd> end_;
  std::vector<std::pair<PlayerId, std::optional<std::int64_t>>> seqs_;  // of the open tick
  std::string scratch_;
};

}  // namespace tickbox
