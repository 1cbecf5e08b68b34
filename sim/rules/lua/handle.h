#pragma once

#include <bit>
#include <compare>
#include <cstdint>

#include "sim/math/vec2.h"

namespace tickbox::lua {

enum class Kind : std::uint8_t {
  kEntity,
  kPlayer,
  kMatch,
  kJoint,
  kEntityInput,
  kPlayerInput,
  kController,
  kVector,
  kCollider,
  // Views of vars.
  kEntityVars,
  kPlayerVars,
  kMatchVars,
  kNestedVars,
};

/// All that Lua holds of the world, in the 64 bits of a light userdata: it costs no allocation,
/// compares by value and works as a key. A vector has x in the low half and y in the high half. Any
/// other handle has its id in the high half, and in the low half its kind and a collider's index,
/// with all of a float's exponent bits set. A vector's x is finite, so it never has that pattern.
class Handle {
 public:
  static constexpr std::uint32_t kMaxParts = 1 << 18;

  constexpr Handle(Kind kind, std::uint32_t id, std::uint32_t part = 0)
      : bits_(std::uint64_t{id} << 32 | kNotFinite | part * kKinds |
              static_cast<std::uint32_t>(kind)) {}
  /// It must be finite. Adding zero turns −0 into 0, so that equal vectors have equal bits.
  explicit constexpr Handle(Vec2 v)
      : bits_(std::uint64_t{std::bit_cast<std::uint32_t>(v.y + 0.F)} << 32 |
              std::bit_cast<std::uint32_t>(v.x + 0.F)) {}
  explicit constexpr Handle(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits() const { return bits_; }

  Kind kind() const {
    return (bits_ & kNotFinite) == kNotFinite ? static_cast<Kind>(bits_ % kKinds) : Kind::kVector;
  }
  bool is_vars() const { return kind() >= Kind::kEntityVars; }
  std::uint32_t id() const { return static_cast<std::uint32_t>(bits_ >> 32); }
  /// Of a collider, its index. Its `id` is its entity's.
  std::uint32_t part() const { return static_cast<std::uint32_t>(bits_) / kKinds % kMaxParts; }
  Vec2 vector() const {
    return {std::bit_cast<float>(static_cast<std::uint32_t>(bits_)), std::bit_cast<float>(id())};
  }

  friend auto operator<=>(Handle, Handle) = default;

 private:
  static constexpr std::uint32_t kNotFinite = 0x7f800000;
  static constexpr std::uint32_t kKinds = 32;

  std::uint64_t bits_;
};

}  // namespace tickbox::lua
