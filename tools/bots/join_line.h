#pragma once

#include <string>

#include "tools/bots/bot_settings.h"

namespace tickbox::bots {

/// A bot's `join`, with a token if it needs one. With `resume` it asks for its old seat.
std::string join_line(const BotSettings& settings, const std::string& room, const std::string& name,
                      const std::string& resume);

}  // namespace tickbox::bots
