#include "protocol/client/presenter.h"

#include <algorithm>
#include <cmath>

namespace tickbox::client {
namespace {

constexpr Milliseconds kSmoothing = 80;  // a glide covers about two thirds of its way in this time
constexpr Milliseconds kLongestGap = 250;  // after a longer one between frames, nothing glides
// A body that the player could reach this soon runs at double speed until it is in the present.
// Afterwards it falls back at half speed.
constexpr double kReachSeconds = 0.6;
constexpr double kReachMeters = 2;
constexpr double kCatchUp = 1;
constexpr double kFallBack = 0.5;

double length_of(double x, double y) { return std::sqrt(x * x + y * y); }

/// Quick for ids that come in order: it first tries the body after the last that it found.
const Body* find_next(const Bodies& bodies, EntityId id, std::size_t& next) {
  const Body* body =
      next < bodies.size() && bodies[next].id == id ? &bodies[next] : find(bodies, id);
  if (body != nullptr) next = static_cast<std::size_t>(body - bodies.data()) + 1;
  return body;
}

/// The states around a time, which is clamped to those that there are.
struct Span {
  const State* from;
  const State* to;
  double share;
  std::size_t next_from = 0;
  std::size_t next_to = 0;

  Span(std::span<const State* const> states, double tick) {
    const auto after = std::ranges::partition_point(
        states, [tick](const State* state) { return static_cast<double>(state->tick) <= tick; });
    from = after != states.begin() ? *(after - 1) : states.front();
    to = after != states.end() ? *after : from;
    const auto ticks = static_cast<double>(to->tick - from->tick);
    share = ticks > 0 ? (tick - static_cast<double>(from->tick)) / ticks : 0;
  }

  /// Across a spawn, a despawn or a teleport there is nothing to blend, and `known` decides.
  Pose pose_of(const Body& known) {
    const Body* a = find_next(from->bodies, known.id, next_from);
    const Body* b = find_next(to->bodies, known.id, next_to);
    if (a != nullptr && a->teleports != known.teleports) a = nullptr;
    if (b != nullptr && b->teleports != known.teleports) b = nullptr;
    if (a == nullptr || b == nullptr) return (a != nullptr ? a : b != nullptr ? b : &known)->pose;
    return {a->pose.x + (b->pose.x - a->pose.x) * share,
            a->pose.y + (b->pose.y - a->pose.y) * share,
            a->pose.angle + shortest_turn(a->pose.angle, b->pose.angle) * share};
  }
};

std::span<const State* const> confirmed_of(const Timeline& timeline) {
  return std::span(timeline.states).first(timeline.confirmed + 1);
}

}  // namespace

std::optional<Tick> Presenter::shown_tick(Milliseconds now) const {
  return !shown_.empty() && now - shown_at_ <= kLongestGap ? std::optional(shown_tick_)
                                                           : std::nullopt;
}

const Frame& Presenter::frame(const Timeline& timeline, Prediction level, Times times,
                              const EventLedger& keys) {
  const State& confirmed = *timeline.states[timeline.confirmed];
  if (times.now - shown_at_ > kLongestGap) {
    shown_.clear();
    handover_.forget();
  }
  const double glides = std::max(times.now - shown_at_, 0.0) / kSmoothing;
  offset_kept_ = 1 / (1 + glides * (1 + glides * (0.5 + glides / 6)));  // close to e^-x
  correction_.reset();
  frame_.bodies.clear();
  showing_.clear();

  const bool predicts = times.present && timeline.states.size() > timeline.confirmed + 1;
  if (!predicts) {
    weights_.clear();
    // A `world` player has seen up to the present already.
    const bool saw_ahead = level == Prediction::kWorld && times.plays;
    draw_past(timeline, saw_ahead ? static_cast<double>(confirmed.tick) : times.past, keys);
  } else if (const State& present = *Span(timeline.states, *times.present).to;
             level == Prediction::kWorld) {
    frame_.tick = std::min(*times.present, static_cast<double>(present.tick));
    frame_.state = &present;
    frame_.backdrop = &present;
    for (const Body& body : present.bodies) {
      draw_present(timeline, body, *times.present, keys.key_of(body.id));
    }
  } else {
    update_weights(timeline, present, level, times, keys);
    draw_past(timeline, times.past, keys);
    if (level == Prediction::kOwn) frame_.state = &present;
    for (const Body& body : present.bodies) {
      const Body* known = find(confirmed.bodies, body.id);
      const auto weight = weights_.find(body.id);
      if (known != nullptr ? weight == weights_.end() : body.role != Role::kForeseen) continue;
      const double share = known != nullptr ? weight->second : 1;
      draw_present(timeline, body, frame_.tick + (*times.present - frame_.tick) * share,
                   keys.key_of(body.id));
      // Without rules, a replica knows less of an entity than the server has said.
      if (level == Prediction::kController && known != nullptr) frame_.bodies.back().body = known;
    }
    std::ranges::sort(frame_.bodies, {}, [](const Placed& placed) { return placed.body->id; });
  }

  // The player's entity is drawn ahead of the state that the rest is drawn from.
  frame_.own = predicts && level == Prediction::kController ? confirmed.own : frame_.state->own;
  handover_.apply(frame_.bodies, predicts, offset_kept_);
  std::ranges::sort(showing_, {}, &Shown::key);
  shown_.swap(showing_);
  shown_at_ = times.now;
  shown_tick_ = static_cast<Tick>(times.present.value_or(0));
  confirmed_tick_ = confirmed.tick;
  return frame_;
}

void Presenter::draw_past(const Timeline& timeline, double past, const EventLedger& keys) {
  Span span(confirmed_of(timeline), past);
  frame_.tick = span.from == span.to ? static_cast<double>(span.from->tick) : past;
  frame_.state = span.from;
  frame_.backdrop = span.from;
  for (const Body& body : span.from->bodies) {
    if (weights_.contains(body.id)) continue;
    frame_.bodies.push_back({&body, keys.key_of(body.id), false, span.pose_of(body)});
  }
}

void Presenter::update_weights(const Timeline& timeline, const State& present, Prediction level,
                               Times times, const EventLedger& keys) {
  const State& confirmed = *timeline.states[timeline.confirmed];
  const State& past = *Span(confirmed_of(timeline), times.past).from;
  const double ticks = std::clamp(times.now - shown_at_, 0.0, kLongestGap) * tick_rate_ / 1000;
  const double step = ticks / std::max(*times.present - times.past, 1.0);
  foreseen_.clear();
  for (const Body& body : present.bodies) {
    if (body.role == Role::kForeseen) foreseen_.push_back(&body);
  }

  std::size_t next = 0;
  for (const Body& known : confirmed.bodies) {
    const Body* body = find_next(present.bodies, known.id, next);
    const auto entry = weights_.find(known.id);
    double weight = entry != weights_.end() ? entry->second : 0;
    if (body == nullptr) {
      // With a weight it is not drawn from the past either, which is right for a predicted despawn.
      const bool is_remote = weight == 0 && std::ranges::binary_search(present.expired, known.id);
      if (level == Prediction::kOwn && !is_remote) weight = 1;
    } else if (body->role == Role::kForeseen) {
      weight = 1;
    } else if (body->role == Role::kPushable && is_within_reach(*body)) {
      weight = std::min(weight + kCatchUp * step, 1.0);
    } else {
      weight -= kFallBack * step;
    }
    if (weight > 0) {
      weights_[known.id] = weight;
    } else if (entry != weights_.end()) {
      weights_.erase(entry);
    }
  }
  // A predicted spawn that has come and gone has been seen already.
  for (const Body& body : past.bodies) {
    if (keys.key_of(body.id) != body.id && find(confirmed.bodies, body.id) == nullptr) {
      weights_[body.id] = 1;
    }
  }
  std::erase_if(weights_, [&](const auto& entry) {
    return find(confirmed.bodies, entry.first) == nullptr &&
           find(past.bodies, entry.first) == nullptr;
  });
}

bool Presenter::is_within_reach(const Body& body) const {
  return std::ranges::any_of(foreseen_, [&](const Body* foreseen) {
    const Body& near = *foreseen;
    const double speed =
        length_of(near.velocity.x, near.velocity.y) + length_of(body.velocity.x, body.velocity.y);
    return length_of(near.pose.x - body.pose.x, near.pose.y - body.pose.y) <=
           near.radius + body.radius + kReachMeters * meter_ + speed * kReachSeconds;
  });
}

void Presenter::draw_present(const Timeline& timeline, const Body& body, double tick,
                             EntityId key) {
  const auto pose_at = [&](double time) { return Span(timeline.states, time).pose_of(body); };
  Shown& shown = showing_.emplace_back();
  shown.key = key;
  shown.teleports = body.teleports;
  shown.tick = static_cast<Tick>(tick);
  shown.pose = pose_at(static_cast<double>(shown.tick));

  const auto before = std::ranges::lower_bound(shown_, key, {}, &Shown::key);
  if (before != shown_.end() && before->key == key && before->teleports == body.teleports) {
    const Pose now = pose_at(static_cast<double>(before->tick));
    const Pose error{before->pose.x - now.x, before->pose.y - now.y,
                     shortest_turn(now.angle, before->pose.angle)};
    shown.offset = {(before->offset.x + error.x) * offset_kept_,
                    (before->offset.y + error.y) * offset_kept_,
                    (before->offset.angle + error.angle) * offset_kept_};

    const State& confirmed = *timeline.states[timeline.confirmed];
    const double distance = length_of(error.x, error.y);
    if (body.id == confirmed.own && before->tick >= confirmed.tick &&
        (confirmed.tick != confirmed_tick_ || distance > 0)) {
      correction_ = {before->tick, distance};
    }
  }
  const Pose pose = pose_at(tick);
  frame_.bodies.push_back(
      {&body,
       key,
       true,
       {pose.x + shown.offset.x, pose.y + shown.offset.y, pose.angle + shown.offset.angle}});
}

}  // namespace tickbox::client
