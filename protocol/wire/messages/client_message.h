#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/wire/messages/subscription.h"
#include "sim/model/command.h"
#include "sim/model/game.h"

namespace tickbox {

/// Text that was not given is empty.
struct JoinMessage {
  std::string room;
  std::string game;
  std::string name;
  std::string token;
  std::string resume;
  std::string game_version;  // of a game that the client has already
  bool spectate = false;
  Subscription subscription;
};

/// The largest whole number that every JSON library holds exactly.
inline constexpr std::int64_t kMaxSeq = std::int64_t{1} << 53;

struct InputMessage {
  std::vector<InputChange> changes;
  std::optional<std::int64_t> seq;
  std::optional<Tick> tick;
  std::optional<Tick> seen;

  friend bool operator==(const InputMessage&, const InputMessage&) = default;
};

/// A `message`, for the match's rules.
struct MatchMessage {
  std::string name;
  Value data;
};

struct AdvanceMessage {
  Tick to = 0;
};

struct PingMessage {
  std::optional<Value> id;
};

/// Asks for the state again, at no more than this level.
struct SyncMessage {
  Prediction prediction = Prediction::kWorld;
};

struct LeaveMessage {};

using ClientMessage = std::variant<JoinMessage, InputMessage, MatchMessage, AdvanceMessage,
                                   PingMessage, SyncMessage, LeaveMessage>;

/// `game` is that of the client's room, or null before it has joined. Throws WireError.
ClientMessage read_client_message(std::string_view line, const Game* game);

}  // namespace tickbox
