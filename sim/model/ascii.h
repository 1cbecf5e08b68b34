#pragma once

// Text that must read the same in every locale.

#include <charconv>
#include <optional>
#include <string_view>

namespace tickbox {

constexpr char lower_ascii(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Nothing unless the whole text is one number that fits. An integer may be given a base.
template <class Number, class... Base>
std::optional<Number> number_from_text(std::string_view text, Base... base) {
  Number number{};
  const char* const end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, number, base...);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace tickbox
