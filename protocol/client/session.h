#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "protocol/client/presenter.h"
#include "protocol/client/remote_clock.h"
#include "protocol/client/replica.h"
#include "protocol/client/welcome.h"
#include "protocol/sync/tick_line.h"

namespace tickbox::client {

/// What outlasts a connection.
struct Memory {
  InputLog inputs;
  EventLedger ledger;
  std::string notices;
  /// The last game that came whole, so that a resume need not fetch it again.
  std::shared_ptr<const Game> game;
  std::string game_version;
};

/// One connection's view of a match: its confirmed states, its clocks and its prediction.
class Session {
 public:
  struct Options {
    bool predict = false;
    bool full_snapshots = true;
  };

  Session(Welcome welcome, Options options, Memory& memory);

  const Welcome& welcome() const { return welcome_; }
  /// Empty if it predicts nothing.
  std::optional<Prediction> level() const;
  /// The latest confirmed one; null before the first.
  const State* state() const { return history_.empty() ? nullptr : history_.back().get(); }

  // The server's lines. Each throws std::runtime_error for one that it cannot use.
  void on_sync(const Field& line);
  void on_tick(const Field& line);
  /// Returns why it has had to stop predicting, if it has.
  std::optional<std::string> on_snapshot(const Field& line, Milliseconds now);

  /// Goes on from what the same player was shown on an earlier connection. It needs a `state`.
  void follow(Session& earlier, Milliseconds now);
  /// No more will be confirmed, so from now on it predicts nothing.
  void stop() { stopped_ = true; }

  /// Plays the `tick` lines that have come. Returns the first tick whose hash is not the server's,
  /// once for each `sync`.
  std::optional<Tick> confirm_ticks(Milliseconds now);
  /// Runs ahead to the present, and tells of the events.
  void predict(Milliseconds now);
  /// It needs a `state`.
  const Frame& frame(Milliseconds now);

  /// A message that was sent at `sent_at` reached the server just before `next_tick` ran.
  void record_delivery(Tick next_tick, Milliseconds sent_at) {
    input_clock_.observe(next_tick, sent_at);
  }
  /// The tick for an input that is made now, if inputs need one.
  std::optional<Tick> input_tick(Milliseconds now);
  /// The tick at which the player sees the others.
  Tick seen_tick(Milliseconds now);

 private:
  bool plays() const { return options_.predict && welcome_.player != 0 && welcome_.real_clock; }
  Rollback* rollback();
  void start_replica(Game game);
  void add_state(StatePtr state, std::optional<Milliseconds> arrived);
  double past_tick(Milliseconds now);
  std::optional<double> present_tick(Milliseconds now);
  Tick first_wanted(Milliseconds now, Tick otherwise) const;

  Welcome welcome_;
  Options options_;
  Memory& memory_;
  Prediction level_;
  bool stopped_ = false;
  bool paused_ = false;    // at `controller`, which has no rules to tell it so
  bool diverged_ = false;  // at `world`

  // With snapshots.
  std::optional<Mirror> mirror_;
  std::unique_ptr<Replica> replica_;
  // With `world`.
  std::unique_ptr<Rollback> world_;
  std::vector<ConfirmedTick> unplayed_;

  std::vector<StatePtr> history_;  // of the last second
  RemoteClock arrival_clock_;      // the newest tick to have arrived
  RemoteClock input_clock_;        // the first tick that a message sent now is in time for
  double present_ = 0;
  bool has_news_ = false;  // a state has come since the ledger was last reconciled
  Timeline timeline_;
  Presenter presenter_;
};

}  // namespace tickbox::client
