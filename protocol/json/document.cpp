#include "protocol/json/document.h"

#include <algorithm>
#include <map>

#include "protocol/io/text.h"
#include "protocol/json/field_path.h"
#include "protocol/json/parse.h"
#include "protocol/json/scanner.h"

namespace tickbox {
namespace {

std::string unquoted_key(std::string_view key) {
  if (key.find('\\') == std::string_view::npos) return std::string(key.substr(1, key.size() - 2));
  const Value parsed = parse_json(key);
  return *parsed.as<std::string>();
}

/// Finds where some paths, and their parents, start in a text that is valid JSON.
class PathFinder {
 public:
  PathFinder(std::string_view text, std::span<const std::string> paths) {
    for (const std::string& path : paths) {
      for (std::string_view part = path; !part.empty(); part = parent_path_of(part)) starts_[part];
    }
    const std::string_view root = first_value(text);
    starts_[{}] = root.data();
    search(root, "");
  }

  const char* start_of(std::string_view path) const {
    while (starts_.at(path) == nullptr) path = parent_path_of(path);
    return starts_.at(path);
  }

 private:
  void search(std::string_view container, const std::string& path) {
    std::size_t index = 0;
    for_each_child(container, [&](std::string_view key, std::string_view value) {
      std::string child = path;
      key.empty() ? append_index(child, index++) : append_key(child, unquoted_key(key));
      const auto wanted = starts_.find(child);
      if (wanted == starts_.end()) return;
      wanted->second = key.empty() ? value.data() : key.data();
      search(value, child);
    });
  }

  std::map<std::string_view, const char*> starts_;
};

}  // namespace

JsonDocument::JsonDocument(std::string file, std::string bytes) : file_(std::move(file)) {
  try {
    text_ = decode_text(std::move(bytes));
    blank_comments_and_trailing_commas(text_);
    reject_zero_bytes(text_);
  } catch (const InputError& error) {
    throw error.in(file_);
  }
  if (text_.find_first_not_of(" \n\t") == std::string::npos) {
    throw InputError(file_, 1, "the file is empty");
  }
}

Value JsonDocument::parse() const {
  FieldErrors errors;
  Value root = parse(errors);
  if (!errors.empty()) throw InputError(locate(errors));
  return root;
}

Value JsonDocument::parse(FieldErrors& errors) const {
  try {
    return parse_json(text_, kMaxJsonDepth, &errors);
  } catch (const InputError& error) {
    throw error.in(file_);
  }
}

std::string_view JsonDocument::member_text(std::string_view key) const {
  std::string_view found;
  const bool sound = for_each_child(text_, [&](std::string_view name, std::string_view value) {
    if (name.size() == key.size() + 2 && name.substr(1, key.size()) == key) found = value;
  });
  return sound ? found : std::string_view();
}

std::size_t JsonDocument::offset_of(std::string_view part) const {
  return static_cast<std::size_t>(part.data() - text_.data());
}

Value JsonDocument::parse_without_items(std::string_view key, FieldErrors& errors) const {
  const std::string_view list = member_text(key);
  if (!list.starts_with('[')) return parse(errors);
  const std::size_t start = offset_of(list);
  try {
    const std::string rest = text_.substr(0, start) + "[]" + text_.substr(start + list.size());
    return parse_json(rest, kMaxJsonDepth, &errors);
  } catch (const InputError&) {
    return parse(errors);  // This fails too, and reports the right line.
  }
}

std::size_t JsonDocument::count_items(std::string_view key) const {
  std::size_t count = 0;
  for_each_child(member_text(key), [&count](std::string_view, std::string_view) { ++count; });
  return count;
}

void JsonDocument::for_each_item(
    std::string_view key, FieldErrors& errors,
    const std::function<void(std::size_t index, const Value& item)>& visit) const {
  const std::string_view list = member_text(key);
  if (!list.starts_with('[')) return;
  std::size_t index = 0;
  const bool sound = for_each_child(list, [&](std::string_view, std::string_view text) {
    FieldErrors repeats;
    Value item;
    try {
      item = parse_json(text, kMaxJsonDepth - 2, &repeats);
    } catch (const InputError& error) {
      throw error.in(file_, line_at(text_, offset_of(text)) + error.diagnostics()[0].line - 1);
    }
    for (const FieldError& repeat : repeats) {
      std::string path(key);
      append_index(path, index);
      path.append(repeat.field().starts_with('[') ? "" : ".").append(repeat.field());
      if (errors.size() < kMaxFieldErrors) errors.emplace_back(path, repeat.message());
    }
    visit(index++, item);
  });
  if (!sound) parse(errors);  // This throws the syntax error.
}

std::string JsonDocument::excerpt(std::string_view key) const {
  const std::string_view part = member_text(key);
  if (part.empty()) return {};
  const auto lines_before = static_cast<std::size_t>(line_at(text_, offset_of(part)) - 1);
  return std::string(lines_before, '\n').append(part);
}

std::vector<int> JsonDocument::lines_of(std::span<const std::string> fields) const {
  if (fields.empty()) return {};
  const PathFinder finder(text_, fields);
  std::vector<const char*> line_ends;
  for (const char& c : text_) {
    if (c == '\n') line_ends.push_back(&c);
  }
  std::vector<int> lines;
  lines.reserve(fields.size());
  for (const std::string& field : fields) {
    const auto end = std::lower_bound(line_ends.begin(), line_ends.end(), finder.start_of(field));
    lines.push_back(1 + static_cast<int>(end - line_ends.begin()));
  }
  return lines;
}

std::vector<Diagnostic> JsonDocument::locate(const FieldErrors& errors) const {
  std::vector<std::string> fields;
  for (const FieldError& error : errors) fields.push_back(error.field());
  const std::vector<int> lines = lines_of(fields);
  std::vector<Diagnostic> diagnostics;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    diagnostics.push_back({file_, lines[i], fields[i], errors[i].message()});
  }
  std::stable_sort(diagnostics.begin(), diagnostics.end(),
                   [](const Diagnostic& a, const Diagnostic& b) { return a.line < b.line; });
  if (errors.size() >= kMaxFieldErrors) diagnostics.push_back(error_limit_in(file_));
  return diagnostics;
}

Diagnostic error_limit_in(const std::string& file) {
  return {file, 0, "", "stopped at the limit of " + std::to_string(kMaxFieldErrors) + " errors"};
}

}  // namespace tickbox
