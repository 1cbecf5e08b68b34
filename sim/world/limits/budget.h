#pragma once

#include <cstdint>
#include <string>

#include "sim/model/limit_exceeded.h"
#include "sim/world/limits/world_limits.h"

namespace tickbox {

/// What things cost. A unit is one Lua instruction, and never a measure of time or of the heap.
namespace cost {
/// For running a script. It also covers the instructions of its last, unfinished batch.
inline constexpr std::int64_t kScript = 20;
inline constexpr std::int64_t kCall = 4;    // of a library or world function, or of a field
inline constexpr std::int64_t kValue = 4;   // each that is copied, sorted or moved
inline constexpr std::int64_t kEvent = 40;  // or signal
inline constexpr std::int64_t kQuery = 50;
inline constexpr std::int64_t kSpawn = 100;  // or joint, or change of a body's shape
inline constexpr std::int64_t kScopedSpawn = 8;
inline constexpr std::int64_t kCaughtError = 300;
inline constexpr std::size_t kBytesPerUnit = 16;

constexpr std::int64_t of_bytes(std::size_t bytes) {
  return static_cast<std::int64_t>(bytes / kBytesPerUnit);
}
}  // namespace cost

/// The work that rules may still do in this tick, or for one message.
class Budget {
 public:
  static constexpr std::int64_t kUnitsPerTick = 10'000'000;
  static constexpr std::int64_t kUnitsPerMachine = 100;

  static std::int64_t units_for(std::size_t machines) {
    return kUnitsPerTick + kUnitsPerMachine * static_cast<std::int64_t>(machines);
  }

  Budget() = default;
  /// `owner` is for the message: "the tick".
  Budget(const char* owner, std::int64_t units) : owner_(owner), units_(units), left_(units) {}

  /// Returns false if that exhausts the budget.
  bool spend(std::int64_t units) {
    left_ = units > left_ ? -1 : left_ - units;
    return left_ >= 0;
  }
  /// Like `spend`, but throws LimitExceeded.
  void charge(std::int64_t units) {
    if (!spend(units)) fail();
  }
  bool exhausted() const { return left_ < 0; }
  std::int64_t units() const { return units_; }
  std::int64_t spent() const { return units_ - left_; }

  /// Exhausts it because another limit was exceeded.
  void exhaust(const std::string& reason) {
    if (!exhausted()) reason_ = reason;
    left_ = -1;
  }

  std::string message() const {
    if (!reason_.empty()) return reason_;
    return std::string(owner_) + "'s budget of " + std::to_string(units_) + " units is spent";
  }

 private:
  [[noreturn, gnu::noinline]] void fail() const { throw LimitExceeded(message()); }

  const char* owner_ = "the tick";
  std::int64_t units_ = kUnitsPerTick;
  std::int64_t left_ = kUnitsPerTick;
  std::string reason_;
};

}  // namespace tickbox
