#pragma once

#include <optional>
#include <vector>

#include "protocol/client/input_log.h"

namespace tickbox::client {

/// A smooth estimate of a remote tick counter, from noisy samples. It follows the worst recent
/// sample, so that jitter costs a little delay and not a glitch.
class RemoteClock {
 public:
  enum class Stays : std::uint8_t { kAhead, kBehind };

  RemoteClock(int tick_rate, Stays stays)
      : ticks_per_ms_(tick_rate / 1000.0), sign_(stays == Stays::kAhead ? 1 : -1) {}

  /// The counter was at `tick` at the local time `at`.
  void observe(Tick tick, Milliseconds at);
  /// Empty before the first sample.
  std::optional<double> read(Milliseconds now);

 private:
  struct Sample {
    Milliseconds at = 0;
    double offset = 0;
  };

  bool is_stall(Sample sample);

  double ticks_per_ms_;
  double sign_;
  std::vector<Sample> samples_;  // each worse than all after it
  std::optional<Sample> first_outlier_;
  std::optional<double> offset_;
  Milliseconds read_at_ = 0;
};

}  // namespace tickbox::client
