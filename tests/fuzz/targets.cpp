#include "tests/fuzz/targets.h"

#include "protocol/json/bytes.h"
#include "protocol/json/parse.h"
#include "protocol/maps/tiled.h"
#include "protocol/recording/recover.h"
#include "protocol/scenario/scenario.h"
#include "protocol/stream/snapshot.h"
#include "protocol/wire/client_message.h"
#include "protocol/wire/join_token.h"
#include "protocol/wire/secrets.h"
#include "protocol/wire/wire_error.h"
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

bool fuzz_wire(std::string_view bytes) {
  const Game& game = *court().game;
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
    const Value value = parse_json(line, kMaxRecordingDepth);
    const Command read = read_command(Field(value), game).command;
    insist(write_command_line(line, 1, read, {}, game, 0) == sum,
           "a command changed in a recording");
  });
}

std::vector<std::string> wire_seeds() {
  return {
      R"({"type":"join","room":"a","game":"b","name":"ż","spectate":false,"snapshots":"delta",)"
      R"("events":["score"],"token":"t","resume":"r"})",
      R"({"type":"input","seq":1,"tick":2,"seen":1,"input":{"move":[0.5,-1e-3],"kick":true,"lean":1,"aim":[3,4]}})",
      R"({"type":"message","name":"chat","data":{"a":[1,2.0,null,"\u0041\n"]}})",
      R"({"type":"advance","to":5})",
      R"({"type":"ping","id":[1]})",
      R"({"type":"leave"})"};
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

std::vector<std::string> game_seeds() {
  return {
    court().files->contents.at("court.json"),
    R"({"tickbox":1,"name":"a","tick_rate":30,"snapshot_rate":9,"units_per_meter":2,"gravity":[0,-9],
      "sleep":false,"seed":3,"inputs":{"jump":"button"},"players":{"prefab":"p","view":5},
      "viewer":{"y":"up","camera":{"size":[1,1]},"keys":{"jump":["Space"]}},
      "machines":{"m":{"initial":"a","states":{"a":{"exit":"self:send('s')",
    "rules" : [ {"every" : 0, "if" : "true", "to" : "b"} ]
  },
         "b" : {
    "rules" : [ {"on" : "signal", "name" : "s", "do" : ["self.scale = 2"]} ]
  }
}
}
}
,
      "match":{"vars":{"v":1},"machine":{"initial":"s","states":{"s":{"simulate":true}}}},
      "prefabs":{"p":{"body":"character","colliders":[{"capsule":[1,0.5]}],"controller":{"type":"platformer","speed":3}}},
      "entities":[{"name":"a","body":"dynamic","mass":2,"angle":1,"bullet":true,"velocity":[9,0],"machine":"m",
        "colliders":[{"polygon":[[0,0],[2,0],[1,1],[2,2],[0,2]],"friction":1,"density":2}],"controller":{"type":"car","grip":2}},
        {"name":"b","body":"kinematic","angular_velocity":1,"scope":"s","scale":2,
        "colliders":[{"chain":[[-3,-1],[3,-1],[4,0]],"one_way":[0,1],"offset":[0,0.5]}]}],
      "joints":[{"type":"prismatic","a":"a","b":"b","axis":[1,1],"anchor_a":[1,0],"limits":[0,1],
        "motor":{"speed":1,"max_force":2},"spring":{"hertz":2,"damping":1}}]
})"};
}

bool fuzz_map(std::string_view bytes) {
  // A map may name itself as a tileset or a template, which reaches those readers too.
  GameFiles files{"", {{"m", std::string(bytes)}}};
  GameFileSource source(files);
  source.charge(kMaxGameBytes - 4 * kFuzzBytes);
  return accepted<InputError>([&] {
    for (const EntityDef& entity : load_map({"m", {"walls"}, {}}, *court().game, source)) {
      if (entity.body.colliders) make_figure(entity.body.colliders, entity.body.scale);
    }
  });
}

std::vector<std::string> map_seeds() {
  const std::string cells("\1\0\0\0\2\0\0\xa0\0\0\0\0\1\0\0\x40", 16);
  return {
      court().files->contents.at("court.tmx"),
      R"(<map orientation="orthogonal" tilewidth="8" tileheight="8" infinite="1">
      <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="4"><tileoffset x="1" y="2"/><tile id="1"><objectgroup>
        <object x="0" y="0"><polygon points="0,0 8,0 0,8"/></object></objectgroup></tile></tileset>
      <group name="walls" offsetx="3"><layer name="a"><data encoding="base64" compression="zstd">
        <chunk x="-2" y="0" width="2" height="2">)" +
          to_base64(zstd_compress(cells)) + R"(</chunk></data></layer>
      <objectgroup name="b"><object x="1" y="1" width="4" height="6" rotation="30"><ellipse/></object>
        <object gid="2" x="5" y="5" width="16" height="8"/><object x="2" y="2"><polyline points="0,0 4,1 8,0"/></object>
        <object name="c" class="coin" x="4" y="4"><point/><properties><property name="n" type="int" value="3"/></properties></object>
      </objectgroup></group></map>)",
      R"({"type":"map","orientation":"orthogonal","tilewidth":8,"tileheight":8,"width":2,"height":2,
      "tilesets":[{"firstgid":1,"tilewidth":8,"tileheight":8,"tilecount":4,"tiles":[{"id":1,"objectgroup":{"objects":[{"x":0,"y":0,"width":4,"height":4}]}}]}],
      "layers":[{"type":"tilelayer","name":"walls","width":2,"height":2,"data":[1,0,2,1]},
        {"type":"tilelayer","name":"b","width":2,"height":2,"encoding":"base64","compression":"gzip","data":")" +
          to_base64(gzip_compress(cells)) + R"("},
        {"type":"objectgroup","name":"c","objects":[{"type":"ball","x":1,"y":1,"properties":[{"name":"a","type":"bool","value":true}]}]}]})"};
}

/// Every file that holds commands: a recording, a typed log and a scenario.
bool fuzz_recording(std::string_view bytes) {
  RecordingText text;
  if (!accepted<InputError>([&] { text = recording_text("r", std::string(bytes), kFuzzBytes); }))
    return false;
  const bool is_log =
      accepted<InputError>([&] { read_input_log(text, *court().game, [](const std::string&) {}); });
  const bool is_scenario = accepted<InputError>([&] {
    // One that does not embed its game would look on the disk.
    const Value root = parse_json(text.lines);
    const Value* game = root.find("game");
    if (root.find("files") == nullptr || game == nullptr || game->as<std::string>() == nullptr) {
      throw InputError("it does not embed its game");
    }
    load_scenario(std::string(text.lines), "s");
  });
  accepted<InputError>([&] { recover("r", text.lines); });
  accepted<InputError>([&] {
    Replay replay(text, nullptr, Replay::Checks::kOff);
    for (const Tick tick : {4, 12, 0}) replay.seek(tick);
  });
  return is_log || is_scenario;
}

std::vector<std::string> recording_seeds() {
  const LoadedGame game = load_game_text(
      R"({"tickbox":1,"inputs":{"move":"vector","lean":"axis","aim":"point","kick":"button"}})");
  const std::string recording = record_court(12, game).text;
  return {
      recording, zstd_compress(recording), gzip_compress(recording),
      read_file(kCourtFolder + "moves.jsonl"),
      R"({"game":"g","files":{"g":"{\"tickbox\":1}"},"ticks":3,"seed":1,"vars":{},"commands":[{"type":"join","tick":1,"player":1}],
      "expect":[{"at":1,"entity":"a","has":{"b":[1]},"within":1},{"from":0,"to":2,"event":{"type":"join","between":["a",2]},"count":{"min":1}}]})"};
}

bool fuzz_checkpoint(std::string_view bytes) {
  std::optional<Simulation> simulation;
  if (!accepted<BadSave>([&] { simulation = Simulation::restore(court().game, bytes); }))
    return false;
  exercise(*simulation, court().game);
  return true;
}

std::vector<std::string> checkpoint_seeds() {
  std::vector<std::string> states;
  Simulation simulation(court().game, 0);
  for (Tick tick = 1; tick <= 60; ++tick) {
    simulation.step(court_moves().at(tick));
    if (tick % 6 == 0) states.push_back(simulation.save());
  }
  return states;
}

/// The bytes as a token, and then as its header and claims, a line each, which are signed for it.
bool fuzz_token(std::string_view bytes) {
  const auto admits = [](std::string_view token) {
    return accepted<WireError>([&] { read_join_token(token, "secret", 1000); });
  };
  insist(!admits(bytes), "a token was forged");
  const std::size_t cut = std::min(bytes.find('\n'), bytes.size());
  const std::string body = to_base64(bytes.substr(0, cut), Base64::kUrl) + "." +
                           to_base64(bytes.substr(cut), Base64::kUrl);
  return admits(body + "." + to_base64(hmac_sha256("secret", body), Base64::kUrl));
}

std::vector<std::string> token_seeds() {
  return {R"({"alg":"HS256","typ":"JWT"})"
          "\n"
          R"({"room":"a","exp":2000,"nbf":1.5,"name":"ann","vars":{"team":1},"spectate":true})"};
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr FuzzTarget kTargets[] = {
      {"wire", fuzz_wire, wire_seeds},
      {"game", fuzz_game, game_seeds},
      {"map", fuzz_map, map_seeds},
      {"recording", fuzz_recording, recording_seeds},
      {"checkpoint", fuzz_checkpoint, checkpoint_seeds},
      {"token", fuzz_token, token_seeds},
  };
  return kTargets;
}

}  // namespace tickbox
