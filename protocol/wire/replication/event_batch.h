#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "protocol/wire/messages/subscription.h"
#include "protocol/wire/replication/interest.h"

namespace tickbox {

/// One tick's events, each encoded once for all of a room's clients.
class EventBatch {
 public:
  /// An error's message can quote any var, so a server with secrets to keep `hides_errors`.
  explicit EventBatch(bool hides_errors) : hides_errors_(hides_errors) {}

  /// Leaves out the types that nobody has `wanted`. `events` must last while the batch is used.
  void encode(Tick tick, std::span<const Event> events, EventTypes wanted);

  /// Appends the lines that one client wants and may see.
  void write(std::string& out, Sight& sight, EventTypes wanted, const Interest& interest) const;

  bool only_collisions() const { return only_collisions_; }

 private:
  struct Line {
    const Event* event = nullptr;
    std::size_t type = 0;
    std::size_t end = 0;  // in `text_`
  };

  bool hides_errors_;
  std::string text_;
  std::vector<Line> lines_;
  EventTypes types_;
  bool has_audience_ = false;  // some event is for certain players only
  bool only_collisions_ = true;
};

}  // namespace tickbox
