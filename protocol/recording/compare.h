#pragma once

#include <string>

#include "protocol/recording/replay.h"

namespace tickbox {

/// Appends a `difference` line for the first tick at which two recordings' states differ, or a
/// `same` line if there is none. Returns whether they are the same.
bool compare_recordings(const RecordingText& a, const RecordingText& b, const Warn& warn,
                        std::string& out);

}  // namespace tickbox
