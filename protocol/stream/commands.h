#pragma once

#include <string_view>
#include <vector>

#include "protocol/json/writer.h"
#include "sim/model/command.h"
#include "sim/model/game.h"
#include "sim/model/reading/field.h"
#include "sim/model/reading/read_entity.h"

namespace tickbox {

/// No log or scenario names a later tick.
inline constexpr Tick kMaxTick = Tick{1} << 40;

/// A command, and the tick whose step takes it.
struct TimedCommand {
  Tick tick = 0;
  Command command;
};

// These clamp parsed numbers to the range of an input's value.
Vec2 axis_input(double number);
Vec2 pair_input(double x, double y);

/// Reads {"move":[1,0],"fire":true}. The result survives being written and read back, bit for bit.
std::vector<InputChange> read_input_changes(const Field& input, const Game& game);

/// Reads one line of an input log. Throws FieldError.
TimedCommand read_command(const Field& line, const Game& game);

/// Writes `input`, and `seen` if it has one.
void write_input_members(JsonWriter& json, const InputCommand& input, const Game& game);
/// Writes a command's members, into an object that the caller opens and closes.
void write_command(JsonWriter& json, Tick tick, const Command& command, const Game& game);

/// Returns 0 for a `do` command, which has no player.
PlayerId player_of(const Command& command);

}  // namespace tickbox
