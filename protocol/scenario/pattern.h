#pragma once

#include <optional>
#include <string>

#include "sim/model/value.h"

namespace tickbox {

/// The first place at which a value is not what a pattern wants.
struct Mismatch {
  std::string field;  // within the value: "position[0]"
  Value wanted;
  std::optional<Value> seen;  // nothing if the field is missing
};

/// A pattern matches part of a value: an object its listed keys, a list item by item, null
/// anything, {"min", "max"} a range, and a number what is `within` of it.
std::optional<Mismatch> find_mismatch(const Value& pattern, const Value& seen, double within);

/// Whether it is an object of nothing but the numbers `min` and `max`, or one of them.
bool is_range(const Value& pattern);

}  // namespace tickbox
