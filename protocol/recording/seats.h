#pragma once

// How the writer and the reader of a recording keep its seats in step.
//
// Clients number their inputs one by one, so a line leaves `seq` out when it is the one after that
// player's last. That saves a tenth of a long recording.

#include <cstdint>
#include <optional>

#include "protocol/recording/header.h"
#include "sim/world/world.h"

namespace tickbox {

/// Notes an input that was applied, and returns the `seq` that its line must have.
std::optional<std::int64_t> seq_to_write(RecordedSeats& seats, PlayerId player,
                                         std::optional<std::int64_t> seq);
/// Notes an input by the `seq` that its line had.
void note_seq_read(RecordedSeats& seats, PlayerId player, std::optional<std::int64_t> written);

/// Keeps the seats of the players who are in the match, or still to join it.
void drop_vacated_seats(RecordedSeats& seats, const World& world);

}  // namespace tickbox
