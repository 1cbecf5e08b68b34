#pragma once

#include <cstdint>
#include <string>

#include "protocol/json/writer.h"
#include "protocol/wire/messages/clock_kind.h"
#include "sim/model/ids.h"

namespace tickbox {

/// A room as `GET /rooms` lists it.
struct RoomSummary {
  std::string room;
  std::string game;
  ClockKind clock = ClockKind::kReal;
  Tick tick = 0;
  std::uint32_t players = 0;  // seats taken, also by those who may yet resume
  std::uint32_t max_players = 0;
  std::uint32_t spectators = 0;
  bool joinable = true;
  std::uint32_t bots = 0;  // who are not among `players`
  std::uint32_t seats_for_people = 0;
};

/// Writes its members, into an object that the caller opens and closes.
void write_room_summary(JsonWriter& json, const RoomSummary& summary);

}  // namespace tickbox
