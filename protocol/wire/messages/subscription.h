#pragma once

#include <bitset>
#include <cstdint>

#include "protocol/stream/events.h"
#include "sim/model/game.h"

namespace tickbox {

enum class SnapshotForm : std::uint8_t { kFull, kDelta, kMotion };

/// One bit for each of kEventTypes.
using EventTypes = std::bitset<kEventTypeCount>;

/// What a client has asked to be sent.
struct Subscription {
  EventTypes events = EventTypes().set();
  SnapshotForm form = SnapshotForm::kFull;
  bool predict = false;  // its own entities come exactly, with their controllers' state
  /// The most that it wants, or can run. A room lowers it to what it grants.
  Prediction prediction = Prediction::kController;
  bool keep_vars = false;  // a large var comes again only when it has changed
};

}  // namespace tickbox
