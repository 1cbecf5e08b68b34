#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace tickbox {

/// What a script printed, or a warning about what it did. It is for the game's author: no part of
/// the state, and never sent to a client.
struct LogLine {
  enum class Kind : std::uint8_t { kPrint, kWarning };

  Kind kind = Kind::kPrint;
  std::string message;
  std::string where;
  std::size_t events_before = 0;  // how many of its tick's events happened earlier
};

}  // namespace tickbox
