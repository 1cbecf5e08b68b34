#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/model/game.h"
#include "sim/state/value_summary.h"
#include "sim/world/entity/entity.h"

namespace tickbox {

inline constexpr std::size_t kMaxEntities = 1'000'000;

/// What things count for in a match's memory: more than they take on a 64-bit platform, and the
/// same on all.
namespace weight {
inline constexpr std::uint64_t kEntity = 512;
inline constexpr std::uint64_t kMachine = 128;
inline constexpr std::uint64_t kTag = 48;
inline constexpr std::uint64_t kInput = 16;
inline constexpr std::uint64_t kPiece = 384;
inline constexpr std::uint64_t kContact = 256;
inline constexpr std::uint64_t kJoint = 768;
inline constexpr std::uint64_t kPose = 16;
}  // namespace weight

inline std::size_t vars_bytes(const Value& vars) { return vars.is_null() ? 0 : value_bytes(vars); }
/// The part of an entity's size that is not a fixed weight.
std::size_t variable_bytes(const Entity& entity);
std::size_t variable_bytes(const EntityDef& def);

/// The budgets of a game's matches. They grow with what the game file lists, whose size its author
/// has chosen, and never with what rules spawn.
struct WorldLimits {
  explicit WorldLimits(const Game& game);

  std::int64_t physics_units;  // a tick
  std::uint64_t memory_bytes;
  std::uint64_t data_bytes;  // the part of that for vars, names, tags, signals and events
};

}  // namespace tickbox
