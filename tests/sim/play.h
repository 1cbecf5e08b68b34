#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "protocol/game/load.h"
#include "protocol/json/parse.h"
#include "protocol/stream/commands.h"
#include "protocol/stream/events.h"
#include "sim/simulation.h"

namespace tickbox {

/// `members` are a game file's, without its braces and version.
inline std::shared_ptr<const Game> game_with(const std::string& members,
                                             const std::string& script = "") {
  const std::string scripts = script.empty() ? "" : R"("scripts": ["lib.lua"], )";
  const std::string text = R"({"tickbox": 1, )" + scripts + members + '}';
  return load_game_files({"game.json", {{"game.json", text}, {"lib.lua", script}}}).game;
}

/// A small game in play, and all that has happened in it.
class Play {
 public:
  using Lines = std::vector<std::string>;

  explicit Play(const std::string& members = "", const std::string& script = "")
      : game(game_with(members, script)), simulation(game, 0) {
    note_events();
  }

  /// Each command is the members of a line of an input log, without its tick.
  Play& step(const Lines& lines = {}) {
    std::vector<Command> commands;
    for (const std::string& line : lines) {
      const Value value = parse_json(R"({"tick": 1, )" + line + '}');
      commands.push_back(read_command(Field(value), *game).command);
    }
    simulation.step(commands);
    note_events();
    return *this;
  }

  Play& until(Tick tick) {
    while (simulation.tick() < tick && !simulation.ending()) step();
    return *this;
  }

  Play& run(const std::string& lua) { return step({R"("type": "do", "lua": )" + to_json(lua)}); }

  /// Takes a tick. Gives what the statements return, as JSON, or else "error: " and the message.
  std::string result_of(const std::string& statements) {
    run("local function body() " + statements + " end world.emit('=', {result = body()})");
    for (const Event& event : simulation.events()) {
      if (const auto* error = std::get_if<ScriptErrorEvent>(&event))
        return "error: " + error->message;
      const auto* custom = std::get_if<CustomEvent>(&event);
      if (custom == nullptr || custom->name != "=") continue;
      const Value* result = custom->data.find("result");
      return result != nullptr ? to_json(*result) : "nil";
    }
    return "nothing";
  }
  std::string value_of(const std::string& expression) { return result_of("return " + expression); }

  /// The lines of the events of one type.
  Lines lines_of(const std::string& type) const {
    Lines found;
    for (const auto& [tick, event] : history_) {
      if (kEventTypes[type_of(event)] != type) continue;
      write_event(found.emplace_back(), tick, event, Privacy::kAll);
    }
    return found;
  }

  /// "TICK NAME" for each `world.emit`.
  Lines said() const {
    Lines found;
    for (const auto& [tick, event] : history_) {
      if (const auto* custom = std::get_if<CustomEvent>(&event);
          custom != nullptr && custom->name != "=") {
        found.push_back(std::to_string(tick) + ' ' + custom->name);
      }
      if (const auto* error = std::get_if<ScriptErrorEvent>(&event)) {
        found.push_back(std::to_string(tick) + " error: " + error->message);
      }
    }
    return found;
  }

  void save_and_restore() { simulation = Simulation::restore(game, simulation.save()); }

  static std::string player_does(const std::string& type, int player,
                                 const std::string& more = "") {
    return R"("type": ")" + type + R"(", "player": )" + std::to_string(player) +
           (more.empty() ? "" : ", " + more);
  }
  static std::string join(int player) { return player_does("join", player); }
  static std::string input(int player, const std::string& members) {
    return player_does("input", player, R"("input": {)" + members + '}');
  }

  std::shared_ptr<const Game> game;
  Simulation simulation;

 private:
  void note_events() {
    for (const Event& event : simulation.events()) history_.emplace_back(simulation.tick(), event);
  }

  std::vector<std::pair<Tick, Event>> history_;
};

/// Lua, and what it comes to.
struct LuaCase {
  const char* statements;
  const char* result;  // for an error, a part of the message after "error: "
};

/// Each case gets a match of its own.
inline void expect_results(std::initializer_list<LuaCase> cases, const std::string& members = "",
                           const std::string& script = "") {
  constexpr std::string_view kError = "error: ";
  for (const LuaCase& each : cases) {
    const std::string result =
        Play(members, script).step({Play::join(1)}).result_of(each.statements);
    if (std::string_view(each.result).starts_with(kError)) {
      EXPECT_THAT(result, testing::AllOf(testing::StartsWith("error: "),
                                         testing::HasSubstr(each.result + kError.size())))
          << each.statements;
    } else {
      EXPECT_EQ(result, each.result) << each.statements;
    }
  }
}

}  // namespace tickbox
