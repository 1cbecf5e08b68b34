#pragma once

#include <cstddef>
#include <string>

namespace tickbox {

/// Empties a buffer. A small one keeps its memory, so steady traffic allocates nothing; a large
/// one gives it back, so one long message does not cost a connection for life.
inline void clear_and_trim(std::string& buffer) {
  constexpr std::size_t kKeptBytes = 4096;
  buffer.clear();
  if (buffer.capacity() > kKeptBytes) buffer.shrink_to_fit();
}

}  // namespace tickbox
