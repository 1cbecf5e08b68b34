#include "protocol/stream/commands.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/model/reading/field_table.h"
#include "sim/world/entity/inputs.h"

namespace tickbox {
namespace {

/// In the order of Command's alternatives.
constexpr std::string_view kCommandTypes[] = {"join",  "leave",   "disconnect", "reconnect",
                                              "input", "message", "do"};

constexpr double kAnyNumber = std::numeric_limits<double>::max();

/// Flushes tiny numbers and -0 to zero, since not all of them survive a round trip through text.
float input_number(double number) {
  return std::abs(number) < 1e-20 ? 0 : static_cast<float>(number);
}

Vec2 read_input_value(const Field& field, InputKind kind) {
  if (kind == InputKind::kButton) return {field.boolean() ? 1.0F : 0.0F, 0};
  if (kind == InputKind::kAxis) return axis_input(field.number(-kAnyNumber, kAnyNumber));
  const auto* pair = field.value().as<Value::List>();
  if (pair == nullptr || pair->size() != 2) field.expected("two numbers, [x, y]");
  const double x = field.item(0).number(-kAnyNumber, kAnyNumber);
  return pair_input(x, field.item(1).number(-kAnyNumber, kAnyNumber));
}

PlayerId read_player_id(const Field& line) {
  return static_cast<PlayerId>(line.required("player").integer(1, ~PlayerId{0} - 1));
}

JoinCommand read_join(const Field& line) {
  constexpr std::string_view kKeys[] = {"type", "tick", "player", "name", "vars"};
  line.allow_only(kKeys);
  JoinCommand join{read_player_id(line), {}, {}};
  if (const std::optional<Field> name = line.find("name")) join.name = name->text();
  if (const std::optional<Field> vars = line.find("vars")) read_vars(*vars, join.vars);
  return join;
}

template <class PlayerCommand>
PlayerCommand read_player_command(const Field& line) {
  constexpr std::string_view kKeys[] = {"type", "tick", "player"};
  line.allow_only(kKeys);
  return {read_player_id(line)};
}

InputCommand read_input_command(const Field& line, const Game& game) {
  constexpr std::string_view kKeys[] = {"type", "tick", "player", "input", "seen", "seq"};
  line.allow_only(kKeys);
  InputCommand input{read_player_id(line), read_input_changes(line.required("input"), game), {}};
  if (const std::optional<Field> seen = line.find("seen")) {
    input.seen = seen->integer(std::numeric_limits<Tick>::min(), std::numeric_limits<Tick>::max());
  }
  return input;
}

MessageCommand read_message_command(const Field& line) {
  constexpr std::string_view kKeys[] = {"type", "tick", "player", "name", "data"};
  line.allow_only(kKeys);
  const std::optional<Field> data = line.find("data");
  return {read_player_id(line), line.required("name").text(), data ? data->value() : Value()};
}

DoCommand read_do(const Field& line) {
  constexpr std::string_view kKeys[] = {"type", "tick", "lua"};
  line.allow_only(kKeys);
  return {line.required("lua").lines()};
}

}  // namespace

Vec2 axis_input(double number) { return {input_number(std::clamp(number, -1.0, 1.0)), 0}; }

Vec2 pair_input(double x, double y) {
  // Scales down a vector whose squared length would overflow a float, keeping its direction.
  constexpr double kLongest = 1e15;
  const double longest = std::max(std::abs(x), std::abs(y));
  const double divisor = longest > kLongest ? longest / (kLongest / 2) : 1;
  return {input_number(x / divisor), input_number(y / divisor)};
}

std::vector<InputChange> read_input_changes(const Field& input, const Game& game) {
  std::vector<InputChange> changes;
  changes.reserve(input.object().size());
  input.each_member([&](const Field& field) {
    const std::optional<std::uint32_t> place = find_input(game, field.key());
    if (!place) field.fail(unknown_name("input", field.key(), names_of(game.inputs)));
    changes.push_back({*place, read_input_value(field, game.inputs[*place].kind)});
  });
  return changes;
}

TimedCommand read_command(const Field& line, const Game& game) {
  const std::string_view type =
      kCommandTypes[line.required("type").choice(kCommandTypes, "command")];
  const auto at_its_tick = [&line](Command command) -> TimedCommand {
    return {line.required("tick").integer(1, kMaxTick), std::move(command)};
  };
  if (type == "input") return at_its_tick(read_input_command(line, game));
  if (type == "join") return at_its_tick(read_join(line));
  if (type == "leave") return at_its_tick(read_player_command<LeaveCommand>(line));
  if (type == "disconnect") return at_its_tick(read_player_command<DisconnectCommand>(line));
  if (type == "reconnect") return at_its_tick(read_player_command<ReconnectCommand>(line));
  if (type == "message") return at_its_tick(read_message_command(line));
  return at_its_tick(read_do(line));
}

void write_input_members(JsonWriter& json, const InputCommand& input, const Game& game) {
  json.key("input").begin_object();
  for (const InputChange& change : input.changes) {
    const InputDef& def = game.inputs[change.input];
    json.key(def.name);
    switch (def.kind) {
      case InputKind::kButton: json.value(change.value.x != 0); break;
      case InputKind::kAxis: json.value(change.value.x); break;
      default: json.value(change.value);
    }
  }
  json.end_object();
  if (input.seen) json.field("seen", *input.seen);
}

void write_command(JsonWriter& json, Tick tick, const Command& command, const Game& game) {
  json.field("type", kCommandTypes[command.index()]).field("tick", tick);
  if (const auto* script = std::get_if<DoCommand>(&command)) {
    json.field("lua", script->lua);
    return;
  }
  json.field("player", player_of(command));
  if (const auto* input = std::get_if<InputCommand>(&command)) {
    write_input_members(json, *input, game);
  } else if (const auto* join = std::get_if<JoinCommand>(&command)) {
    if (!join->name.empty()) json.field("name", join->name);
    const auto* vars = join->vars.as<Value::Object>();
    if (vars != nullptr && !vars->empty()) json.field("vars", join->vars);
  } else if (const auto* message = std::get_if<MessageCommand>(&command)) {
    json.field("name", message->name);
    if (!message->data.is_null()) json.field("data", message->data);
  }
}

PlayerId player_of(const Command& command) {
  const auto player = [](const auto& each) -> PlayerId {
    if constexpr (requires { each.player; }) return each.player;
    return 0;
  };
  return std::visit(player, command);
}

}  // namespace tickbox
