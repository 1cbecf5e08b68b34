#pragma once

#include <cstdint>

#include "sim/model/value.h"

namespace tickbox {

/// What the rules that one player's messages set off have spent in a tick.
struct MessageCost {
  PlayerId player = 0;  // it may have left
  std::int64_t units = 0;
};

}  // namespace tickbox
