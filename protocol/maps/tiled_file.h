#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/json/document.h"
#include "sim/model/value.h"

namespace tickbox {

class TiledFile;

/// An element of a Tiled file, with the field names of the JSON format. A missing field has its
/// default, and one of the wrong type throws InputError.
class TiledNode {
 public:
  TiledNode(const TiledFile& file, const Value& value, std::string path)
      : file_(&file), value_(&value), path_(std::move(path)) {}

  const Value& value() const { return *value_; }
  const Value* find(std::string_view key) const { return value_->find(key); }
  bool has(std::string_view key) const { return find(key) != nullptr; }

  float number(std::string_view key, float fallback = 0) const;
  std::int64_t integer(std::string_view key, std::int64_t low, std::int64_t high) const;
  Vec2 pair(std::string_view x_key, std::string_view y_key) const {
    return {number(x_key), number(y_key)};
  }
  std::string_view text(std::string_view key) const;
  /// Its class, which most versions of Tiled save as `type`.
  std::string_view class_name() const { return text(has("class") ? "class" : "type"); }

  std::optional<TiledNode> child(std::string_view key) const;
  std::vector<TiledNode> children(std::string_view key) const;

  /// The path of the file that a field names.
  std::string path_in(std::string_view key) const;

  /// A message for each node. It scans each file once to find their lines.
  static std::vector<Diagnostic> diagnostics(std::span<const TiledNode> nodes,
                                             std::span<const std::string> messages);
  [[noreturn]] void fail(const std::string& message) const;

  /// Calls `work`, and gives this node's location to any error that has none.
  template <class Work>
  decltype(auto) locating_errors(Work&& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      if (!error.diagnostics().front().file.empty()) throw;
      fail(error.diagnostics().front().message);
    }
  }

 private:
  std::string path_of(std::string_view key) const;

  const TiledFile* file_;
  const Value* value_;
  std::string path_;  // "layers[2].objects[0]"
};

/// A map, tileset, template or project. Its contents, not its extension, decide between XML and
/// JSON.
class TiledFile {
 public:
  TiledFile(std::string path, std::string bytes);
  TiledFile(const TiledFile&) = delete;
  TiledFile& operator=(const TiledFile&) = delete;

  const std::string& path() const { return path_; }
  TiledNode root() const { return {*this, root_, ""}; }

  /// Of nodes, given by their values and their paths.
  std::vector<int> lines_of(std::span<const Value* const> values,
                            std::span<const std::string> fields) const;

 private:
  std::string path_;
  std::string xml_;
  std::optional<JsonDocument> json_;
  Value root_;
};

/// Reads an integer, a float, or a string that holds a number, as XML attributes do.
std::optional<double> tiled_number(const Value& value);

}  // namespace tickbox
