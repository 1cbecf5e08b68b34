#pragma once

#include <list>
#include <string_view>

#include "protocol/recording/header.h"
#include "server/core/seat.h"
#include "sim/world/world.h"

namespace tickbox {

/// A room's seats, in the order of their players' ids.
class Seating {
 public:
  /// A seat with the next id, whose join waits for the tick `next`.
  Seat& add(const RecordedSeat& recorded, Tick next);
  /// The seats of a room that is carried on. Every player is away.
  void recover(const World& world, const RecordedSeats& seats, Instant now);
  void remove(PlayerId player);

  Seat* find(PlayerId player);
  /// The seat that this token resumes, if any.
  Seat* find_by_token(std::string_view resume);

  /// Seats that are not being left.
  std::size_t taken() const;
  /// Whether the players who are leaving have too much waiting between them. In a
  /// lockstep room that stands still, they would otherwise pile up.
  bool clogged(const ServerLimits& limits) const;

  /// Makes those leave who have been away since `time` or longer.
  void expire(Instant time, Tick next);
  std::optional<Instant> longest_away_since() const;

  /// Appends that tick's commands, in order of player id and then of arrival.
  void take_due(Tick tick, TickCommands& due);

 private:
  std::list<Seat> seats_;
  PlayerId last_id_ = 0;
};

}  // namespace tickbox
