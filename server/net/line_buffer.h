#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tickbox {

/// Turns bytes, split or joined anywhere, into lines.
class LineBuffer {
 public:
  explicit LineBuffer(std::size_t max_line_bytes) : max_line_bytes_(max_line_bytes) {}

  void append(std::string_view bytes);
  /// No more bytes will come, so what is left counts as a line.
  void finish();

  /// The next line, without its LF or CRLF. It lasts until the next call of any kind.
  std::optional<std::string_view> next();
  /// The next line is past the limit, whether or not its end has come. None follows it.
  bool overflowed() const { return overflowed_; }

 private:
  void discard_read_lines();

  std::size_t max_line_bytes_;
  std::string bytes_;
  std::size_t start_ = 0;
  std::size_t searched_ = 0;  // bytes after `start_` known to hold no LF
  bool overflowed_ = false;
};

}  // namespace tickbox
