#include "protocol/wire/messages/room_summary.h"

namespace tickbox {

void write_room_summary(JsonWriter& json, const RoomSummary& summary) {
  json.field("room", summary.room).field("game", summary.game);
  json.field("clock", clock_name(summary.clock)).field("tick", summary.tick);
  json.field("players", summary.players).field("max_players", summary.max_players);
  json.field("spectators", summary.spectators).field("joinable", summary.joinable);
  if (summary.bots == 0) return;
  json.field("bots", summary.bots).field("seats_for_people", summary.seats_for_people);
}

}  // namespace tickbox
