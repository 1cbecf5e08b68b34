#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace tickbox {

/// What `action` throws.
template <class Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

/// Replaces every `from`, of which there must be one.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::logic_error("there is no " + std::string(from));
  for (; at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

/// As Notepad saves it.
inline std::string ascii_as_utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes.append({c, '\0'});
  return bytes;
}

}  // namespace tickbox
