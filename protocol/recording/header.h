#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "protocol/game/load.h"

namespace tickbox {

/// The version of the recording format that this build writes. It reads all earlier ones.
inline constexpr int kRecordingFormat = 1;

/// All that a match starts from.
struct RecordingHeader {
  LoadedGame game;
  std::uint64_t seed = 0;
  Value vars;         // merged over the game's `match.vars`
  std::string room;   // empty unless a server wrote it
  std::string clock;  // that server's: "real" or "lockstep"
};

/// What a server needs in order to give a player its seat back. It is no part of the hash.
struct RecordedSeat {
  std::string name;  // these two are those of its join, which may not have been applied yet
  Value vars;
  std::string resume_digest;
  std::optional<std::int64_t> seq;  // of the last input that was applied

  friend bool operator==(const RecordedSeat&, const RecordedSeat&) = default;
};

using RecordedSeats = std::map<PlayerId, RecordedSeat>;

}  // namespace tickbox
