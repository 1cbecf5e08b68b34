#pragma once

#include <cstdint>

namespace tickbox {

// Ids count from 1 and are never reused; 0 is "none".
using EntityId = std::uint32_t;
using PlayerId = std::uint32_t;
using JointId = std::uint32_t;

/// Bots count from here, so that they never take an id that a server has promised to a person.
inline constexpr PlayerId kFirstBotId = 1'000'000'001;

using Tick = std::int64_t;

/// One bit for each of the 32 collision layers.
using LayerBits = std::uint32_t;
inline constexpr LayerBits kAllLayers = ~LayerBits{0};

}  // namespace tickbox
