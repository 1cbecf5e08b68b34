#pragma once

#include <string>
#include <vector>

namespace tickbox::cli {

/// The games that a command line names. A folder stands for the games in and below it, and the
/// parts that a `*.json` sweeps up along with their game are left out. Throws InputError for a
/// folder with no game.
std::vector<std::string> games_at(const std::vector<std::string>& paths);

}  // namespace tickbox::cli
