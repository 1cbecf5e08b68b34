#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/model/collision_event.h"
#include "sim/model/value.h"

namespace tickbox {

struct StateEvent {
  EntityId entity = 0;  // 0 for the match
  std::string from;
  std::string to;
};

struct ScoreEvent {
  PlayerId player = 0;  // 0 for the match
  double score = 0;
  double change = 0;
};

struct SpawnEvent {
  EntityId entity = 0;
  PlayerId owner = 0;
  std::string name;
  std::string prefab;
  Vec2 position;
  Vec2 velocity;
};

struct DespawnEvent {
  EntityId entity = 0;
  std::string name;
  std::string prefab;
};

struct PlayerEvent {
  enum class Kind : std::uint8_t { kJoin, kLeave, kDisconnect, kReconnect };

  Kind kind = Kind::kJoin;
  PlayerId player = 0;
  std::string name;
  std::optional<std::string> kicked_for;  // set if a rule made the player leave
};

struct CustomEvent {
  std::string name;
  Value data;
  std::optional<std::vector<PlayerId>> audience;  // default: everyone
};

struct ScriptErrorEvent {
  std::string message;
  std::string where;
  std::vector<std::string> stack = {};  // innermost first; clients never get it
};

/// Something that happened in a tick.
using Event = std::variant<CollisionEvent, StateEvent, ScoreEvent, SpawnEvent, DespawnEvent,
                           PlayerEvent, CustomEvent, ScriptErrorEvent>;

}  // namespace tickbox
