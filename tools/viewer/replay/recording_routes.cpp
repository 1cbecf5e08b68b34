#include "tools/viewer/replay/recording_routes.h"

#include <chrono>
#include <limits>
#include <map>

#include "protocol/wire/messages/welcome.h"
#include "protocol/wire/replication/snapshot_feed.h"
#include "sim/model/ascii.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxEventBytes = std::size_t{1} << 20;
constexpr std::size_t kMaxFrameBytes = std::size_t{2} << 20;
constexpr Tick kMaxStride = 1000;
/// The timeline is no wider than this, so it needs no more marks of one type.
constexpr Tick kMarkColumns = 4000;
/// The playhead's requests wait while marks are looked for.
constexpr std::chrono::milliseconds kMarkSlice{25};

Tick last_tick_of(const RecordingText& text) {
  RecordingReader reader(text);
  reader.seek(reader.find_checkpoint(std::numeric_limits<Tick>::max()));
  for (RecordedTick tick; reader.read_tick(tick);) {
  }
  return reader.tick();
}

Tick tick_parameter(const HttpRequest& request, const std::string& name, Tick low, Tick high) {
  const auto tick = number_from_text<Tick>(request.parameter(name).value_or(""));
  if (tick && low <= *tick && *tick <= high) return *tick;
  throw InputError(name + " must be a whole number from " + std::to_string(low) + " to " +
                   std::to_string(high));
}

/// The event's type, but "match" for a change of the match's state.
std::string_view mark_of(const Event& event) {
  const auto* change = std::get_if<StateEvent>(&event);
  return change != nullptr && change->entity == 0 ? "match" : kEventTypes[type_of(event)];
}

/// Appends a tick's events and log. What a game can have floods of is left out of a long lead-in.
void write_tick(std::string& out, const Replay& replay, bool before_playhead) {
  const auto is_flooded = [&] { return before_playhead && out.size() >= kMaxEventBytes; };
  for (const LogLine& line : replay.log()) {
    if (!is_flooded()) write_log_line(out, replay.tick(), line);
  }
  for (const Event& event : replay.events()) {
    if (std::holds_alternative<CollisionEvent>(event) && is_flooded()) continue;
    // Whoever has the recording has the source, so an error's stack hides nothing.
    const bool is_error = std::holds_alternative<ScriptErrorEvent>(event);
    write_event(out, replay.tick(), event, is_error ? Privacy::kAll : Privacy::kPublic);
  }
}

/// A spectator's snapshots of a replay.
class Spectator {
 public:
  explicit Spectator(const Replay& replay) : replay_(replay) {}

  void write_snapshot(std::string& out) {
    // An inexact replay changes its simulation at each checkpoint, so it gets only keyframes.
    if (!cache_ || !replay_.exact()) {
      cache_.emplace(replay_.simulation());
      feed_ = SnapshotFeed(kDeltas);
    }
    cache_->refresh();
    feed_.write(out, *cache_, Interest(replay_.simulation().world(), 0));
  }

 private:
  static constexpr Subscription kDeltas{.events = {}, .form = SnapshotForm::kDelta};

  const Replay& replay_;
  std::optional<SnapshotCache> cache_;
  SnapshotFeed feed_{kDeltas};
};

}  // namespace

RecordingRoutes::RecordingRoutes(const RecordingText& text, Warn warn)
    : text_(text), player_(text, std::move(warn)), scanner_(text), last_(last_tick_of(text)) {}

std::optional<HttpResponse> RecordingRoutes::answer(const HttpRequest& request) {
  try {
    if (request.path == "/recording") return HttpResponse{.body = summary()};
    if (request.path == "/recording/marks") return HttpResponse{.body = marks(request)};
    if (request.path != "/recording/frames") return std::nullopt;
    return HttpResponse{.content_type = "application/x-ndjson", .body = frames(request)};
  } catch (const InputError& error) {
    // A replay that failed has already passed the fault, and would continue as if it had not.
    player_ = Replay(text_);
    scanner_ = Replay(text_);
    return http_error(400, "bad_recording", error.what());
  }
}

std::string RecordingRoutes::summary() const {
  std::string welcome;
  write_welcome(welcome, player_.simulation().game(),
                {.room = player_.reader().header().room, .resume = {}});
  welcome.pop_back();
  std::string out;
  JsonWriter json(out);
  json.begin_object().field("name", std::filesystem::path(text_.file).filename().string());
  json.field("first", 0).field("last", last_).key("welcome").raw(welcome).end_line();
  return out;
}

std::string RecordingRoutes::frames(const HttpRequest& request) {
  const Tick from = tick_parameter(request, "from", 0, last_);
  const Tick since = tick_parameter(request, "since", 0, from);
  const Tick to = tick_parameter(request, "to", from, last_);
  const Tick every = tick_parameter(request, "every", 1, kMaxStride);

  std::string events;
  std::string snapshots;
  Spectator spectator(player_);
  player_.seek(since);
  do {
    const Tick tick = player_.tick();
    write_tick(events, player_, /*before_playhead=*/tick < from);
    if (tick < from || ((tick - from) % every != 0 && tick != to)) continue;
    spectator.write_snapshot(snapshots);
    if (tick > from && events.size() + snapshots.size() > kMaxFrameBytes) break;
  } while (player_.tick() < to && player_.step());
  return events + snapshots;
}

std::string RecordingRoutes::marks(const HttpRequest& request) {
  scanner_.seek(tick_parameter(request, "after", 0, last_));
  const auto deadline = std::chrono::steady_clock::now() + kMarkSlice;
  std::map<std::string_view, Tick> marked_at;
  std::string out;
  JsonWriter json(out);
  json.begin_object().key("marks").begin_list();
  while (scanner_.step()) {
    const Tick tick = scanner_.tick();
    for (const Event& event : scanner_.events()) {
      const auto [latest, is_first] = marked_at.emplace(mark_of(event), tick);
      if (!is_first && tick - latest->second <= last_ / kMarkColumns) continue;
      latest->second = tick;
      json.begin_list().value(tick).value(latest->first).end_list();
    }
    if (std::chrono::steady_clock::now() > deadline) break;
  }
  json.end_list().field("through", scanner_.tick()).end_line();
  return out;
}

}  // namespace tickbox
