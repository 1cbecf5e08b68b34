#pragma once

#include <string_view>

#include "protocol/json/input_error.h"
#include "sim/model/value.h"

namespace tickbox {

inline constexpr int kMaxJsonDepth = 64;

/// The error of JSON that nests deeper than allowed.
class JsonTooDeep : public InputError {
  using InputError::InputError;
};

/// Strict JSON, as on the wire; files go through JsonDocument. A repeated key is an error. Throws
/// InputError with the line within `text`, and no file.
Value parse_json(std::string_view text, int max_depth = kMaxJsonDepth);

}  // namespace tickbox
