#pragma once

#include <bitset>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "protocol/client/rollback.h"
#include "protocol/stream/events.h"
#include "sim/model/reading/field.h"

namespace tickbox::client {

/// One bit for each of kEventTypes.
using EventFilter = std::bitset<kEventTypeCount>;

/// Tells each event once, however often the ticks around it are predicted again: as predicted, and
/// later as confirmed or cancelled. Two events are taken for one if they are alike and close in
/// time, since a rollback can move an event by some ticks and give a spawn another id.
///
/// It also gives each predicted spawn a key, which stays the same when its id changes.
class EventLedger {
 public:
  void set_filter(EventFilter wanted) { wanted_ = wanted; }
  /// Tells all that is confirmed, and cancels the rest.
  void settle(std::string& notices);
  /// Settles, and starts over for a new player.
  void reset(PlayerId player, int tick_rate, std::string& notices);

  /// Takes an event of the confirmed simulation.
  void add_confirmed(Tick tick, const Event& event);
  /// Takes one that the server has sent. `line` has no line end. Throws FieldError.
  void add_confirmed(const Field& fields, std::string_view line);

  /// Appends what is new to `notices`. A confirmed event waits until `confirmed` has reached it,
  /// for only then has it left the prediction.
  void reconcile(const State& confirmed, std::span<const TimedEvent> predicted,
                 std::string& notices);

  /// The id, unless the entity was a predicted spawn.
  EntityId key_of(EntityId id) const;

 private:
  struct Confirmed : TimedEvent {
    std::string line;  // empty if it is to be written from the event
  };
  struct Key {
    EntityId key = 0;
    Tick last_seen = 0;
  };
  /// An event as it is compared. A chance equality of digests could only drop or repeat a cue.
  struct Print {
    std::uint64_t likeness = 0;  // of what no rollback changes
    std::uint64_t detail = 0;    // of the rest
    Tick tick = 0;
    Vec2 place;  // of a spawn
    Print* partner = nullptr;
  };
  struct Pending : Print {
    std::uint32_t number = 0;
    bool spawn = false;
    bool wanted = false;
    std::string line;
  };
  struct Candidate : Print {
    const TimedEvent* event = nullptr;
    const Confirmed* confirmed = nullptr;
    std::uint32_t number = 0;  // 0 if it was never predicted
  };

  bool is_wanted(const Event& event) const;
  void identify(bool spawns);
  Print print_of(const TimedEvent& timed) const;
  void tell(const Candidate& candidate, std::string& notices);
  void cancel_before(Tick tick, std::string& notices);

  EventFilter wanted_ = EventFilter().set();
  PlayerId player_ = 0;
  Tick tolerance_ = 0;
  std::uint32_t last_number_ = 0;
  std::vector<Confirmed> confirmed_;
  std::vector<Pending> pending_;
  std::vector<Pending> added_;
  std::vector<Candidate> candidates_;
  std::map<EntityId, Key> confirmed_keys_;
  std::map<EntityId, EntityId> predicted_keys_;
};

}  // namespace tickbox::client
