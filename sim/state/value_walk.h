#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/model/value.h"
#include "sim/state/archive.h"
#include "sim/state/packer.h"
#include "sim/state/value_summary.h"

namespace tickbox {

/// How deep lists and objects may nest in a value of the state.
inline constexpr int kMaxValueDepth = 64;

/// Each part is a field of its own, named by its path from `name`: "vars.items[2]".
void walk(Archive& archive, std::string_view name, Value& value);
/// It also shares the large parts: see `summarize`.
void walk(Digest& digest, std::string_view name, Value& value);
/// What is shared is not copied.
void walk(Packer& packer, std::string_view name, Value& value);
void walk(Unpacker& unpacker, std::string_view name, Value& value);

}  // namespace tickbox
