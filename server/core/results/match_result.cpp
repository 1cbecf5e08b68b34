#include "server/core/results/match_result.h"

#include "protocol/io/base64.h"
#include "protocol/json/parse.h"
#include "protocol/wire/auth/secrets.h"
#include "sim/model/reading/field.h"
#include "sim/world/world.h"

namespace tickbox {
namespace {

void write_standings(JsonWriter& json, const World& world) {
  json.field("score", world.match().score).key("standings").begin_list();
  for (const Player* player : world.players()) {
    json.begin_object().field("player", player->id).field("name", player->name);
    if (player->team) json.field("team", *player->team);
    if (player->bot) json.field("bot", true);
    json.field("score", player->score);
    if (!player->vars.is_null()) json.field("vars", player->vars);
    json.end_object();
  }
  json.end_list();
}

}  // namespace

std::string result_line(const MatchResult& result) {
  RoomSummary room = result.room;
  const RoomEnd& end = result.end;
  room.tick = end.tick;
  room.joinable = false;
  std::string line;
  JsonWriter json(line);
  write_room_summary(json.begin_line("result").field("id", result.id), room);
  json.field("game_version", result.game_version).key("seed").raw(std::to_string(result.seed));
  json.key("hash").hash(end.hash).field("ended", true).field("reason", end.reason);
  if (!end.message.empty()) json.field("message", end.message);
  if (!end.result.is_null()) json.field("result", end.result);
  if (result.world != nullptr) write_standings(json, *result.world);
  json.end_line();
  return line;
}

std::string id_of_result(std::string_view line) {
  const Value parsed = parse_json(line, kMaxOutputJsonDepth);
  std::string id = Field(parsed).required("id").name();
  from_base64(id, Base64::kUrl);  // it goes into a header
  return id;
}

std::string sign_result(std::string_view secret, std::string_view id, std::int64_t unix_time_s,
                        std::string_view line) {
  const std::string content = std::string(id) + '.' + std::to_string(unix_time_s) + '.';
  return "v1," + to_base64(hmac_sha256(secret, content + std::string(line)));
}

}  // namespace tickbox
