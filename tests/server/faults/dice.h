#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/math/random.h"

namespace tickbox {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  /// From 0 to `count` − 1.
  std::size_t below(std::size_t count) { return random_.up_to(count - 1); }
  bool one_in(std::size_t count) { return below(count) == 0; }

 private:
  Random random_;
};

}  // namespace tickbox
