#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "protocol/game/load.h"
#include "sim/simulation.h"

namespace tickbox {

/// The version of the recording format that this build writes. It reads all earlier ones.
inline constexpr int kRecordingFormat = 1;

/// Everything needed to start the match again.
struct RecordingHeader {
  LoadedGame game;
  std::uint64_t seed = 0;
  Value vars;         // merged over the game's `match.vars`
  std::string room;   // empty unless a server wrote it
  std::string clock;  // the server's clock: "real" or "lockstep"
  std::optional<HashKey> hash_key{};

  /// The match at tick 0.
  Simulation start() const {
    Simulation simulation(game.game, seed, vars);
    simulation.set_hash_key(hash_key);
    return simulation;
  }
};

/// The join token by which a seat was taken. It holds digests, never the token.
struct Ticket {
  std::string token;
  std::string holder;  // of the token's `sub`, or else of the token
  std::int64_t expires_s = 0;

  friend bool operator==(const Ticket&, const Ticket&) = default;
};

/// What a server needs to restore a player's seat after a crash. It is not part of the state hash.
struct RecordedSeat {
  std::string name;  // `name` and `vars` are from the join, which may still be pending
  Value vars;
  std::string resume_digest;
  std::optional<std::int64_t> seq;  // of the last input that was applied
  std::optional<Ticket> ticket{};
  std::optional<Vec2> view_centre = std::nullopt;  // at the last checkpoint, if it had no entity

  friend bool operator==(const RecordedSeat&, const RecordedSeat&) = default;
};

using RecordedSeats = std::map<PlayerId, RecordedSeat>;

}  // namespace tickbox
