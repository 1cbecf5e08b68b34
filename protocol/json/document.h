#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/io/input_error.h"
#include "sim/model/reading/field.h"

namespace tickbox {

/// A JSON file, which may have comments, trailing commas and any encoding that decode_text reads.
/// Every InputError that it throws has the file and the line.
class JsonDocument {
 public:
  JsonDocument(std::string file, std::string bytes);

  const std::string& file() const { return file_; }

  Value parse() const;
  /// Adds repeated keys to `errors` instead of throwing, as do the functions below.
  Value parse(FieldErrors& errors) const;

  /// Parses the root but leaves its list `key` empty. `for_each_item` then parses that list's items
  /// one at a time, so a huge list is never in memory as a whole.
  Value parse_without_items(std::string_view key, FieldErrors& errors) const;
  std::size_t count_items(std::string_view key) const;
  void for_each_item(std::string_view key, FieldErrors& errors,
                     const std::function<void(std::size_t index, const Value& item)>& visit) const;

  /// The text of a member of the root, padded with newlines so that it keeps its line numbers.
  std::string excerpt(std::string_view key) const;

  /// The line of each field's path, or of its nearest parent that exists. One pass finds them all.
  std::vector<int> lines_of(std::span<const std::string> fields) const;
  /// The errors with their file and lines, in the order of the lines.
  std::vector<Diagnostic> locate(const FieldErrors& errors) const;

 private:
  std::string_view member_text(std::string_view key) const;
  std::size_t offset_of(std::string_view part) const;

  std::string file_;
  std::string text_;  // with comments and trailing commas blanked
};

/// What follows the last error when there are kMaxFieldErrors of them.
Diagnostic error_limit_in(const std::string& file);

}  // namespace tickbox
