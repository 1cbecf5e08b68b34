#include "server/net/line_buffer.h"

#include "server/net/spare_capacity.h"

namespace tickbox {

void LineBuffer::append(std::string_view bytes) {
  if (!overflowed_) bytes_.append(bytes);
}

void LineBuffer::finish() {
  if (!bytes_.empty() && bytes_.back() != '\n') bytes_ += '\n';
}

std::optional<std::string_view> LineBuffer::next() {
  const std::string_view rest = std::string_view(bytes_).substr(start_);
  const std::size_t end = rest.find('\n', searched_);
  std::string_view line = rest.substr(0, end);
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.size() > max_line_bytes_) {
    overflowed_ = true;
    return std::nullopt;
  }
  if (end == std::string_view::npos) {
    searched_ = rest.size();
    discard_read_lines();
    return std::nullopt;
  }
  searched_ = 0;
  start_ += end + 1;
  return line;
}

void LineBuffer::discard_read_lines() {
  bytes_.erase(0, start_);
  start_ = 0;
  if (bytes_.empty()) clear_and_trim(bytes_);
}

}  // namespace tickbox
