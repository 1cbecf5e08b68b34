// What a room does for the admin API.

#include "protocol/stream/snapshot.h"
#include "server/core/room/room.h"

namespace tickbox {

void Room::administer(AdminTask& task, AdminCallback& reply) {
  needs_attention_ = true;
  if (const auto* advance = std::get_if<AdminTask::Advance>(&task.action)) {
    require_lockstep();
    admin_queue_.add_advance(advance->to, reply);
    admin_queue_.reach(simulation_);
    return;
  }
  AdminReply answer;
  if (auto* command = std::get_if<AdminTask::Do>(&task.action)) {
    admin_queue_.add_do(command->lua);
    if (RecordingWriter* writer = recording_.writer()) writer->queue(command->lua);
    answer = object_reply(200, [&](JsonWriter& json) { json.field("tick", next_tick()); });
  } else if (std::holds_alternative<AdminTask::Create>(task.action)) {
    answer = object_reply(201, [&](JsonWriter& json) { write_room_summary(json, summary()); });
  } else if (std::holds_alternative<AdminTask::Delete>(task.action)) {
    end(kDeleted);
    answer = end_reply(end_of(simulation_, kDeleted));
  } else {
    answer = ended() ? AdminReply{200, result_} : inspect();
  }
  admin_queue_.answer(std::move(reply), std::move(answer));
}

AdminReply Room::inspect() const {
  std::string snapshot;
  write_snapshot(snapshot, simulation_, Privacy::kAll);
  snapshot.pop_back();  // the end of its line
  return object_reply(200, [&](JsonWriter& json) {
    write_room_summary(json, summary());
    json.field("game_version", edition_->version)
        .key("seed")
        .raw(std::to_string(header_.seed))
        .key("hash")
        .hash(simulation_.hash());
    json.key("snapshot").raw(snapshot);
  });
}

}  // namespace tickbox
