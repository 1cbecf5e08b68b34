// A bot's actions. Its handling of the server's lines is in bot_reading.cpp.
#include "tools/bots/bot.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/bots/join_line.h"

namespace tickbox::bots {

Bot::Bot(GroupContext& context, std::size_t number)
    : context_(context),
      settings_(context.settings),
      report_(context.report),
      name_("bot" + std::to_string(number)),
      random_(Random(context.settings.seed).bits() + number),
      connection_(context.loop, context.settings, random_.bits(), *this),
      turn_timer_(context.loop),
      drop_timer_(context.loop) {}

void Bot::play() {
  if (phase_ != Phase::kSeated) return;
  plan_drop();
  if (lockstep_) return take_turn();
  turn_at_ = SteadyClock::now() + from_seconds(random_.fraction() / settings_.input_rate);
  turn_timer_.at(on_the_millisecond(turn_at_), [this] { take_turn(); });
}

void Bot::stop() {
  stopping_ = true;
  leave_if_due();
}

void Bot::take_turn() {
  if (phase_ != Phase::kSeated || stopping_) return;
  if (lockstep_) {
    Tick ticks = std::max<Tick>(1, std::llround(tick_rate_ / settings_.input_rate));
    if (settings_.ticks) ticks = std::min(ticks, *settings_.ticks - ticks_played());
    std::string lines = input_line(tick_ + 1, static_cast<double>(ticks) / tick_rate_);
    JsonWriter(lines).begin_line("advance").field("to", tick_ + ticks).end_line();
    return send(lines);
  }
  if (!connection_.congested()) send(input_line(std::nullopt, 1 / settings_.input_rate));
  turn_at_ = std::max(turn_at_ + from_seconds(1 / settings_.input_rate), SteadyClock::now());
  turn_timer_.at(on_the_millisecond(turn_at_), [this] { take_turn(); });
}

std::string Bot::input_line(std::optional<Tick> tick, double seconds) {
  std::string line;
  JsonWriter json(line);
  json.begin_line("input");
  if (settings_.acks) {
    json.field("seq", ++seq_);
    unacked_.push_back({seq_, SteadyClock::now()});
  }
  if (tick) json.field("tick", *tick);
  json.field("seen", seen_);
  input_generator_->write_input(json.key("input"), seconds);
  json.end_line();
  ++report_.inputs;
  return line;
}

void Bot::send(const std::string& lines) {
  report_.bytes_sent += lines.size();
  connection_.send(lines);
}

void Bot::plan_drop() {
  if (settings_.drops_per_minute == 0) return;
  const double wait_s = 2 * random_.fraction() * 60 / settings_.drops_per_minute;
  drop_timer_.after(from_seconds(wait_s), [this] {
    if (phase_ != Phase::kSeated || stopping_) return;
    ++report_.drops;
    phase_ = Phase::kResuming;
    connection_.cut();
    drop_timer_.after(from_seconds(0.2 * random_.fraction()), [this] { connection_.connect(); });
  });
}

void Bot::leave_if_due() {
  if (settings_.ticks && ticks_played() >= *settings_.ticks) stopping_ = true;
  if (phase_ != Phase::kSeated || !stopping_ || !unacked_.empty()) return;
  phase_ = Phase::kLeaving;
  send("{\"type\":\"leave\"}\n");
}

void Bot::on_connected() { send(join_line(settings_, context_.room, name_, resume_)); }

void Bot::on_lost(const std::string& cause) {
  if (phase_ == Phase::kLeaving) return finish();
  give_up("connection to " + settings_.address.authority() + ": " + cause);
}

void Bot::give_up(const std::string& problem) {
  if (done()) return;
  report_.add_problem(problem);
  if (phase_ != Phase::kJoining) ++report_.disconnects;
  finish();
}

void Bot::finish() {
  const Phase last = std::exchange(phase_, Phase::kDone);
  drop_timer_.after({}, [this] { connection_.cut(); });
  if (last == Phase::kJoining) context_.on_seated();
  context_.on_done();
}

}  // namespace tickbox::bots
