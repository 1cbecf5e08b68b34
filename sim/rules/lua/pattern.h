#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/world/limits/budget.h"

namespace tickbox::lua {

/// Lua's patterns (its manual, section 6.4.1). Lua's own matcher can backtrack for years inside one
/// instruction; this one pays for every step.
class Matcher {
 public:
  struct Capture {
    enum class Form : std::uint8_t { kOpen, kText, kPosition };

    std::size_t start = 0;
    std::size_t size = 0;
    Form form = Form::kOpen;
  };

  /// `pattern` is without its anchor.
  Matcher(std::string_view text, std::string_view pattern, Budget& budget)
      : text_(text), pattern_(pattern), budget_(budget) {}

  /// Where a match that starts at `start` ends.
  std::optional<std::size_t> match_at(std::size_t start);
  /// Of the last match.
  const std::vector<Capture>& captures() const { return captures_; }

 private:
  using End = std::optional<std::size_t>;

  // `at` is a place in the text, and `item` one in the pattern.
  End match(std::size_t at, std::size_t item);
  End match_items(std::size_t at, std::size_t item);
  End open_capture(std::size_t at, std::size_t item);
  End close_capture(std::size_t at, std::size_t item);
  End repeat(std::size_t at, std::string_view set, char quantifier, std::size_t rest);
  /// Of %b, %f or %1 to %9. It moves `item` on.
  End match_escape(std::size_t at, std::size_t& item);
  End match_balanced(std::size_t at, char open, char close);
  std::string_view set_at(std::size_t item) const;
  bool accepts(std::string_view set, std::size_t at);

  std::string_view text_;
  std::string_view pattern_;
  Budget& budget_;
  std::vector<Capture> captures_;
  int depth_ = 0;
};

}  // namespace tickbox::lua
