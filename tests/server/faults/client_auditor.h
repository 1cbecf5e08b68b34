#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "sim/simulation.h"
#include "tests/server/faults/fault_run.h"
#include "tests/server/faults/simulated_client.h"
#include "tests/server/virtual/replica.h"
#include "tests/server/virtual/sight_oracle.h"

namespace tickbox {

/// An input that a tick of the recording applied.
struct AppliedInput {
  PlayerId player = 0;
  std::int64_t seq = 0;
};

/// One tick of a replay.
struct ReplayedTick {
  const Simulation& simulation;
  std::span<const AppliedInput> inputs;
  std::size_t recorded_bytes = 0;  // a recording this long has begun the tick's last line
  std::optional<ExpectedWorld> expected_world;   // made by the first auditor that needs it
  const std::map<PlayerId, Vec2>& view_centres;  // where each player last had an entity
  const Places& earlier;  // where each entity was a tick before, or else spawned
  FaultTally& tally;
  std::map<std::string, const ConnectionRecord*> seated{};  // who is sent this tick, by subject
};

/// Goes through all that one connection was sent, beside a replay of its room, and throws
/// BrokenInvariant where the two disagree.
class ClientAuditor {
 public:
  ClientAuditor(const ConnectionRecord& record, const ServerSettings& settings);

  /// For each tick in order, from 0.
  void follow(ReplayedTick& tick);
  /// After the recording's last tick.
  void finish() const;

 private:
  /// How an event or an ack that is due begins.
  struct Expected {
    std::string start;
    bool optional = false;
  };
  struct Despawn {
    Tick tick = 0;
    Seen seen = Seen::kNo;
    bool by_place = false;  // a radius or blockers limited the client's sight
    bool concealed = false;
  };

  void parse_next();
  void look(const ReplayedTick& tick);
  bool limited_by_place(const World& world) const;
  Seen shows(const ReplayedTick& tick, EntityId id) const;
  Seen may_hear(const ReplayedTick& tick, const Event& event) const;
  void pass_optional_lines(std::string_view text);
  void note_drops(const World& world);
  void expect(const ReplayedTick& tick);
  void check_line(ReplayedTick& tick);
  void check_secrets(ReplayedTick& tick) const;
  void check_snapshot(ReplayedTick& tick);

  const ConnectionRecord& record_;
  const ServerSettings& settings_;
  std::size_t line_ = 0;
  std::optional<Value> next_;  // that line, which has a tick
  bool welcomed_ = false;
  Tick welcome_tick_ = 0;
  SightOracle sight_;
  std::map<EntityId, Despawn> despawns_;
  std::map<EntityId, Seen> dropped_by_;  // how each despawn of the last tick was seen, by child
  std::deque<Expected> expected_;
  Replica replica_;
};

}  // namespace tickbox
