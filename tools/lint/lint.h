#pragma once

#include <vector>

#include "protocol/game/load.h"

namespace tickbox {

/// What is probably a slip in a game that loads: its maps' warnings, then up to 1,000 of ours.
/// Nothing is said where a name is computed and so might be right. docs/editing.md has the list.
std::vector<Diagnostic> warnings_of(const LoadedGame& game);

}  // namespace tickbox
