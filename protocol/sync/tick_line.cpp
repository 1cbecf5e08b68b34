#include "protocol/sync/tick_line.h"

#include <algorithm>
#include <limits>

#include "protocol/io/hex.h"

namespace tickbox {
namespace {

bool has_two_parts(InputKind kind) {
  return kind == InputKind::kVector || kind == InputKind::kPoint;
}

// Inputs are nearly all of the traffic, so they are bare lists of numbers.
void write_input(JsonWriter& json, Tick tick, const InputCommand& input, const Game& game) {
  json.begin_list().value(input.player);
  input.seen ? json.value(tick - std::clamp(*input.seen, -kMaxTick, tick)) : json.null();
  for (const InputChange& change : input.changes) {
    json.value(change.input).value(change.value.x);
    if (has_two_parts(game.inputs[change.input].kind)) json.value(change.value.y);
  }
  json.end_list();
}

InputCommand read_input(const Field& list, Tick tick, const Game& game) {
  std::size_t next = 0;
  const auto take = [&] {
    if (next == list.list().size()) list.fail("ends in the middle of an input");
    return list.item(next++);
  };
  const auto take_real = [&] {
    constexpr double kLargest = std::numeric_limits<float>::max();
    return take().real(-kLargest, kLargest);
  };

  InputCommand input{static_cast<PlayerId>(take().integer(1, ~PlayerId{0})), {}, {}};
  if (const Field lag = take(); !lag.value().is_null())
    input.seen = tick - lag.integer(0, 2 * kMaxTick);
  while (next < list.list().size()) {
    InputChange& change = input.changes.emplace_back();
    change.input = static_cast<std::uint32_t>(take().integer(0, std::ssize(game.inputs) - 1));
    change.value.x = take_real();
    if (has_two_parts(game.inputs[change.input].kind)) change.value.y = take_real();
  }
  return input;
}

}  // namespace

void write_tick_line(std::string& out, Tick tick, std::uint64_t hash,
                     std::span<const Command> commands, const Game& game) {
  JsonWriter json(out);
  json.begin_line("tick").field("tick", tick).key("hash").hash(hash);
  if (!commands.empty()) {
    json.key("commands").begin_list();
    for (const Command& command : commands) {
      if (const auto* input = std::get_if<InputCommand>(&command)) {
        write_input(json, tick, *input, game);
      } else {
        write_command(json.begin_object(), tick, command, game);
        json.end_object();
      }
    }
    json.end_list();
  }
  json.end_line();
}

ConfirmedTick read_tick_line(const Field& line, const Game& game) {
  ConfirmedTick read{
      line.required("tick").integer(1, kMaxTick), from_hex(line.required("hash").text()), {}};
  if (const std::optional<Field> commands = line.find("commands")) {
    commands->each_item([&](const Field& command) {
      read.commands.push_back(command.value().as<Value::List>() != nullptr
                                  ? Command(read_input(command, read.tick, game))
                                  : read_command(command, game).command);
    });
  }
  return read;
}

}  // namespace tickbox
