#pragma once

// The server leaves out a member that has its default.

#include <limits>

#include "sim/model/reading/field.h"

namespace tickbox::client {

inline std::uint32_t read_id(const Field& id) {
  return static_cast<std::uint32_t>(id.integer(0, ~std::uint32_t{0}));
}

inline std::uint32_t id_or_none(const Field& object, std::string_view key) {
  const std::optional<Field> id = object.find(key);
  return id && !id->value().is_null() ? read_id(*id) : 0;
}

inline bool flag(const Field& object, std::string_view key) {
  const std::optional<Field> found = object.find(key);
  return found && found->boolean();
}

inline std::string text_or_empty(const Field& object, std::string_view key) {
  const std::optional<Field> found = object.find(key);
  return found && !found->value().is_null() ? found->text() : "";
}

inline double any_number(const Field& number) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return number.number(-kLargest, kLargest);
}

}  // namespace tickbox::client
