#pragma once

// A way through portals is longer than it need be, and may pass an obstacle on the wrong side.

#include "sim/navigation/roadmap.h"

namespace tickbox::nav {

/// Pulls a way taut, like a string among pegs.
void pull_taut(Roadmap& roadmap, Way& way);

/// If the way is short for the cells that it crosses, searches every corner near it for a better.
void take_shortcut(Roadmap& roadmap, double cell_size, Way& way);

}  // namespace tickbox::nav
