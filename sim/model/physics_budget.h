#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <string>

namespace tickbox {

/// What the physics budget is spent on. The largest share is named as the cause when it runs out.
enum class Work : std::uint8_t {
  kMotion,
  kContacts,
  kJoints,
  kCharacters,
  kSweeps,
  kQueries,
  kEdits,
  kShapes,
  kVars,
  kNavigation,
  kRules,
};

/// What things cost, in units of about one Lua instruction. A price also covers scratch memory, at
/// about 10 bytes a unit, so the budget bounds that too.
namespace price {
inline constexpr std::int64_t kAwakePiece = 10;  // in each step, and for each awake body
inline constexpr std::int64_t kPair = 12;        // of pieces whose boxes overlap
inline constexpr std::int64_t kSample = 16;      // of two shapes along their sweeps
inline constexpr std::int64_t kConstraint = 20;
inline constexpr std::int64_t kBatch = 64;  // of up to eight constraints
inline constexpr std::int64_t kBatchSubstep = 12;
inline constexpr std::int64_t kBounce = 4;
inline constexpr std::int64_t kJointSubstep = 16;
inline constexpr std::int64_t kCollisionEvent = 60;
inline constexpr std::int64_t kSearch = 8;       // of the broad phase
inline constexpr std::int64_t kCandidate = 5;    // that a search finds
inline constexpr std::int64_t kExactTest = 10;   // of a candidate, by a ray or an overlap query
inline constexpr std::int64_t kOutlineTest = 1;  // of an edge or a box
inline constexpr std::int64_t kObstacle = 40;    // that a character's move gathers
inline constexpr std::int64_t kObstacleTest = 3;
inline constexpr std::int64_t kBody = 40;  // that is made, moved or destroyed
inline constexpr std::int64_t kInsertedPiece = 14;
inline constexpr std::int64_t kRemovedPiece = 4;
inline constexpr std::int64_t kShapePoint = 20;  // see `points_in`
}  // namespace price

/// The work that the physics may still do in this tick, for its step and for rules.
///
/// What is counted must follow from the saved state alone: never from a fat box, a grid, a slot or
/// a cache. A loop in no defined order may charge it only if the loop changes no state, and then
/// for one kind of work, so that every order ends alike.
class PhysicsBudget {
 public:
  static constexpr std::int64_t kUnitsPerTick = 20'000'000;

  /// Has no limit.
  PhysicsBudget() = default;
  explicit PhysicsBudget(std::int64_t units) : units_(units), left_(units) {}

  /// For work that cannot stop halfway. The next `charge` or `check` notices.
  void spend(Work work, std::integral auto units) {
    const std::int64_t taken = std::min(static_cast<std::int64_t>(units), left_ + 1);
    spent_[static_cast<std::size_t>(work)] += taken;
    left_ -= taken;
  }
  /// Throws LimitExceeded if it is exhausted.
  void check() const {
    if (exhausted()) fail();
  }
  void charge(Work work, std::integral auto units) {
    spend(work, units);
    check();
  }

  bool exhausted() const { return left_ < 0; }
  std::int64_t units() const { return units_; }
  std::int64_t spent() const { return units_ - left_; }
  std::string message() const;

 private:
  [[noreturn]] void fail() const;

  std::int64_t units_ = std::int64_t{1} << 62;
  std::int64_t left_ = units_;
  std::array<std::int64_t, static_cast<std::size_t>(Work::kRules) + 1> spent_{};
};

/// A budget, and what it is being spent on.
struct Meter {
  PhysicsBudget& budget;
  Work work;

  void spend(std::integral auto units) const { budget.spend(work, units); }
};

}  // namespace tickbox
