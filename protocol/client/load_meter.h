#pragma once

#include "protocol/client/input_log.h"

namespace tickbox::client {

/// Says when predicting takes so much of the host's time that the game itself would stutter.
class LoadMeter {
 public:
  /// `busy` is the time that the host has spent in the client since the last call. Returns true
  /// after some windows in a row that were over the limit, so one long stall does not count.
  bool is_too_slow(Milliseconds now, Milliseconds busy) {
    constexpr Milliseconds kWindow = 1000;
    constexpr double kMostBusy = 0.5;
    constexpr int kWindows = 3;
    if (!start_) start_ = now;
    busy_ += busy;
    const Milliseconds elapsed = now - *start_;
    if (elapsed < kWindow) return false;
    slow_windows_ = std::exchange(busy_, 0) > kMostBusy * elapsed ? slow_windows_ + 1 : 0;
    start_ = now;
    return slow_windows_ >= kWindows;
  }

 private:
  std::optional<Milliseconds> start_;
  Milliseconds busy_ = 0;
  int slow_windows_ = 0;
};

}  // namespace tickbox::client
