#pragma once

#include <algorithm>
#include <optional>
#include <set>

#include "protocol/wire/replication/snapshot_feed.h"
#include "server/core/client/outbox.h"
#include "server/core/client/seat.h"
#include "server/core/platform/metrics.h"

namespace tickbox {

class Room;

/// A client's subscription to a room, and the state of what it has been sent.
struct Subscriber {
  Subscriber(const World& world, Seat* its_seat, const Subscription& its_subscription, Instant now)
      : seat(its_seat),
        subscription(its_subscription),
        feed(subscription),
        interest(seat != nullptr ? Interest(world, seat->player(), seat->recovered_viewpoint())
                                 : Interest(world, 0)),
        arrived(now),
        kept_up_at(now),
        allowed(world.tick()) {}

  /// It gets commands, and makes its own events and snapshots from them.
  bool simulates() const { return subscription.prediction == Prediction::kWorld; }

  Seat* seat;                 // null for a spectator; not to be used once the client is dismissed
  Subscription subscription;  // with the level of prediction that it has been granted
  SnapshotFeed feed;
  Interest interest;
  bool owed_sync = false;      // it has asked for the state again
  bool owed_snapshot = false;  // its socket was busy when a snapshot was due
  bool urgent = false;         // its outbox holds output that must not wait to be batched

  // For the lockstep clock.
  Instant arrived;
  Instant kept_up_at;                 // when it last read fast enough to be waited for
  std::uint64_t read_bytes_then = 0;  // how much it had read by then
  Tick allowed;
  std::multiset<Tick> advances;  // that have not been answered
};

/// One connection, as its session and its room share it.
struct Client {
  Client(Transport& its_transport, Peer its_peer)
      : transport(its_transport), peer(std::move(its_peer)) {}

  Transport& transport;
  Peer peer;
  Outbox outbox;
  Room* room = nullptr;  // the room whose Broadcaster lists it
  std::optional<Subscriber> subscriber;
  bool dismissed = false;  // its input is ignored, and it closes after its queued output
  Instant read_after;      // its next line waits until its last message is due

  std::size_t backlog_bytes() const { return outbox.unsent_bytes() + transport.unsent_bytes(); }
  std::size_t counted_backlog_bytes() const {
    return backlog_bytes() - std::min(backlog_bytes(), outbox.exempt_bytes());
  }
  bool overflows(const ServerLimits& limits) const {
    return counted_backlog_bytes() > limits.unsent_bytes;
  }

  /// Sends what is released, and closes the transport.
  void close(ShardMetrics& metrics);
  /// Drops the queued output of a client that does not read, sends the reason and closes.
  void cut_off(const ServerLimits& limits, ShardMetrics& metrics);
};

}  // namespace tickbox
