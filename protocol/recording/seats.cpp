#include "protocol/recording/seats.h"

namespace tickbox {
namespace {

std::int64_t seq_after(std::int64_t seq) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(seq) + 1);
}

}  // namespace

std::optional<std::int64_t> seq_to_write(RecordedSeats& seats, PlayerId player,
                                         std::optional<std::int64_t> seq) {
  if (!seq) {
    const auto seat = seats.find(player);
    return seat != seats.end() ? seat->second.seq : std::nullopt;
  }
  const std::optional<std::int64_t> last = std::exchange(seats[player].seq, seq);
  return last && seq_after(*last) == *seq ? std::nullopt : seq;
}

void note_seq_read(RecordedSeats& seats, PlayerId player, std::optional<std::int64_t> written) {
  if (written) {
    seats[player].seq = written;
  } else if (const auto seat = seats.find(player); seat != seats.end() && seat->second.seq) {
    seat->second.seq = seq_after(*seat->second.seq);
  }
}

void drop_vacated_seats(RecordedSeats& seats, const World& world) {
  std::erase_if(seats, [&world](const auto& seat) {
    return seat.first <= world.last_player_id() && world.player(seat.first) == nullptr;
  });
}

void note_viewpoints(RecordedSeats& seats, const World& world) {
  for (auto& [id, seat] : seats) {
    const Player* player = world.player(id);
    if (player == nullptr) continue;
    if (player->last_viewpoint) seat.view_centre = player->last_viewpoint;
    if (player->entity != 0) seat.view_centre.reset();
  }
}

}  // namespace tickbox
