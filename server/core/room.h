#pragma once

#include <memory>
#include <optional>
#include <string>

#include "protocol/recording/recover.h"
#include "server/core/admin.h"
#include "server/core/admin_desk.h"
#include "server/core/gallery.h"
#include "server/core/lockstep.h"
#include "server/core/seating.h"
#include "server/core/tick_clock.h"
#include "server/core/ticket.h"

namespace tickbox {

/// One match and the people in it. What comes from outside is only taken note of. The work is done
/// by `run` and then `deliver`, whenever `next_run` says.
class Room {
 public:
  /// `phase` is its TickClock's. Either `start` or `carry_on` must follow.
  Room(RoomContext& context, RecordingId id, RecordingHeader header, Simulation simulation,
       int phase);
  void start();
  void carry_on(std::unique_ptr<RecordingFile> file, RecoveredMatch& match);

  RecordingId id() const { return id_; }
  const RecordingHeader& header() const { return header_; }
  const std::string& name() const { return header_.room; }
  const Game& game() const { return *header_.game.game; }
  RoomSummary summary() const;
  /// Adds how things stand here.
  void count(ShardMetrics& metrics) const;

  // Its clients: room_clients.cpp. The first two may throw WireError, and then change nothing.
  void join(Client& client, const Ticket& ticket);
  void receive(Client& client, ClientMessage message, std::size_t bytes);
  /// Tells the client, and disconnects it if the error is one that closes.
  void refuse(Client& client, const WireError& error);
  void writable(const Client& client);
  /// Its connection is gone.
  void forget(Client& client);
  void announce(const WireError& error);

  /// In room_admin.cpp. Takes `reply`, unless it throws WireError.
  void administer(AdminTask& task, AdminCallback& reply);

  void written();
  void write_failed(const std::string& cause);

  /// Runs the ticks and timeouts that are due.
  void run(Instant now);
  /// Sends what can be sent.
  void deliver(Instant now);
  Instant next_run(Instant now) const;
  /// Something has happened since `next_run` was asked that brings it forward to now.
  bool needs_attention() const { return needs_attention_; }

  /// A match that has ended by itself gives its own reason.
  void end(std::string_view reason);
  /// Ends it after an exception, when its state cannot be trusted.
  void abort(const std::string& cause);
  bool ended() const { return ended_; }
  /// It has ended, and has nothing left to write or send.
  bool done() const { return ended_ && !needs_attention_ && !recording_.writing(); }

 private:
  Tick next_tick() const { return simulation_.tick() + 1; }
  Tick lockstep_target() const;
  void run_lockstep(Instant now);
  void run_timeouts(Instant now);
  /// Returns the time after it.
  Instant step(Instant began);
  void record_tick();
  void add_acks();
  void unseat_refused();
  void act_on(std::span<const Event> events);
  void log_script_error(const ScriptErrorEvent& error);
  void finish(const RoomEnd& end, bool intact);

  void seat_newcomer(Client& client, const Ticket& ticket);
  void resume(Client& client, const JoinMessage& join);
  void welcome(Client& client, const JoinMessage& join, Seat* seat, std::string_view resume_token);
  static Seat& seat_of(const Client& client);
  void check_waiting(const Seat& seat, std::size_t more_bytes) const;
  void take_input(Seat& seat, InputMessage input);
  void take_advance(Client& client, Tick to);
  void require_lockstep() const;
  void answer_soon(Client& client);
  void vacate_seat(const Client& client);
  void unseat(PlayerId player, const std::string& reason);

  AdminReply inspect() const;

  RoomContext& context_;
  RecordingId id_;
  RecordingHeader header_;
  ClockKind clock_;
  Simulation simulation_;
  RoomRecording recording_;
  Seating seating_;
  Gallery gallery_;
  AdminDesk admin_desk_;
  TickClock tick_clock_;
  Lockstep lockstep_;
  TickCommands due_;
  std::optional<Instant> empty_since_;
  int logged_script_errors_ = 0;
  bool ended_ = false;
  bool needs_attention_ = true;
};

}  // namespace tickbox
