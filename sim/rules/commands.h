#pragma once

#include <optional>
#include <string>

#include "sim/model/command.h"
#include "sim/rules/machines.h"

namespace tickbox {

/// Applies a command, or changes nothing and says why. It must last until the tick ends.
std::optional<std::string> apply_command(const Command& command, World& world, Machines& machines);

}  // namespace tickbox
