#include "protocol/wire/replication/event_batch.h"

namespace tickbox {

void EventBatch::encode(Tick tick, std::span<const Event> events, EventTypes wanted) {
  text_.clear();
  lines_.clear();
  types_.reset();
  has_audience_ = false;
  only_collisions_ = true;
  for (const Event& event : events) {
    const std::size_t type = type_of(event);
    if (!wanted[type]) continue;
    const auto* error = std::get_if<ScriptErrorEvent>(&event);
    if (error != nullptr && hides_errors_) {
      const ScriptErrorEvent hidden{"a rule failed; see the server's log", error->where};
      write_event(text_, tick, hidden, Privacy::kPublic);
    } else {
      write_event(text_, tick, event, Privacy::kPublic);
    }
    lines_.push_back({&event, type, text_.size()});
    types_.set(type);
    const auto* custom = std::get_if<CustomEvent>(&event);
    if (custom != nullptr && custom->audience) has_audience_ = true;
    if (!std::holds_alternative<CollisionEvent>(event)) only_collisions_ = false;
  }
}

void EventBatch::write(std::string& out, Sight& sight, EventTypes wanted,
                       const Interest& interest) const {
  if ((types_ & ~wanted).none() && !has_audience_ && !interest.limited()) {
    out += text_;
    return;
  }
  if ((types_ & wanted).none()) return;
  std::optional<PlayerSight> view = interest.view(sight);
  std::size_t begin = 0;
  for (const Line& line : lines_) {
    if (wanted[line.type] && interest.admits(sight.world(), view, *line.event)) {
      out.append(text_, begin, line.end - begin);
    }
    begin = line.end;
  }
}

}  // namespace tickbox
