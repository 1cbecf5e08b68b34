#include "protocol/client/remote_clock.h"

#include <algorithm>
#include <cmath>

namespace tickbox::client {
namespace {

constexpr Milliseconds kWindow = 4000;
constexpr double kSlew = 0.08;       // how much faster or slower it runs while it corrects an error
constexpr Milliseconds kJump = 250;  // a larger error is corrected at once
constexpr Milliseconds kStall = 500;  // samples that are off by a jump must agree for this long
// A clock that stays ahead is a player's present, which cannot go back. It runs slow instead.
constexpr double kSlowdown = 0.25;
constexpr Milliseconds kLongestSlowdown = 1500;

}  // namespace

// A stall lets all that it has held go at once, so its samples disagree. Those of a slower route
// don't.
bool RemoteClock::is_stall(Sample sample) {
  const double jump = kJump * ticks_per_ms_;
  if (samples_.empty() || sign_ * (sample.offset - samples_.front().offset) <= jump) {
    first_outlier_.reset();
    return false;
  }
  if (!first_outlier_ || std::abs(sample.offset - first_outlier_->offset) > jump) {
    first_outlier_ = sample;
  }
  return sample.at - first_outlier_->at < kStall;
}

void RemoteClock::observe(Tick tick, Milliseconds at) {
  const double offset = static_cast<double>(tick) - at * ticks_per_ms_;
  if (is_stall({at, offset})) return;
  std::erase_if(samples_, [at](Sample sample) { return sample.at <= at - kWindow; });
  while (!samples_.empty() && sign_ * samples_.back().offset <= sign_ * offset) samples_.pop_back();
  samples_.push_back({at, offset});
}

std::optional<double> RemoteClock::read(Milliseconds now) {
  if (samples_.empty()) return std::nullopt;
  const double target = samples_.front().offset;
  const double error = target - offset_.value_or(target);
  const bool is_large = std::abs(error) > kJump * ticks_per_ms_;
  const bool slows =
      is_large && sign_ > 0 && error < 0 && -error <= kLongestSlowdown * ticks_per_ms_;
  const bool jumps = is_large && !slows;
  const double elapsed = std::max(now - std::exchange(read_at_, now), 0.0) * ticks_per_ms_;
  const double limit = (slows ? kSlowdown : kSlew) * elapsed;
  offset_ = jumps ? target : target - error + std::clamp(error, -limit, limit);
  return *offset_ + now * ticks_per_ms_;
}

}  // namespace tickbox::client
