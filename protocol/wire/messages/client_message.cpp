#include "protocol/wire/messages/client_message.h"

#include "protocol/stream/commands.h"
#include "protocol/wire/messages/plain_input.h"
#include "protocol/wire/messages/request_fields.h"
#include "protocol/wire/messages/wire_error.h"
#include "sim/simulation.h"

namespace tickbox {
namespace {

constexpr std::string_view kMessageTypes[] = {"join", "input", "message", "advance",
                                              "ping", "sync",  "leave"};
constexpr std::string_view kSnapshotForms[] = {"full", "delta", "motion"};

/// True is whatever the game offers.
Prediction read_most_prediction(const Field& predict) {
  constexpr std::string_view kNames[] = {"controller"};
  if (predict.value().as<std::string>() != nullptr)
    predict.choice(kNames, "limit of prediction");
  else if (predict.boolean())
    return Prediction::kWorld;
  return Prediction::kController;
}

Subscription read_subscription(const Field& join) {
  Subscription subscription;
  if (const auto form = find_given(join, "snapshots")) {
    subscription.form = static_cast<SnapshotForm>(form->choice(kSnapshotForms, "snapshot form"));
  }
  if (const auto events = find_given(join, "events")) {
    subscription.events.reset();
    events->each_item([&](const Field& type) {
      subscription.events.set(type.choice(kEventTypes, "event type"));
    });
  }
  if (const auto predict = find_given(join, "predict")) {
    subscription.prediction = read_most_prediction(*predict);
    subscription.predict = predict->value() != Value(false);
  }
  const auto revision = find_given(join, "revision");
  if (revision && revision->integer(0, kMaxSeq) != kSimulationRevision) {
    subscription.prediction = Prediction::kController;
  }
  if (const auto keep = find_given(join, "keep_vars")) subscription.keep_vars = keep->boolean();
  return subscription;
}

JoinMessage read_join_message(const Field& message) {
  JoinMessage join;
  join.room = read_optional_name(message, "room");
  join.game = read_optional_name(message, "game");
  if (const auto name = find_given(message, "name")) join.name = read_player_name(*name);
  if (const auto token = find_given(message, "token")) join.token = token->text();
  if (const auto resume = find_given(message, "resume")) join.resume = resume->name();
  if (const auto spectate = find_given(message, "spectate")) join.spectate = spectate->boolean();
  if (const auto version = find_given(message, "game_version")) join.game_version = version->text();
  join.subscription = read_subscription(message);
  return join;
}

InputMessage read_input_message(const Field& message, const Game& game) {
  InputMessage input;
  input.changes = read_input_changes(message.required("input"), game);
  if (const auto seq = find_given(message, "seq")) input.seq = seq->integer(0, kMaxSeq);
  if (const auto tick = find_given(message, "tick")) input.tick = tick->integer(0, kMaxTick);
  if (const auto seen = find_given(message, "seen")) input.seen = seen->integer(0, kMaxTick);
  return input;
}

MatchMessage read_match_message(const Field& message) {
  const std::optional<Field> data = message.find("data");
  return {message.required("name").name(), data ? data->value() : Value()};
}

PingMessage read_ping_message(const Field& message) {
  const std::optional<Field> id = message.find("id");
  return id ? PingMessage{id->value()} : PingMessage{};
}

const Game& joined_game(const Game* game) {
  if (game == nullptr) throw WireError(ErrorCode::kNotJoined, R"(send {"type":"join"} first)");
  return *game;
}

ClientMessage read_typed_message(const Field& message, const Game* game) {
  const std::string& type = message.required("type").text();
  if (type == "input") return read_input_message(message, joined_game(game));
  if (type == "ping") return read_ping_message(message);
  if (type == "join") return read_join_message(message);
  if (type == "leave") return LeaveMessage{};
  if (type == "message") {
    joined_game(game);
    return read_match_message(message);
  }
  if (type == "advance") {
    joined_game(game);
    return AdvanceMessage{message.required("to").integer(0, kMaxTick)};
  }
  if (type == "sync") {
    joined_game(game);
    const auto predict = find_given(message, "predict");
    return predict ? SyncMessage{read_most_prediction(*predict)} : SyncMessage{};
  }
  throw WireError(ErrorCode::kUnknownType, unknown_name("message type", type, kMessageTypes));
}

}  // namespace

ClientMessage read_client_message(std::string_view line, const Game* game) {
  if (game != nullptr) {
    if (std::optional<InputMessage> input = read_plain_input(line, *game)) return std::move(*input);
  }
  const Value message = parse_request(line);
  try {
    return read_typed_message(Field(message), game);
  } catch (const FieldError& error) {
    throw WireError(ErrorCode::kBadMessage, error.what());
  }
}

}  // namespace tickbox
