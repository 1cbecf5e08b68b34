#include "sim/world/limits/world_limits.h"

#include <algorithm>
#include <vector>

#include "sim/model/physics_budget.h"

namespace tickbox {
namespace {

std::size_t label_bytes(std::string_view name, const std::vector<std::string>& tags) {
  std::size_t bytes = text_bytes(name);
  for (const std::string& tag : tags) bytes += weight::kTag + text_bytes(tag);
  return bytes;
}

}  // namespace

std::size_t variable_bytes(const Entity& entity) {
  const std::size_t history = entity.machine ? entity.machine->resume_at.size() : 0;
  const std::size_t bytes = vars_bytes(entity.vars) + sizeof(StateIndex) * history +
                            label_bytes(entity.name(), entity.identity->tags);
  if (!entity.control) return bytes;
  const Route* route = entity.control->route.get();
  return bytes + weight::kInput * entity.control->inputs.size() + (route ? route->bytes() : 0);
}

std::size_t variable_bytes(const EntityDef& def) {
  return vars_bytes(def.vars) + label_bytes(def.name, def.tags);
}

WorldLimits::WorldLimits(const Game& game)
    : physics_units(PhysicsBudget::kUnitsPerTick),
      memory_bytes(std::uint64_t{128} << 20),
      data_bytes(std::uint64_t{32} << 20) {
  constexpr std::int64_t kUnitsPerStatic = 100;
  constexpr std::int64_t kUnitsPerMover = 1000;
  constexpr std::int64_t kUnitsPerPoint = 50;
  constexpr std::int64_t kUnitsPerJoint = 250;
  constexpr std::uint64_t kBytesPerMover = 4096;
  constexpr std::uint64_t kDataBytesPerMover = 1024;
  // A short line can place a large prefab, so that is not counted in full.
  constexpr std::size_t kMaxPrefabPoints = 32;
  constexpr std::size_t kMaxPrefabDataBytes = 4096;

  std::vector<std::size_t> data_of_pattern;
  for (const EntityDef& def : game.entities.patterns()) {
    const std::size_t bytes = variable_bytes(def);
    data_of_pattern.push_back(def.prefab.empty() ? bytes : std::min(bytes, kMaxPrefabDataBytes));
  }
  std::uint64_t listed_data = vars_bytes(game.match_vars);

  for (std::size_t i = 0; i < game.entities.size(); ++i) {
    const EntityDef& def = game.entities.pattern_of(i);
    const bool moves = def.body.kind != BodyKind::kStatic;
    std::size_t points = points_in(def.body.colliders);
    if (!def.prefab.empty()) points = std::min(points, kMaxPrefabPoints);
    physics_units += (moves ? kUnitsPerMover : kUnitsPerStatic) +
                     kUnitsPerPoint * static_cast<std::int64_t>(points);
    memory_bytes += (moves ? kBytesPerMover : 2 * weight::kEntity) + weight::kPiece * points;
    listed_data += data_of_pattern[&def - game.entities.patterns().data()];
    if (moves) data_bytes += kDataBytesPerMover;
  }
  data_bytes += listed_data;
  memory_bytes += listed_data;
  physics_units += kUnitsPerJoint * std::ssize(game.joints);
  memory_bytes += weight::kJoint * game.joints.size();
}

}  // namespace tickbox
