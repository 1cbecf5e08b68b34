#pragma once

#include <memory>
#include <vector>

#include "sim/world/world.h"

namespace tickbox {

/// The clients that were shown the same entities share one list.
using IdList = std::shared_ptr<const std::vector<EntityId>>;

}  // namespace tickbox
