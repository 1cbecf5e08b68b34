#include "protocol/embed/step_lines.h"

#include <algorithm>

#include "protocol/json/parse.h"
#include "protocol/stream/commands.h"
#include "protocol/stream/events.h"

namespace tickbox {
namespace {

Command command_for_tick(std::string_view line, Tick tick, const Game& game) {
  Value fields = parse_json(line);
  if (fields.as<Value::Object>() == nullptr) throw InputError("a command must be a JSON object");
  if (fields.find("tick") == nullptr) fields.set("tick", tick);
  TimedCommand timed = read_command(Field(fields), game);
  if (timed.tick != tick) throw InputError("this step is tick " + std::to_string(tick));
  return std::move(timed.command);
}

}  // namespace

std::vector<Command> read_step_commands(std::string_view lines, const Simulation& simulation) {
  std::vector<Command> commands;
  for (std::size_t number = 1; !lines.empty(); ++number) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    try {
      commands.push_back(command_for_tick(line, simulation.tick() + 1, simulation.game()));
    } catch (const std::runtime_error& error) {
      throw InputError("line " + std::to_string(number) + ": " + error.what());
    }
  }
  return commands;
}

void write_step_events(std::string& out, const Simulation& simulation) {
  const Tick tick = simulation.tick();
  write_events_and_log(out, tick, simulation.events(), simulation.log());
  JsonWriter json(out);
  for (const Refusal& refusal : simulation.refusals()) {
    json.begin_line("error").field("tick", tick).field("code", "refused");
    json.field("command", refusal.command + 1).field("message", refusal.reason).end_line();
  }
  if (simulation.ending()) {
    write_end(json.begin_object(), end_of(simulation, ""), Privacy::kAll);
    json.end_line();
  }
}

}  // namespace tickbox
