#pragma once

#include "tools/bots/bot_settings.h"
#include "tools/bots/report.h"

namespace tickbox::bots {

/// Plays until the time or the ticks are up, or every bot is lost. With `stop_on_signals`, SIGINT
/// and SIGTERM end the run early and in good order.
Report run_bots(const BotSettings& settings, bool stop_on_signals = false);

}  // namespace tickbox::bots
