#pragma once

// The seat bookkeeping that the writer and the reader of a recording share.
//
// Clients number their inputs one by one, so a line leaves `seq` out when it is the one after that
// player's last. That saves a tenth of a long recording.

#include <cstdint>
#include <optional>

#include "protocol/recording/header.h"
#include "sim/world/world.h"

namespace tickbox {

/// Records an applied input's `seq`. Returns the `seq` to write, or nothing if it is implied.
std::optional<std::int64_t> seq_to_write(RecordedSeats& seats, PlayerId player,
                                         std::optional<std::int64_t> seq);
/// Updates the seat from an input line, which may have left `seq` out.
void note_seq_read(RecordedSeats& seats, PlayerId player, std::optional<std::int64_t> written);

/// Removes the seats of players who have left. Those whose join is pending stay.
void drop_vacated_seats(RecordedSeats& seats, const World& world);

/// Keeps the last viewpoint of each player who has no entity, which a saved state does not.
void note_viewpoints(RecordedSeats& seats, const World& world);

}  // namespace tickbox
