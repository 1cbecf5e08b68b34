#include "protocol/client/read_event.h"

#include "protocol/client/members.h"
#include "protocol/stream/events.h"

namespace tickbox::client {

bool is_event_type(std::string_view type) {
  return type != "end" && std::ranges::find(kEventTypes, type) != std::end(kEventTypes);
}

Event read_event(const Field& line) {
  const std::string& type = line.required("type").text();
  const auto id = [&](std::string_view key) { return id_or_none(line, key); };
  const auto text = [&](std::string_view key) { return text_or_empty(line, key); };

  if (type.starts_with("collision")) {
    CollisionEvent collision;
    collision.a = id("a");
    collision.b = id("b");
    collision.a_collider = id("a_collider");
    collision.b_collider = id("b_collider");
    collision.begins = type == "collision_begin";
    return collision;
  }
  if (type == "state") return StateEvent{id("entity"), text("from"), text("to")};
  if (type == "score") return ScoreEvent{id("player"), 0, any_number(line.required("change"))};
  if (type == "spawn") {
    const std::optional<Field> position = line.find("position");
    const Vec2 place = position ? position->vector(std::numeric_limits<float>::max()) : Vec2{};
    return SpawnEvent{id("entity"), id("owner"), text("name"), text("prefab"), place, {}};
  }
  if (type == "despawn") return DespawnEvent{id("entity"), {}, {}};
  if (type == "custom") return CustomEvent{text("name"), line.required("data").value(), {}};
  if (type == "script_error") return ScriptErrorEvent{};
  constexpr std::string_view kKinds[] = {"join", "leave", "disconnect", "reconnect"};
  const auto kind = static_cast<PlayerEvent::Kind>(line.required("type").choice(kKinds, "event"));
  return PlayerEvent{kind, id("player"), {}, {}};
}

}  // namespace tickbox::client
