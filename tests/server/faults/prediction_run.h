#pragma once

#include "tests/server/faults/fault_run.h"

namespace tickbox {

/// Drives predicting clients through the delays, jitter, drops, stalls and crashes of one seed.
/// Throws BrokenInvariant.
void run_prediction_faults(const std::shared_ptr<const LoadedGame>& game, std::uint64_t seed,
                           FaultTally& tally);

}  // namespace tickbox
