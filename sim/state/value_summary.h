#pragma once

// A value's digest and sizes. Each depends only on its content. A large part keeps them in a
// SharedContent, so they cost what has been written since, and not what there is.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sim/model/game.h"
#include "sim/model/value.h"

namespace tickbox {

/// What it counts for in a match's memory. Snapshots and checkpoints copy text several times, as
/// JSON, so it counts for more than its length, and more again where JSON needs an escape.
std::size_t text_bytes(std::string_view text);
std::size_t value_bytes(const Value& value);

namespace weight {
inline constexpr std::uint64_t kValue = 40;
inline constexpr std::uint64_t kKey = 32;
inline constexpr std::uint64_t kTextByte = 2;
}  // namespace weight

/// Roughly its bytes in memory, but the same on every machine.
std::size_t logical_size(const Value& value);

/// Shares the large parts of `value` and brings their sums up to date. Returns a digest that tells
/// apart values of one type.
std::uint64_t summarize(Value& value);

/// So that matches, players and spawned entities start with no copy of them.
void share_large_vars(Game& game);

}  // namespace tickbox
