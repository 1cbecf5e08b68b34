#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/model/body_def.h"
#include "sim/model/controller_def.h"
#include "sim/model/machine_def.h"
#include "sim/model/value.h"

namespace tickbox {

/// Which players are sent an entity. The team is its owner's.
enum class Visibility : std::uint8_t { kAll, kTeam, kOwner };

/// All that an entity starts with, its prefab's fields already folded in.
struct EntityDef {
  std::string name;
  std::string prefab;
  BodyDef body;
  std::vector<std::string> tags;
  Value vars;                            // an object, or null
  std::optional<std::uint32_t> machine;  // an index into `Game::machines`
  std::optional<StateIndex> scope;       // a state of the match's machine
  std::optional<double> lifetime;        // seconds
  std::shared_ptr<const ControllerDef> controller;
  bool fit = false;  // of a prefab: it takes the shape of the map object that places it
  Visibility visible_to = Visibility::kAll;

  friend bool operator==(const EntityDef&, const EntityDef&) = default;
};

}  // namespace tickbox
