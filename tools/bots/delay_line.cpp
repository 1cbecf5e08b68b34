#include "tools/bots/delay_line.h"

#include <utility>

namespace tickbox::bots {

DelayLine::DelayLine(EventLoop& loop, Duration delay, Duration jitter, std::uint64_t seed,
                     Receiver receiver)
    : timer_(loop), delay_(delay), jitter_(jitter), random_(seed), receiver_(std::move(receiver)) {}

void DelayLine::push(std::string_view bytes) {
  if (delay_ + jitter_ == Duration::zero()) return receiver_(bytes);
  const Instant due = SteadyClock::now() + delay_ + Duration(random_.up_to(jitter_.count()));
  packets_.push_back({due, std::string(bytes)});
  if (packets_.size() == 1) timer_.at(due, [this] { deliver(); });
}

void DelayLine::deliver() {
  while (!packets_.empty() && packets_.front().due <= SteadyClock::now()) {
    const std::string bytes = std::move(packets_.front().bytes);
    packets_.pop_front();
    receiver_(bytes);
  }
  if (!packets_.empty()) timer_.at(packets_.front().due, [this] { deliver(); });
}

}  // namespace tickbox::bots
