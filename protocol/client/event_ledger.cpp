#include "protocol/client/event_ledger.h"

#include <algorithm>
#include <tuple>

#include "protocol/client/read_event.h"
#include "protocol/stream/commands.h"

namespace tickbox::client {
namespace {

constexpr std::size_t kMaxPending = 10'000;  // further events are told only when confirmed
constexpr std::size_t kMostComparisons = 100'000;
constexpr EntityId kFirstKey = EntityId{1} << 31;

bool is_spawn(const Event& event) { return std::holds_alternative<SpawnEvent>(event); }

/// Pairs the items of two lists that have no partner yet, in order of time.
template <class Print>
void pair_up(std::vector<Print*>& a, std::vector<Print*>& b, bool by_detail, Tick tolerance) {
  const auto kind = [by_detail](const Print* print) {
    return std::pair(print->likeness, by_detail ? print->detail : 0);
  };
  for (std::vector<Print*>* list : {&a, &b}) {
    std::erase_if(*list, [](const Print* print) { return print->partner != nullptr; });
    // Each list points into one array, so its addresses keep the order in which things happened.
    std::ranges::sort(
        *list, {}, [&](const Print* print) { return std::tuple(kind(print), print->tick, print); });
  }
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    if (kind(*x) == kind(*y) && std::abs((*x)->tick - (*y)->tick) <= tolerance) {
      (*x)->partner = *y;
      (*y++)->partner = *x++;
    } else {
      ++(std::pair(kind(*x), (*x)->tick) < std::pair(kind(*y), (*y)->tick) ? x : y);
    }
  }
}

/// Gives each item of `a` that has no partner the nearest one like it in `b`.
template <class Print>
void pair_nearest(const std::vector<Print*>& a, const std::vector<Print*>& b, Tick tolerance) {
  for (Print* x : a) {
    if (x->partner != nullptr) continue;
    const auto distance = [x](const Print* y) { return length_squared(y->place - x->place); };
    for (Print* y : b) {
      if (y->partner != nullptr || y->likeness != x->likeness) continue;
      if (std::abs(x->tick - y->tick) > tolerance) continue;
      if (x->partner == nullptr || distance(y) < distance(x->partner)) x->partner = y;
    }
    if (x->partner != nullptr) x->partner->partner = x;
  }
}

/// The event's JSON with no line end, and with its number if it has one.
std::string numbered(std::string line, std::uint32_t number, bool spawn) {
  line.resize(line.rfind('}'));
  JsonWriter json(line);
  if (number != 0) json.field("predicted", number);
  if (number != 0 && spawn) json.field("key", kFirstKey | number);
  json.end_object();
  return line;
}

void write_notice(std::string& notices, std::string_view type, std::string_view event) {
  JsonWriter(notices).begin_line(type).key("event").raw(event).end_line();
}

}  // namespace

void EventLedger::settle(std::string& notices) {
  State last;
  last.tick = confirmed_.empty() ? 0 : confirmed_.back().tick;
  reconcile(last, {}, notices);
  cancel_before(kNever, notices);
}

void EventLedger::reset(PlayerId player, int tick_rate, std::string& notices) {
  settle(notices);
  player_ = player;
  tolerance_ = (tick_rate + 3) / 4;
  confirmed_keys_.clear();
  predicted_keys_.clear();
}

bool EventLedger::is_wanted(const Event& event) const {
  const auto* custom = std::get_if<CustomEvent>(&event);
  if (custom != nullptr && custom->audience &&
      !std::ranges::binary_search(*custom->audience, player_)) {
    return false;
  }
  return wanted_[type_of(event)];
}

void EventLedger::add_confirmed(Tick tick, const Event& event) {
  if (is_wanted(event) || is_spawn(event)) confirmed_.push_back({{tick, event}, {}});
}

void EventLedger::add_confirmed(const Field& fields, std::string_view line) {
  confirmed_.push_back(
      {{fields.required("tick").integer(0, kMaxTick), read_event(fields)}, std::string(line)});
}

EntityId EventLedger::key_of(EntityId id) const {
  if (const auto found = predicted_keys_.find(id); found != predicted_keys_.end())
    return found->second;
  const auto found = confirmed_keys_.find(id);
  return found != confirmed_keys_.end() ? found->second.key : id;
}

EventLedger::Print EventLedger::print_of(const TimedEvent& timed) const {
  Digest likeness(type_of(timed.event));
  Digest detail(0);
  Vec2 place;
  const auto add = [&](const auto&... parts) { (likeness.field("", parts), ...); };
  if (const auto* hit = std::get_if<CollisionEvent>(&timed.event)) {
    const std::pair a(key_of(hit->a), hit->a_collider);
    const std::pair b(key_of(hit->b), hit->b_collider);
    const auto [first, second] = std::minmax(a, b);
    add(first.first, first.second, second.first, second.second);
  } else if (const auto* state = std::get_if<StateEvent>(&timed.event)) {
    add(key_of(state->entity), state->to);
  } else if (const auto* score = std::get_if<ScoreEvent>(&timed.event)) {
    add(score->player, score->change);
  } else if (const auto* spawn = std::get_if<SpawnEvent>(&timed.event)) {
    add(spawn->owner, spawn->prefab, spawn->name);
    place = spawn->position;
    detail.field("", std::as_const(place.x));
    detail.field("", std::as_const(place.y));
  } else if (const auto* despawn = std::get_if<DespawnEvent>(&timed.event)) {
    add(key_of(despawn->entity));
  } else if (const auto* player = std::get_if<PlayerEvent>(&timed.event)) {
    add(player->player);
  } else if (const auto* custom = std::get_if<CustomEvent>(&timed.event)) {
    add(custom->name);
    std::string data;
    JsonWriter(data).value(custom->data, Privacy::kPublic);
    detail.field("", std::as_const(data));
  }
  return {likeness.value(), detail.value(), timed.tick, place};
}

void EventLedger::reconcile(const State& confirmed, std::span<const TimedEvent> predicted,
                            std::string& notices) {
  const bool waits = !pending_.empty() || !predicted.empty();
  const auto due_end = std::ranges::find_if(confirmed_, [&](const Confirmed& event) {
    return waits && event.tick > confirmed.tick && confirmed_.size() < kMaxPending;
  });
  candidates_.clear();
  for (auto event = confirmed_.begin(); event != due_end; ++event) {
    candidates_.push_back({{}, &*event, &*event});
  }
  for (const TimedEvent& timed : predicted) {
    if (std::holds_alternative<ScriptErrorEvent>(timed.event)) continue;
    if (is_wanted(timed.event) || is_spawn(timed.event)) candidates_.push_back({{}, &timed});
  }

  // The others name entities by their keys, which the spawns decide.
  predicted_keys_.clear();
  for (Pending& pending : pending_) pending.partner = nullptr;
  identify(/*spawns=*/true);
  identify(/*spawns=*/false);
  for (const Candidate& candidate : candidates_) tell(candidate, notices);

  std::erase_if(pending_, [](const Pending& pending) {
    return pending.partner != nullptr &&
           static_cast<Candidate*>(pending.partner)->confirmed != nullptr;
  });
  std::ranges::move(added_, std::back_inserter(pending_));
  added_.clear();
  confirmed_.erase(confirmed_.begin(), due_end);
  cancel_before(confirmed.tick - tolerance_, notices);

  for (auto& [id, key] : confirmed_keys_) {
    if (find(confirmed.bodies, id) != nullptr) key.last_seen = confirmed.tick;
  }
  std::erase_if(confirmed_keys_, [&](const auto& entry) {
    return entry.second.last_seen < confirmed.tick - tolerance_;
  });
}

void EventLedger::identify(bool spawns) {
  std::vector<Print*> known;
  std::vector<Print*> fresh;
  for (Pending& pending : pending_) {
    if (pending.spawn == spawns) known.push_back(&pending);
  }
  for (Candidate& candidate : candidates_) {
    if (is_spawn(candidate.event->event) != spawns) continue;
    static_cast<Print&>(candidate) = print_of(*candidate.event);
    fresh.push_back(&candidate);
  }
  // The surest pairs come first, so that another player's shot is not taken for this one's.
  for (const Tick tolerance : {Tick{0}, tolerance_}) pair_up(known, fresh, true, tolerance);
  for (const Tick tolerance : {Tick{0}, tolerance_}) {
    if (spawns && known.size() * fresh.size() <= kMostComparisons) {
      pair_nearest(known, fresh, tolerance);
    } else {
      pair_up(known, fresh, false, tolerance);
    }
  }

  std::size_t room = kMaxPending - std::min(pending_.size(), kMaxPending);
  for (Candidate& candidate : candidates_) {
    if (is_spawn(candidate.event->event) != spawns) continue;
    if (auto* pending = static_cast<Pending*>(candidate.partner)) {
      candidate.number = pending->number;
      pending->tick = candidate.tick;
      pending->detail = candidate.detail;
      pending->place = candidate.place;
    } else if (candidate.confirmed == nullptr && room > 0) {
      --room;
      candidate.number = last_number_ = last_number_ % (kFirstKey - 1) + 1;
    }
    if (!spawns || candidate.number == 0) continue;
    const EntityId id = std::get<SpawnEvent>(candidate.event->event).entity;
    if (candidate.confirmed != nullptr) {
      confirmed_keys_[id] = {kFirstKey | candidate.number, candidate.tick};
    } else {
      predicted_keys_[id] = kFirstKey | candidate.number;
    }
  }
}

void EventLedger::tell(const Candidate& candidate, std::string& notices) {
  const bool newly_predicted = candidate.number != 0 && candidate.partner == nullptr;
  if (candidate.confirmed == nullptr && !newly_predicted) return;
  const Event& event = candidate.event->event;
  std::string line = candidate.confirmed != nullptr ? candidate.confirmed->line : "";
  if (line.empty()) write_event(line, candidate.tick, event, Privacy::kPublic);
  line = numbered(std::move(line), candidate.number, is_spawn(event));

  const bool wanted = is_wanted(event);
  if (newly_predicted) {
    if (wanted) write_notice(notices, "predicted", line);
    added_.push_back({candidate, candidate.number, is_spawn(event), wanted, std::move(line)});
  } else if (wanted) {
    write_notice(notices, "event", line);
  }
}

void EventLedger::cancel_before(Tick tick, std::string& notices) {
  for (const Pending& pending : pending_) {
    if (pending.tick < tick && pending.wanted) write_notice(notices, "cancelled", pending.line);
  }
  std::erase_if(pending_, [tick](const Pending& pending) { return pending.tick < tick; });
}

}  // namespace tickbox::client
