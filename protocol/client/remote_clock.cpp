#include "protocol/client/remote_clock.h"

#include <algorithm>
#include <cmath>

namespace tickbox::client {
namespace {

constexpr Milliseconds kWindow = 4000;
constexpr double kSlew = 0.08;       // how much faster or slower it runs while it corrects an error
constexpr Milliseconds kJump = 250;  // a larger error is corrected at once

}  // namespace

void RemoteClock::observe(Tick tick, Milliseconds at) {
  const double offset = static_cast<double>(tick) - at * ticks_per_ms_;
  while (!samples_.empty() && samples_.front().at <= at - kWindow) samples_.pop_front();
  while (!samples_.empty() && sign_ * samples_.back().offset <= sign_ * offset) samples_.pop_back();
  samples_.push_back({at, offset});
}

std::optional<double> RemoteClock::read(Milliseconds now) {
  if (samples_.empty()) return std::nullopt;
  const double target = samples_.front().offset;
  const double error = target - offset_.value_or(target);
  const double limit = kSlew * std::max(now - std::exchange(read_at_, now), 0.0) * ticks_per_ms_;
  const bool jumps = std::abs(error) > kJump * ticks_per_ms_;
  offset_ = jumps ? target : target - error + std::clamp(error, -limit, limit);
  return *offset_ + now * ticks_per_ms_;
}

}  // namespace tickbox::client
