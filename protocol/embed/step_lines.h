#pragma once

// What goes into a step and what comes out of it, as JSON lines.

#include <string>
#include <string_view>
#include <vector>

#include "sim/simulation.h"

namespace tickbox {

/// The commands for the next step. Throws InputError with the number of the line.
std::vector<Command> read_step_commands(std::string_view lines, const Simulation& simulation);

/// Appends the last step's events and log, then its refusals, then the end if the match is over.
void write_step_events(std::string& out, const Simulation& simulation);

}  // namespace tickbox
