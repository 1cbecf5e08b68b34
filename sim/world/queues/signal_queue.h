#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/model/machine_def.h"
#include "sim/model/value.h"
#include "sim/state/archive.h"
#include "sim/state/packer.h"

namespace tickbox {

struct Signal {
  EntityId sender = 0;    // 0 if no entity sent it
  EntityId receiver = 0;  // 0 for the match
  std::string name;
  Value data;
  PlayerId instigator = 0;  // see `World::instigator`
  /// Or else the press or release, by a rule, of the receiver's button `name`.
  Trigger trigger = Trigger::kSignal;
};

/// What it counts for in a match's memory.
std::size_t bytes_of(const Signal& signal);

/// Signals that wait for their tick, in the order in which they were sent.
class SignalQueue {
 public:
  void push(Signal signal);
  /// Replaces the contents of `signals` with all that are queued.
  void drain(std::vector<Signal>& signals);

  bool empty() const { return signals_.empty(); }
  std::uint64_t hash() const { return hash_; }
  std::size_t bytes() const { return bytes_; }
  void walk(Archive& archive);
  void pack(Packer& packer);
  /// `delivered` is what was last drained. It is cleared, and its memory reused.
  void unpack(Unpacker& unpacker, std::vector<Signal>& delivered);

 private:
  /// Clears `signals`, and keeps some of the small ones as spares.
  void recycle(std::vector<Signal>& signals);
  void add_to_totals(Signal& signal);

  std::vector<Signal> signals_;
  std::uint64_t hash_ = 0;
  std::size_t bytes_ = 0;
  std::vector<Signal> spares_;  // for `unpack`; it has no capacity until the first `pack`
};

}  // namespace tickbox
