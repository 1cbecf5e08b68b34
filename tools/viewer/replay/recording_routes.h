#pragma once

#include <optional>
#include <string>

#include "protocol/recording/replay.h"
#include "server/net/http.h"

namespace tickbox {

/// Serves a recording to the viewer, replaying only the parts that it asks for.
///
///   /recording          its name, its first and last ticks, and a spectator's `welcome`
///   /recording/frames   the events and prints from the tick `since` on; a keyframe at `from`; then
///                       a delta `every` so many ticks up to `to`. A long answer stops early.
///   /recording/marks    the events for the timeline, from a stretch that starts `after` a tick
class RecordingRoutes {
 public:
  /// Throws InputError.
  RecordingRoutes(const RecordingText& text, Warn warn);

  /// Nothing if the path is none of those.
  std::optional<HttpResponse> answer(const HttpRequest& request);

 private:
  std::string summary() const;
  std::string frames(const HttpRequest& request);
  std::string marks(const HttpRequest& request);

  RecordingText text_;
  Replay player_;
  Replay scanner_;  // runs through the whole recording for the marks, without moving `player_`
  Tick last_;
};

}  // namespace tickbox
