#include "protocol/client/link.h"

#include <algorithm>
#include <bit>

#include "sim/math/random.h"

namespace tickbox::client {
namespace {

constexpr Milliseconds kFirstRetry = 50;
constexpr Milliseconds kLongestRetry = 2000;
constexpr Milliseconds kHeartbeat = 250;
constexpr int kMostSilentBeats = 40;

}  // namespace

void Link::on_joined() {
  phase_ = Phase::kJoined;
  ever_joined_ = true;
  failing_since_.reset();
  failures_ = 0;
  last_beat_.reset();  // prediction waits for the first pong
}

bool Link::retry(Milliseconds now) {
  if (!failing_since_) failing_since_ = now;
  if (!ever_joined_ || now - *failing_since_ >= patience_) return false;
  const Milliseconds delay = std::min(kFirstRetry * (1 << std::min(failures_++, 8)), kLongestRetry);
  // The jitter keeps a restarted server's clients from all coming back at once.
  const double jitter = 0.5 + Random(std::bit_cast<std::uint64_t>(now)).fraction();
  phase_ = Phase::kWaiting;
  open_at_ = now + delay * jitter;
  return true;
}

void Link::reopen() {
  phase_ = Phase::kWaiting;
  open_at_.reset();
}

void Link::finish() { phase_ = Phase::kOver; }

bool Link::beat(Milliseconds now) {
  if (last_beat_ && now - *last_beat_ < kHeartbeat) return false;
  last_beat_ = now;
  ++silent_beats_;
  return phase_ == Phase::kJoined;
}

bool Link::is_silent() const {
  return phase_ != Phase::kWaiting && phase_ != Phase::kOver && silent_beats_ > kMostSilentBeats;
}

SocketOrder Link::take_order(Milliseconds now) {
  if (phase_ != Phase::kWaiting && phase_ != Phase::kOver) return SocketOrder::kKeep;
  if (phase_ == Phase::kOver || now < open_at_.value_or(now)) {
    return std::exchange(host_has_socket_, false) ? SocketOrder::kClose : SocketOrder::kKeep;
  }
  phase_ = Phase::kOpening;
  host_has_socket_ = true;
  silent_beats_ = 0;
  return SocketOrder::kOpen;
}

}  // namespace tickbox::client
