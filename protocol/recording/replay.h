#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/recording/reader.h"
#include "sim/simulation.h"

namespace tickbox {

/// A tick that does not come out as it was recorded.
class ReplayMismatch : public InputError {
 public:
  ReplayMismatch(Tick tick, std::string file, int line, const std::string& cause)
      : InputError(std::move(file), line, "tick " + std::to_string(tick) + " differs: " + cause),
        tick_(tick) {}

  Tick tick() const { return tick_; }

 private:
  Tick tick_;
};

using Warn = std::function<void(const std::string& warning)>;

/// Plays a recording. Of this simulation revision, it is exact and checks each tick's hash. Of
/// another, it takes the recorded state at each checkpoint. Throws InputError or ReplayMismatch.
class Replay {
 public:
  /// Whether a tick that differs is an error, or is just played.
  enum class Checks : std::uint8_t { kOn, kOff };

  /// At tick 0. `warn` hears each warning once.
  explicit Replay(RecordingText text, Warn warn = nullptr, Checks checks = Checks::kOn);

  const RecordingReader& reader() const { return reader_; }
  bool exact() const { return reader_.revision() == kSimulationRevision; }
  Tick tick() const { return reader_.tick(); }
  /// In an inexact replay it may have ended early; it then stands still until the next checkpoint.
  const Simulation& simulation() const { return *simulation_; }
  Simulation take_simulation() && { return std::move(*simulation_); }
  /// Of this tick. A seek to a checkpoint's own tick has none.
  std::span<const Event> events() const { return events_; }

  /// False if there is no further whole tick.
  bool step();
  /// Forward or back, from the nearest checkpoint. False if the recording stops before that tick,
  /// and then it is at its last.
  bool seek(Tick to);

  /// The recording's `end`, if it is at this tick.
  const std::optional<RoomEnd>& end();

 private:
  void restart();
  bool restore(const Checkpoint& checkpoint);
  void check_tick() const;
  void warn_once(bool& warned, const std::string& warning) const;

  RecordingReader reader_;
  Warn warn_;
  Checks checks_;
  std::optional<Simulation> simulation_;
  RecordedTick recorded_;
  std::span<const Event> events_;
  std::vector<Event> kept_events_;  // of a simulation that a checkpoint has replaced
  bool warned_of_cut_ = false;
  bool warned_of_checkpoint_ = false;
};

}  // namespace tickbox
