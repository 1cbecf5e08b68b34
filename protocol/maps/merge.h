#pragma once

#include <vector>

#include "sim/model/map_def.h"

namespace tickbox {

/// Greedy meshing: covers each cell with exactly one rectangle. Neighbours in a row merge if
/// `across`, then equal runs in adjacent rows if `down`. Rows come first so that a floor has no
/// seam.
std::vector<GridRectangle> merge_cells(std::vector<GridCell> cells, bool across, bool down);

}  // namespace tickbox
