#pragma once

#include <cstdint>
#include <string>

#include "sim/world/world_limits.h"

namespace tickbox {

/// What things cost. A unit is one Lua instruction, and never a measure of time or of the heap.
namespace cost {
inline constexpr std::int64_t kScript =
    20;  // also for the instructions of a batch that it leaves unfinished
inline constexpr std::int64_t kCall = 4;    // of a library or world function, or of a field
inline constexpr std::int64_t kValue = 4;   // each that is copied, sorted or moved
inline constexpr std::int64_t kEvent = 40;  // or signal
inline constexpr std::int64_t kQuery = 50;
inline constexpr std::int64_t kSpawn = 100;  // or joint, or change of a body's shape
inline constexpr std::int64_t kScopedSpawn = 8;
inline constexpr std::int64_t kCaughtError = 300;
inline constexpr std::size_t kBytesAUnit = 16;

constexpr std::int64_t of_bytes(std::size_t bytes) {
  return static_cast<std::int64_t>(bytes / kBytesAUnit);
}
}  // namespace cost

/// The work that rules may still do in this tick.
class Budget {
 public:
  static constexpr std::int64_t kUnitsATick = 10'000'000;
  static constexpr std::int64_t kUnitsAMachine = 100;

  void renew(std::size_t machines) {
    units_ = left_ = kUnitsATick + kUnitsAMachine * static_cast<std::int64_t>(machines);
  }

  /// Whether any is left afterwards.
  bool spend(std::int64_t units) {
    left_ = units > left_ ? -1 : left_ - units;
    return left_ >= 0;
  }
  void charge(std::int64_t units) {
    if (!spend(units)) fail();
  }
  bool blown() const { return left_ < 0; }

  /// Blows it for the sake of another limit.
  void forfeit(const std::string& reason) {
    if (!blown()) reason_ = reason;
    left_ = -1;
  }

  std::string complaint() const {
    if (!reason_.empty()) return reason_;
    return "the tick's budget of " + std::to_string(units_) + " units is spent";
  }

 private:
  [[noreturn, gnu::noinline]] void fail() const { throw LimitPassed(complaint()); }

  std::int64_t units_ = kUnitsATick;
  std::int64_t left_ = kUnitsATick;
  std::string reason_;
};

}  // namespace tickbox
