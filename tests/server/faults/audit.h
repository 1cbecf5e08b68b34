#pragma once

#include <map>
#include <span>
#include <string>

#include "tests/server/faults/fault_run.h"
#include "tests/server/faults/simulated_client.h"

namespace tickbox {

/// The tick with which each `do` was answered, by its Lua.
using PromisedTicks = std::map<std::string, Tick>;

/// Replays a recording from its first line, without its checkpoints, and compares it with what its
/// room's connections were sent. Returns how many ticks it has. Throws BrokenInvariant.
Tick audit_recording(const VirtualFile& file, const ServerSettings& settings,
                     std::span<const ConnectionRecord> connections, const PromisedTicks& dos,
                     FaultTally& tally);

}  // namespace tickbox
