// How a room ends or is suspended, and where its result goes.

#include "server/core/platform/random_text.h"
#include "server/core/results/match_result.h"
#include "server/core/room/room.h"

namespace tickbox {
namespace {

// A client is read no further ahead of its room than this.
constexpr Tick kMostFlushSeconds = 4;

}  // namespace

void Room::end(std::string_view reason) {
  if (ended()) return;
  note_running(true);
  const RoomEnd end = end_of(simulation_, reason);
  if (RecordingWriter* writer = recording_.writer()) writer->end(simulation_, end);
  finish(end, /*intact=*/true);
  note_running(false);
}

void Room::evict() {
  evicted_ = true;
  end("idle");
}

void Room::suspend() {
  if (ended()) return;
  // A few more ticks take in the messages and leaves that wait, which nobody would send again.
  const Tick last = simulation_.tick() + kMostFlushSeconds * game().tick_rate;
  do {
    if (simulation_.ending()) break;
    step(context_.platform.now());
  } while (seats_.has_waiting_messages() && simulation_.tick() < last);
  RecordingWriter* writer = recording_.writer();
  if (simulation_.ending() || writer == nullptr || seats_.taken() == 0) return end("shutdown");
  writer->suspend(simulation_);
  while (!broadcaster_.clients().empty()) broadcaster_.dismiss(*broadcaster_.clients().back());
  recording_.commit(context_.platform.now());
  suspending_ = true;
  leave_lobby();
  context_.log(LogLevel::kInfo, name(), "suspended in tick " + std::to_string(simulation_.tick()));
}

void Room::abort(const std::string& cause) {
  context_.log(LogLevel::kError, name(), "internal error: " + to_json(cause));
  // A recovered room would hit the same fault again.
  recording_.fail("the room has failed");
  finish({simulation_.tick(), simulation_.hash(), "error", {}, {}}, /*intact=*/false);
}

void Room::finish(const RoomEnd& end, bool intact) {
  broadcaster_.add_end(end, intact);
  needs_attention_ = true;
  if (ended()) return;
  context_.log(end.message.empty() ? LogLevel::kInfo : LogLevel::kWarning, name(),
               "ended in tick " + std::to_string(end.tick) + ": " + end.reason +
                   (end.message.empty() ? "" : " " + to_json(end.message)));
  admin_queue_.close(end);
  if (!evicted_) report_result(end, intact);
  leave_lobby();
}

void Room::leave_lobby() {
  context_.lobby.close_room(name());
  needs_attention_ = ended_ = true;
}

void Room::report_result(const RoomEnd& end, bool intact) {
  std::string result = result_line({random_text(context_.platform), summary(), edition_->version,
                                    header_.seed, end, intact ? &simulation_.world() : nullptr});
  if (end.reason != kDeleted) result_ = result;
  if (RecordingFile* file = recording_.file()) return file->add_result(std::move(result));
  unposted_result_ = std::move(result);
}

// What a room does once its last write is over, before its clients hear of the end.
void Room::conclude(Instant now) {
  recording_.commit(now);
  if (recording_.writing()) return;
  if (std::exchange(suspending_, false) && recording_.failed()) {
    report_result(end_of(simulation_, "shutdown"), /*intact=*/true);
  }
  if (!unposted_result_.empty()) context_.platform.post_result(std::exchange(unposted_result_, {}));
  if (shows_result()) context_.lobby.keep_result(name(), std::exchange(result_, {}), now);
}

}  // namespace tickbox
