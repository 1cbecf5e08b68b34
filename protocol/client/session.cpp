#include "protocol/client/session.h"

#include <cmath>

#include "protocol/client/members.h"
#include "protocol/sync/rules.h"
#include "protocol/sync/sync_line.h"

namespace tickbox::client {
namespace {

constexpr double kInputMarginSeconds = 0.025;  // beyond the worst recent delay
constexpr double kMaxLeadSeconds = 1.5;        // the server takes inputs up to 2 s ahead
constexpr double kMostLostSeconds = 0.25;

}  // namespace

Session::Session(Welcome welcome, Options options, Memory& memory)
    : welcome_(std::move(welcome)),
      options_(options),
      memory_(memory),
      level_(welcome_.facts->prediction),
      arrival_clock_(welcome_.facts->tick_rate, RemoteClock::Stays::kBehind),
      input_clock_(welcome_.facts->tick_rate, RemoteClock::Stays::kAhead),
      presenter_(*welcome_.facts) {
  if (level_ == Prediction::kController) start_replica(*welcome_.facts);
}

std::optional<Prediction> Session::level() const {
  return world_ || replica_ ? std::optional(level_) : std::nullopt;
}

Rollback* Session::rollback() {
  if (paused_ || stopped_) return nullptr;
  return replica_ ? &replica_->rollback() : world_.get();
}

void Session::follow(Session& earlier, Milliseconds now) {
  presenter_ = std::move(earlier.presenter_);
  // A server that has recovered from a crash has lost time, and the clocks must start over.
  const std::optional<double> expected = earlier.arrival_clock_.read(now);
  const double lost = expected ? *expected - static_cast<double>(state()->tick) : 0;
  if (std::abs(lost) > kMostLostSeconds * welcome_.facts->tick_rate) return;
  arrival_clock_ = earlier.arrival_clock_;
  input_clock_ = earlier.input_clock_;
  present_ = earlier.present_;
}

void Session::start_replica(Game game) {
  const bool has_rules = level_ == Prediction::kOwn;
  game.prediction = level_;
  if (plays())
    replica_ =
        std::make_unique<Replica>(std::make_shared<const Game>(std::move(game)), welcome_.player);
  mirror_.emplace(welcome_.facts->tick_rate, welcome_.player,
                  options_.full_snapshots && !has_rules);
}

void Session::on_sync(const Field& line) {
  // If this one cannot be used, what follows it is ignored until the next.
  mirror_.reset();
  replica_.reset();
  world_.reset();
  diverged_ = false;
  level_ = read_sync_level(line);

  if (level_ == Prediction::kController) return start_replica(*welcome_.facts);
  if (level_ == Prediction::kOwn) {
    Game game = *welcome_.facts;
    unpack_rules(line.required("rules").text(), game);
    return start_replica(std::move(game));
  }
  if (std::shared_ptr<const Game> game = read_sync_game(line)) {
    memory_.game = std::move(game);
    memory_.game_version = welcome_.game_version;
  }
  if (!memory_.game) line.required("files");
  world_ = std::make_unique<Rollback>(read_sync_state(line, memory_.game), welcome_.player);
  add_state(world_->read_state(), std::nullopt);
}

void Session::on_tick(const Field& line) {
  if (!world_) return;
  const Tick next = world_->confirmed_tick() + std::ssize(unplayed_) + 1;
  if (unplayed_.emplace_back(read_tick_line(line, world_->game())).tick != next && !diverged_) {
    line.required("tick").expected(std::to_string(next));
  }
}

std::optional<std::string> Session::on_snapshot(const Field& line, Milliseconds now) {
  if (!mirror_) return std::nullopt;
  const StatePtr state = mirror_->apply(line);
  // A keyframe is slow to encode and parse, so its arrival would skew the clock.
  add_state(state, line.find("keyframe") ? std::nullopt : std::optional(now));
  paused_ = level_ == Prediction::kController &&
            welcome_.paused_states.contains(text_or_empty(Field(mirror_->match()), "state"));
  std::optional<std::string> failure;
  try {
    if (replica_) replica_->confirm(*mirror_, state->own, memory_.inputs);
  } catch (const std::runtime_error& error) {
    replica_.reset();
    failure = error.what();
  }
  memory_.inputs.settle(state->tick);
  return failure;
}

std::optional<Tick> Session::confirm_ticks(Milliseconds now) {
  if (unplayed_.empty()) return std::nullopt;
  const std::vector<ConfirmedTick> lines = std::exchange(unplayed_, {});
  const Tick last = lines.back().tick;
  const Tick first_state = plays() ? first_wanted(now, last) : last - welcome_.facts->tick_rate;
  std::optional<Tick> diverged_at;
  world_->confirm([&](Simulation& simulation) {
    for (const ConfirmedTick& line : lines) {
      for (const Event& event : simulation.step(line.commands)) {
        memory_.ledger.add_confirmed(line.tick, event);
      }
      // It plays on while it waits for the state, since it is most likely still close.
      if (simulation.hash() != line.hash && !std::exchange(diverged_, true))
        diverged_at = line.tick;
      if (line.tick == last || line.tick >= first_state) {
        add_state(world_->read_state(), line.tick == last ? std::optional(now) : std::nullopt);
      }
    }
  });
  memory_.inputs.settle(last);
  return diverged_at;
}

void Session::add_state(StatePtr state, std::optional<Milliseconds> arrived) {
  const Tick oldest = state->tick - welcome_.facts->tick_rate;
  while (!history_.empty() && history_.back()->tick >= state->tick) history_.pop_back();
  while (history_.size() > 1 && history_.front()->tick < oldest) history_.erase(history_.begin());
  if (arrived) arrival_clock_.observe(state->tick, *arrived);
  history_.push_back(std::move(state));
  has_news_ = true;
}

double Session::past_tick(Milliseconds now) {
  const Game& facts = *welcome_.facts;
  const auto newest = static_cast<double>(state()->tick);
  const std::optional<double> arrived =
      welcome_.real_clock ? arrival_clock_.read(now) : std::nullopt;
  const int interval = (facts.tick_rate + facts.snapshot_rate - 1) / facts.snapshot_rate;
  return arrived
             ? std::clamp(*arrived - interval, static_cast<double>(history_.front()->tick), newest)
             : newest;
}

// It never falls, so that inputs stay in order.
std::optional<double> Session::present_tick(Milliseconds now) {
  const std::optional<double> in_time =
      plays() && state() != nullptr ? input_clock_.read(now) : std::nullopt;
  if (!in_time) return std::nullopt;
  const double rate = welcome_.facts->tick_rate;
  const auto confirmed = static_cast<double>(state()->tick);
  const double wanted = std::clamp(*in_time + kInputMarginSeconds * rate, confirmed,
                                   confirmed + kMaxLeadSeconds * rate);
  return present_ = std::max(present_, wanted);
}

std::optional<Tick> Session::input_tick(Milliseconds now) {
  const std::optional<double> present = present_tick(now);
  return present ? std::optional(static_cast<Tick>(*present) + 1) : std::nullopt;
}

Tick Session::seen_tick(Milliseconds now) {
  const std::optional<double> present = world_ ? present_tick(now) : std::nullopt;
  return static_cast<Tick>(std::floor((present ? *present : past_tick(now)) + 0.5));
}

Tick Session::first_wanted(Milliseconds now, Tick otherwise) const {
  return std::min(presenter_.shown_tick(now).value_or(otherwise), otherwise);
}

void Session::predict(Milliseconds now) {
  if (state() == nullptr) return;
  Rollback* ahead = rollback();
  if (ahead != nullptr && ahead->confirmed_tick() != state()->tick) ahead = nullptr;
  const std::optional<double> present = present_tick(now);
  if (ahead != nullptr && present) {
    const Tick to = static_cast<Tick>(*present) + 1;
    const bool played = ahead->predict(memory_.inputs, first_wanted(now, to - 1), to);
    if (!std::exchange(has_news_, false) && !played) return;
  }
  const std::span<const TimedEvent> events =
      ahead != nullptr ? ahead->events() : std::span<const TimedEvent>();
  memory_.ledger.reconcile(*state(), events, memory_.notices);
}

const Frame& Session::frame(Milliseconds now) {
  predict(now);
  timeline_.states.clear();
  for (const StatePtr& state : history_) timeline_.states.push_back(state.get());
  timeline_.confirmed = history_.size() - 1;
  if (const Rollback* ahead = rollback()) {
    for (const StatePtr& state : ahead->states()) timeline_.states.push_back(state.get());
  }

  const Presenter::Times times{now, past_tick(now), present_tick(now), plays()};
  const Frame& frame = presenter_.frame(timeline_, level_, times, memory_.ledger);
  if (const std::optional<Correction>& correction = presenter_.correction()) {
    JsonWriter json(memory_.notices);
    json.begin_line("correction").field("tick", correction->tick);
    json.field("distance", correction->distance).end_line();
  }
  return frame;
}

}  // namespace tickbox::client
