#include "protocol/stream/events.h"

#include "sim/simulation.h"

namespace tickbox {
namespace {

consteval std::size_t event_type(std::string_view name) {
  std::size_t place = 0;
  while (kEventTypes[place] != name) ++place;
  return place;
}

struct EventTyper {
  std::size_t operator()(const CollisionEvent& event) const {
    return event.begins ? event_type("collision_begin") : event_type("collision_end");
  }
  std::size_t operator()(const StateEvent& /*event*/) const { return event_type("state"); }
  std::size_t operator()(const ScoreEvent& /*event*/) const { return event_type("score"); }
  std::size_t operator()(const SpawnEvent& /*event*/) const { return event_type("spawn"); }
  std::size_t operator()(const DespawnEvent& /*event*/) const { return event_type("despawn"); }
  std::size_t operator()(const PlayerEvent& event) const {
    return event_type("join") + static_cast<std::size_t>(event.kind);
  }
  std::size_t operator()(const CustomEvent& /*event*/) const { return event_type("custom"); }
  std::size_t operator()(const ScriptErrorEvent& /*event*/) const {
    return event_type("script_error");
  }
};

struct EventMembers {
  JsonWriter& json;
  Privacy privacy;

  void operator()(const CollisionEvent& event) const {
    json.raw("\"a\":").value(event.a).raw("\"b\":").value(event.b);
    json.raw("\"a_collider\":").value(event.a_collider);
    json.raw("\"b_collider\":").value(event.b_collider);
    json.raw("\"sensor\":").value(event.sensor);
    if (!event.begins || !event.solid) return;
    json.raw("\"point\":").value(event.point).raw("\"normal\":").value(event.normal);
    json.raw("\"speed\":").value(event.speed);
  }
  void operator()(const StateEvent& event) const {
    if (event.entity != 0) json.field("entity", event.entity);
    json.field("from", event.from).field("to", event.to);
  }
  void operator()(const ScoreEvent& event) const {
    if (event.player != 0) json.field("player", event.player);
    json.field("score", event.score).field("change", event.change);
  }
  void operator()(const SpawnEvent& event) const {
    identify(event);
    json.field("position", event.position).field("velocity", event.velocity);
    if (event.owner != 0) json.field("owner", event.owner);
  }
  void operator()(const DespawnEvent& event) const { identify(event); }
  void operator()(const PlayerEvent& event) const {
    json.field("player", event.player).field("name", event.name);
    if (event.kicked_for) json.field("reason", *event.kicked_for);
  }
  void operator()(const CustomEvent& event) const {
    json.field("name", event.name).key("data").value(event.data, privacy);
    if (event.audience) write_private_list("players", *event.audience);
  }
  void operator()(const ScriptErrorEvent& event) const {
    json.field("message", event.message).field("where", event.where);
    if (!event.stack.empty()) write_private_list("stack", event.stack);
  }

  void write_private_list(std::string_view key, const auto& items) const {
    if (privacy != Privacy::kAll) return;
    json.key(key).begin_list();
    for (const auto& item : items) json.value(item);
    json.end_list();
  }

  template <class EntityEvent>
  void identify(const EntityEvent& event) const {
    json.field("entity", event.entity);
    if (!event.name.empty()) json.field("name", event.name);
    if (!event.prefab.empty()) json.field("prefab", event.prefab);
  }
};

}  // namespace

std::size_t type_of(const Event& event) { return std::visit(EventTyper{}, event); }

void write_event(std::string& out, Tick tick, const Event& event, Privacy privacy) {
  JsonWriter json(out);
  json.begin_line(kEventTypes[type_of(event)]).field("tick", tick);
  std::visit(EventMembers{json, privacy}, event);
  json.end_line();
}

std::string_view type_name_of(const LogLine& line) {
  return line.kind == LogLine::Kind::kPrint ? "print" : "warning";
}

void write_log_line(std::string& out, Tick tick, const LogLine& line) {
  JsonWriter json(out);
  json.begin_line(type_name_of(line)).field("tick", tick);
  json.field("message", line.message).field("where", line.where).end_line();
}

void write_events_and_log(std::string& out, Tick tick, std::span<const Event> events,
                          std::span<const LogLine> log) {
  std::size_t written = 0;
  for (const Event& event : events) {
    for (; !log.empty() && log.front().events_before <= written; log = log.subspan(1)) {
      write_log_line(out, tick, log.front());
    }
    write_event(out, tick, event, Privacy::kAll);
    ++written;
  }
  for (const LogLine& line : log) write_log_line(out, tick, line);
}

RoomEnd end_of(const Simulation& simulation, std::string_view otherwise) {
  RoomEnd end{simulation.tick(), simulation.hash(), std::string(otherwise), {}, {}};
  if (const std::optional<Ending>& ending = simulation.ending()) {
    end.reason = ending->reason == Ending::Reason::kBudget ? "budget" : "finished";
    end.result = ending->result;
    end.message = ending->message;
  }
  return end;
}

void write_end(JsonWriter& json, const RoomEnd& end, Privacy privacy) {
  json.field("type", "end").field("tick", end.tick).key("hash").hash(end.hash);
  json.field("reason", end.reason);
  if (!end.message.empty()) json.field("message", end.message);
  if (!end.result.is_null()) json.key("result").value(end.result, privacy);
}

}  // namespace tickbox
