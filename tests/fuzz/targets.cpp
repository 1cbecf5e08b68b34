#include "tests/fuzz/targets.h"

#include "protocol/json/parse.h"
#include "protocol/maps/tiled.h"
#include "protocol/recording/recover.h"
#include "protocol/scenario/scenario.h"
#include "protocol/stream/snapshot.h"
#include "protocol/wire/auth/join_token.h"
#include "protocol/wire/messages/client_message.h"
#include "protocol/wire/messages/plain_input.h"
#include "protocol/wire/messages/wire_error.h"
#include "tests/protocol/court.h"

namespace tickbox {
namespace {

/// Small enough for what compressed data may unpack to.
constexpr std::size_t kFuzzBytes = std::size_t{1} << 20;

template <class Refusal, class Action>
bool accepted(Action action) {
  try {
    action();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

void insist(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

/// What a parser accepts must be fit to simulate, to show and to save.
void exercise(Simulation& simulation, const std::shared_ptr<const Game>& game) {
  const Command join = JoinCommand{simulation.world().last_player_id() + 1, "", {}};
  simulation.step({&join, 1});
  simulation.step();
  std::string line;
  write_snapshot(line, simulation, Privacy::kAll);
  insist(line.find("\"position\":[null") == std::string::npos, "a position is not finite");
  insist(accepted<BadSave>([&] {
           insist(Simulation::restore(game, simulation.save()).hash() == simulation.hash(),
                  "a restored state has another hash");
         }),
         "a saved state cannot be restored");
}

void compare_short_cut(std::string_view line, const Game& game) {
  const std::optional<InputMessage> plain = read_plain_input(line, game);
  if (!plain) return;
  // A tab is white space to the parser, but makes the fast path decline the message.
  const ClientMessage parsed = read_client_message(std::string(line) + '\t', &game);
  insist(*plain == std::get<InputMessage>(parsed), "the short cut read an input differently");
}

bool fuzz_wire(std::string_view bytes) {
  const Game& game = *court().game;
  compare_short_cut(bytes, game);
  accepted<WireError>([&] { read_client_message(bytes, nullptr); });
  return accepted<WireError>([&] {
    const ClientMessage message = read_client_message(bytes, &game);
    const auto* input = std::get_if<InputMessage>(&message);
    const auto* note = std::get_if<MatchMessage>(&message);
    if (input == nullptr && note == nullptr) return;
    // What a client says must come back from the recording exactly.
    const Command command = input != nullptr ? Command(InputCommand{1, input->changes, input->seen})
                                             : MessageCommand{1, note->name, note->data};
    std::string line;
    const std::uint32_t sum = write_command_line(line, 1, command, {}, game, 0);
    const Value value = parse_json(line, kMaxOutputJsonDepth);
    const Command read = read_command(Field(value), game).command;
    insist(write_command_line(line, 1, read, {}, game, 0) == sum,
           "a command changed in a recording");
  });
}

bool fuzz_game(std::string_view bytes) {
  GameFiles files = *court().files;
  files.contents[files.main] = bytes;
  LoadedGame loaded;
  if (!accepted<InputError>([&] { loaded = load_game_files(std::move(files)); })) return false;
  Simulation simulation(loaded.game, 0);
  exercise(simulation, loaded.game);
  return true;
}

bool fuzz_map(std::string_view bytes) {
  // A map may name itself as a tileset or a template, which reaches those readers too. What
  // follows a form feed is its project.
  const std::size_t feed = bytes.find('\f');
  GameFiles files{"", {{"m", std::string(bytes.substr(0, feed))}}};
  if (feed != std::string_view::npos) files.contents["m.tiled-project"] = bytes.substr(feed + 1);
  GameFileSource source(files);
  source.charge(kMaxGameBytes - 4 * kFuzzBytes);
  return accepted<InputError>([&] {
    for (const EntityDef& entity : load_map({"m", {"walls"}, {}}, *court().game, source).entities) {
      if (entity.body.colliders) make_compound_shape(entity.body.colliders, entity.body.scale);
    }
  });
}

/// One that does not embed its game would look on the disk, so it is not tried.
void read_embedding_scenario(std::string_view text) {
  const Value root = parse_json(text);
  const Value* game = root.find("game");
  if (root.find("files") == nullptr || game == nullptr || game->as<std::string>() == nullptr) {
    throw InputError("it does not embed its game");
  }
  load_scenario(std::string(text), "s");
}

/// Every file that holds commands: a recording, a typed log and a scenario.
bool fuzz_recording(std::string_view bytes) {
  RecordingText text;
  if (!accepted<InputError>([&] { text = recording_text("r", std::string(bytes), kFuzzBytes); }))
    return false;
  accepted<InputError>([&] { recover("r", text.lines); });
  accepted<InputError>([&] {
    Replay replay(text, nullptr, Replay::Checks::kOff);
    for (const Tick tick : {4, 12, 0}) replay.seek(tick);
  });
  return accepted<InputError>(
             [&] { read_input_log(text, *court().game, [](const std::string&) {}); }) ||
         accepted<InputError>([&] { read_embedding_scenario(text.lines); });
}

bool fuzz_checkpoint(std::string_view bytes) {
  std::optional<Simulation> simulation;
  if (!accepted<BadSave>([&] { simulation = Simulation::restore(court().game, bytes); }))
    return false;
  exercise(*simulation, court().game);
  return true;
}

/// The bytes as a token, and then as its header and claims, a line each, which are signed for it.
bool fuzz_token(std::string_view bytes) {
  const auto admits = [](std::string_view token) {
    return accepted<WireError>([&] { read_join_token(token, "secret", 1000); });
  };
  insist(!admits(bytes), "a token was forged");
  const std::size_t cut = std::min(bytes.find('\n'), bytes.size());
  return admits(sign_token(bytes.substr(cut), "secret", bytes.substr(0, cut)));
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr FuzzTarget kTargets[] = {
      {"wire", fuzz_wire},
      {"game", fuzz_game},
      {"map", fuzz_map},
      {"recording", fuzz_recording},
      {"checkpoint", fuzz_checkpoint},
      {"token", fuzz_token},
  };
  return kTargets;
}

}  // namespace tickbox
