#pragma once

#include <span>

#include "tests/server/faults/unlucky_client.h"

namespace tickbox {

/// Replays a recording from its first line, without its checkpoints, and holds it against what the
/// visits to its room were sent. Returns how many ticks it has. Throws BrokenInvariant.
Tick audit_recording(const VirtualFile& file, std::span<const Visit> visits);

}  // namespace tickbox
