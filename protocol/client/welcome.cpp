#include "protocol/client/welcome.h"

#include "protocol/client/members.h"
#include "protocol/stream/commands.h"
#include "protocol/sync/sync_line.h"

namespace tickbox::client {
namespace {

Game read_facts(const Field& line) {
  Game game;
  game.name = line.required("game").text();
  game.tick_rate = static_cast<int>(line.required("tick_rate").integer(1, 1000));
  game.snapshot_rate = static_cast<int>(line.required("snapshot_rate").integer(1, game.tick_rate));
  game.units_per_meter = line.required("units_per_meter").positive();
  game.gravity = line.required("gravity").vector();
  game.sleep = false;  // the server's body may be awake when a replica's would sleep
  line.required("layers").each_item([&](const Field& layer) {
    if (game.layers.size() == 32) layer.fail("is past the limit of 32 layers");
    game.layers.push_back({layer.required("name").text(), read_id(layer.required("mask"))});
  });
  line.required("inputs").each_member([&](const Field& kind) {
    game.inputs.push_back({std::string(kind.key()),
                           static_cast<InputKind>(kind.choice(kInputNames, "kind of input"))});
  });
  if (line.find("prediction")) game.prediction = read_sync_level(line);
  return game;
}

void list_paused(const Field& state, std::set<std::string, std::less<>>& paused) {
  if (state.find("simulate") && !flag(state, "simulate"))
    paused.insert(text_or_empty(state, "name"));
  if (const std::optional<Field> inner = state.find("states")) {
    inner->each_item([&](const Field& each) { list_paused(each, paused); });
  }
}

}  // namespace

Welcome::Welcome(const Field& line)
    : facts(std::make_shared<const Game>(read_facts(line))),
      game_version(text_or_empty(line, "game_version")),
      player(id_or_none(line, "player")),
      resume(text_or_empty(line, "resume")),
      seq(line.required("seq").integer(0, std::int64_t{1} << 53)),
      tick(line.required("tick").integer(0, kMaxTick)),
      real_clock(line.required("clock").text() == "real") {
  const std::optional<Field> index = line.find("match_machine");
  if (!index) return;
  const Field machines = line.required("machines");
  const Field machine =
      machines.item(static_cast<std::size_t>(index->integer(0, std::ssize(machines.list()) - 1)));
  // A machine with no states shows no `state`, whatever its name.
  if (!machine.find("states") && machine.find("simulate")) paused_states.insert("");
  list_paused(machine, paused_states);
}

}  // namespace tickbox::client
