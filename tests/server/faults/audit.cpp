#include "tests/server/faults/audit.h"

#include <algorithm>
#include <set>

#include "protocol/json/parse.h"
#include "protocol/recording/reader.h"
#include "tests/server/faults/client_auditor.h"
#include "tests/server/virtual/invariant.h"

namespace tickbox {
namespace {

class InputLedger {
 public:
  /// The inputs among one tick's commands, but for those that the simulation refused.
  std::vector<AppliedInput> enter(std::span<const Command> commands,
                                  std::span<const Refusal> refusals) {
    std::vector<AppliedInput> inputs;
    for (const Command& command : commands) {
      const auto* input = std::get_if<InputCommand>(&command);
      const auto refuses = [&](const Refusal& one) { return &commands[one.command] == &command; };
      if (input == nullptr || std::any_of(refusals.begin(), refusals.end(), refuses)) continue;
      const auto seq = static_cast<std::int64_t>(input->changes.back().value.x);  // its tag
      check_invariant(applied_.emplace(input->player, seq).second,
                      "an input is applied at most once", "seq " + std::to_string(seq));
      inputs.push_back({input->player, seq});
    }
    return inputs;
  }

 private:
  std::set<std::pair<PlayerId, std::int64_t>> applied_;
};

void check_tick_was_clean(const Simulation& simulation, const RecordedTick& recorded) {
  check_invariant(simulation.hash() == recorded.hash, "a replay has the hashes that were recorded");
  for (const Event& event : simulation.events()) {
    const auto* error = std::get_if<ScriptErrorEvent>(&event);
    check_invariant(error == nullptr, "the game's rules run",
                    error != nullptr ? error->message : "");
  }
}

void check_result(const VirtualFile& file, const std::optional<RoomEnd>& end) {
  constexpr std::string_view kPosted = "each recorded end is posted, once, with its private keys";
  if (file.abandoned) return check_invariant(file.results.size() <= 1, kPosted);
  check_invariant(end && file.results.size() == 1, kPosted);
  const Value result = parse_json(file.results.front());
  const Value* outcome = result.find("result");
  check_invariant(*result.find("tick") == Value(end->tick) &&
                      *result.find("reason") == Value(end->reason) &&
                      (outcome != nullptr ? *outcome : Value()) == end->result,
                  kPosted, file.results.front());
}

void check_shares(std::span<const Command> commands, const ServerSettings& settings) {
  std::map<PlayerId, int> requests;
  for (const Command& command : commands) {
    const auto* message = std::get_if<MessageCommand>(&command);
    if (message == nullptr && !std::holds_alternative<InputCommand>(command)) continue;
    check_invariant(message == nullptr || message->name != "unheard",
                    "a message that no rule hears is not recorded");
    check_invariant(settings.clock == ClockKind::kLockstep ||
                        ++requests[player_of(command)] <= settings.limits.messages_per_tick,
                    "a tick takes only so many of one player's inputs and messages");
  }
}

constexpr std::string_view kDoRunsOnce =
    "an answered `do` runs once, in the tick that was promised";

void check_dos(const PromisedTicks& dos, Tick tick, std::span<const Command> commands) {
  for (const auto& promise : dos) {
    const auto runs = std::ranges::count_if(commands, [&](const Command& command) {
      const auto* done = std::get_if<DoCommand>(&command);
      return done != nullptr && done->lua == promise.first;
    });
    check_invariant(runs == (promise.second == tick ? 1 : 0), kDoRunsOnce, promise.first);
  }
}

/// Keeps where each player's entity is, or was when it despawned.
void follow_players(const World& world, std::map<PlayerId, Vec2>& centres, FaultTally& tally) {
  for (const Event& event : world.events()) {
    const auto* despawn = std::get_if<DespawnEvent>(&event);
    if (despawn != nullptr && despawn->prefab == "hero") {
      const Entity& hero = *world.entity(despawn->entity);
      centres[hero.owner] = world.position(hero);
    }
    const auto* change = std::get_if<PlayerEvent>(&event);
    if (change != nullptr && change->player >= kFirstBotId &&
        change->kind == PlayerEvent::Kind::kLeave) {
      ++tally[change->kicked_for ? "bots kicked" : "bots that gave up their seat"];
    }
  }
  for (const Player* player : world.players()) {
    if (player->entity != 0) centres[player->id] = world.position(*world.entity(player->entity));
  }
}

Places places_in(const World& world) {
  Places places;
  for (const Entity* actor : world.actors()) places[actor->id] = world.position(*actor);
  return places;
}

void add_spawns(Places& places, const World& world) {
  for (const Event& event : world.events()) {
    if (const auto* spawn = std::get_if<SpawnEvent>(&event))
      places[spawn->entity] = spawn->position;
  }
}

}  // namespace

Tick audit_recording(const VirtualFile& file, const ServerSettings& settings,
                     std::span<const ConnectionRecord> connections, const PromisedTicks& dos,
                     FaultTally& tally) {
  std::vector<ClientAuditor> auditors;
  for (const ConnectionRecord& record : connections) {
    if (record.connection->recording() == &file) auditors.emplace_back(record, settings);
  }
  // A resume token is its room's name, a dot and the secret.
  check_invariant(file.bytes.find('"' + file.room + '.') == std::string::npos,
                  "a recording holds no resume token");

  Tick ticks = 0;
  if (file.bytes.find('\n') != std::string::npos) {
    RecordingReader reader({file.room, file.bytes});
    Simulation simulation = reader.header().start();
    InputLedger ledger;
    RecordedTick recorded;
    std::vector<AppliedInput> inputs;
    std::map<PlayerId, Vec2> centres;
    Places earlier;
    for (;; ++ticks) {
      follow_players(simulation.world(), centres, tally);
      ReplayedTick tick{simulation, inputs, recorded.last_offset, std::nullopt, centres,
                        earlier,    tally};
      for (ClientAuditor& auditor : auditors) auditor.follow(tick);
      if (!reader.read_tick(recorded)) break;
      earlier = places_in(simulation.world());
      simulation.step(recorded.commands);
      add_spawns(earlier, simulation.world());
      check_tick_was_clean(simulation, recorded);
      check_shares(recorded.commands, settings);
      check_dos(dos, simulation.tick(), recorded.commands);
      inputs = ledger.enter(recorded.commands, simulation.refusals());
    }
    check_invariant(file.abandoned || reader.end().has_value(), "a room that ends records its end");
    check_result(file, reader.end());
  }
  for (const ClientAuditor& auditor : auditors) auditor.finish();
  return ticks;
}

}  // namespace tickbox
