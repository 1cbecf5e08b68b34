#pragma once

// Builds paths such as "prefabs.coin.colliders[0]", in the form that Field::path gives.

#include <cstddef>
#include <string>
#include <string_view>

namespace tickbox {

inline void append_key(std::string& path, std::string_view key) {
  path.append(path.empty() ? "" : ".").append(key);
}

inline void append_index(std::string& path, std::size_t index) {
  path.append("[").append(std::to_string(index)).append("]");
}

/// The path without its last key or index.
inline std::string_view parent_path_of(std::string_view path) {
  const std::size_t cut = path.find_last_of(".[");
  return path.substr(0, cut == std::string_view::npos ? 0 : cut);
}

}  // namespace tickbox
