#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/math/vec2.h"

namespace tickbox {

/// Four floats in one register, on every CPU.
using Quad = float __attribute__((vector_size(16)));
/// Four integers; also the result of comparing Quads, with all bits set where it holds.
using WholeQuad = std::int32_t __attribute__((vector_size(16)));

inline Quad twice(Vec2 v) {
  using Doubles = double __attribute__((vector_size(16)));
  const auto both = std::bit_cast<double>(v);  // moved as one, never computed with
  return std::bit_cast<Quad>(Doubles{both, both});
}

inline Quad min(Quad a, Quad b) { return a < b ? a : b; }
inline Quad max(Quad a, Quad b) { return a > b ? a : b; }
inline Quad abs(Quad q) { return std::bit_cast<Quad>(std::bit_cast<WholeQuad>(q) & 0x7fffffff); }

/// Bit i is set if a comparison holds in lane i.
inline unsigned lanes_where(WholeQuad holds) {
#ifdef __SSE__
  return static_cast<unsigned>(__builtin_ia32_movmskps(std::bit_cast<Quad>(holds)));
#else
  const WholeQuad bits = holds & WholeQuad{1, 2, 4, 8};
  return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/// The greatest lane, in every lane.
inline Quad greatest(Quad q) {
  const Quad halves = max(q, __builtin_shufflevector(q, q, 2, 3, 0, 1));
  return max(halves, __builtin_shufflevector(halves, halves, 1, 0, 3, 2));
}

}  // namespace tickbox
