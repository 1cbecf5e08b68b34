#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/core/room.h"

namespace tickbox {

/// Makes, finds, schedules and buries the rooms of one shard.
class Rooms {
 public:
  Rooms(Lobby& lobby, std::size_t shard, Platform& platform);
  Rooms(const Rooms&) = delete;
  Rooms& operator=(const Rooms&) = delete;
  ~Rooms();

  std::size_t shard() const { return shard_; }
  RoomContext& context() { return context_; }
  bool empty() const { return entries_.empty(); }

  /// One that has not ended, or null.
  Room* find(std::string_view name);
  /// Also one that has, until it is done.
  Room* find(RecordingId id);
  /// Those that have not ended.
  std::vector<Room*> running();

  /// Throws WireError.
  Room& create(std::shared_ptr<const RoomPlace> place, const LoadedGame& game,
               std::optional<std::uint64_t> seed, Value vars);
  void carry_on(std::shared_ptr<const RoomPlace> place, RecoveredMatch& match,
                const std::function<std::unique_ptr<RecordingFile>(RecordingId)>& reopen);
  /// Ends a room and makes it again from the game that the lobby has now.
  void restart(Room& room);
  /// Seats a client, in a room that is made if need be. Throws WireError.
  void join(Client& client, const Ticket& ticket);

  /// Calls `work(room)` and sees that the room is run if it then needs to be. A WireError is the
  /// caller's to handle; any other exception ends the room, and that room alone.
  template <class Work>
  void visit(Room& room, Work work) {
    guard(room, work);
    if (room.needs_attention()) attend(room);
  }

  void run();

 private:
  struct Entry {
    std::unique_ptr<Room> room;
    std::shared_ptr<const RoomPlace> place;  // until it ends
    int phase = 0;
    Instant due = Instant::max();
    bool undelivered = false;
  };

  /// A room that has run, and has yet to send what came of it.
  struct Delivery {
    Entry* entry = nullptr;
    Instant since;
  };

  template <class Work>
  static void guard(Room& room, Work work) {
    try {
      work(room);
    } catch (const WireError&) {
      throw;
    } catch (const std::exception& error) {
      room.abort(error.what());
    }
  }

  Room& add(std::shared_ptr<const RoomPlace> place, RecordingHeader header, Simulation simulation);
  int pick_phase() const;
  void attend(Room& room);
  void free_name_if_ended(Entry& entry);
  void schedule(Entry& entry, Instant due);
  void request_wake();
  void run_those_due();
  void deliver_for_a_while();
  void deliver(Entry& entry, Instant now);

  RoomContext context_;
  std::size_t shard_;
  RecordingId last_id_ = 0;
  std::map<RecordingId, Entry> entries_;
  std::map<std::string, Room*, std::less<>> by_name_;
  std::set<std::pair<Instant, RecordingId>> agenda_;  // every room, by its `due`
  std::array<std::size_t, TickClock::kPhases> rooms_by_phase_{};
  std::vector<Entry*> batch_;
  std::deque<Delivery> undelivered_;  // each room once at most
  Instant requested_wake_ = Instant::max();
  bool saw_drain_ = false;
};

}  // namespace tickbox
