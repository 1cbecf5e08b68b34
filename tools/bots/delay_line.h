#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>

#include "sim/math/random.h"
#include "tools/bots/bot_settings.h"

namespace tickbox::bots {

/// One direction of a slow network: bytes come out later than they went in, and in order.
class DelayLine {
 public:
  using Receiver = std::function<void(std::string_view bytes)>;

  DelayLine(EventLoop& loop, Duration delay, Duration jitter, std::uint64_t seed,
            Receiver receiver);

  void push(std::string_view bytes);
  /// Loses what is on its way.
  void clear() { packets_.clear(); }

 private:
  struct Packet {
    Instant due;
    std::string bytes;
  };

  void deliver();

  Timer timer_;
  Duration delay_;
  Duration jitter_;
  Random random_;
  Receiver receiver_;
  std::deque<Packet> packets_;
};

}  // namespace tickbox::bots
