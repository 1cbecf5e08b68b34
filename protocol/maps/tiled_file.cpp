#include "protocol/maps/tiled_file.h"

#include <cmath>

#include "protocol/io/files.h"
#include "protocol/io/text.h"
#include "protocol/maps/tiled_xml.h"
#include "sim/model/ascii.h"

namespace tickbox {

std::optional<double> tiled_number(const Value& value) {
  const auto* text = value.as<std::string>();
  if (text == nullptr) return number_in(value);
  const auto number = number_from_text<double>(*text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

float TiledNode::number(std::string_view key, float fallback) const {
  const Value* value = find(key);
  if (value == nullptr) return fallback;
  const std::optional<double> number = tiled_number(*value);
  if (!number) fail(std::string(key) + " must be a number");
  if (std::abs(*number) > kMaxMagnitude) fail(std::string(key) + " is too large");
  return static_cast<float>(*number);
}

std::int64_t TiledNode::integer(std::string_view key, std::int64_t low, std::int64_t high) const {
  const Value* value = find(key);
  const std::optional<double> number = value != nullptr ? tiled_number(*value) : 0;
  if (!number || *number != std::floor(*number) || *number < static_cast<double>(low) ||
      *number > static_cast<double>(high)) {
    fail(std::string(key) + " must be a whole number from " + std::to_string(low) + " to " +
         std::to_string(high));
  }
  return static_cast<std::int64_t>(*number);
}

std::string_view TiledNode::text(std::string_view key) const {
  const Value* value = find(key);
  if (value == nullptr) return {};
  const auto* text = value->as<std::string>();
  if (text == nullptr) fail(std::string(key) + " must be a string");
  return *text;
}

std::string TiledNode::path_of(std::string_view key) const {
  return path_.empty() ? std::string(key) : path_ + "." + std::string(key);
}

std::optional<TiledNode> TiledNode::child(std::string_view key) const {
  const Value* value = find(key);
  if (value == nullptr) return std::nullopt;
  if (value->as<Value::Object>() == nullptr) fail(std::string(key) + " must be an object");
  return TiledNode(*file_, *value, path_of(key));
}

std::vector<TiledNode> TiledNode::children(std::string_view key) const {
  const Value* value = find(key);
  if (value == nullptr) return {};
  const auto* items = value->as<Value::List>();
  if (items == nullptr) fail(std::string(key) + " must be a list, as Tiled 1.2 and later save it");
  std::vector<TiledNode> nodes;
  nodes.reserve(items->size());
  for (const Value& item : *items) {
    nodes.emplace_back(*file_, item, path_of(key) + "[" + std::to_string(nodes.size()) + "]");
    if (item.as<Value::Object>() == nullptr) nodes.back().fail("must be an object");
  }
  return nodes;
}

std::string TiledNode::path_in(std::string_view key) const {
  return resolve_path(file_->path(), text(key));
}

std::vector<Diagnostic> TiledNode::diagnostics(std::span<const TiledNode> nodes,
                                               std::span<const std::string> messages) {
  std::vector<Diagnostic> list(nodes.size());
  for (std::size_t first = 0; first < nodes.size(); ++first) {
    const TiledFile* file = nodes[first].file_;
    if (!list[first].message.empty()) continue;  // its file is done
    std::vector<const Value*> values;
    std::vector<std::string> fields;
    for (const TiledNode& node : nodes) {
      if (node.file_ != file) continue;
      values.push_back(node.value_);
      fields.push_back(node.path_);
    }
    const std::vector<int> lines = file->lines_of(values, fields);
    for (std::size_t i = first, next = 0; i < nodes.size(); ++i) {
      if (nodes[i].file_ != file) continue;
      list[i] = {file->path(), lines[next++], nodes[i].path_, messages[i]};
    }
  }
  return list;
}

void TiledNode::fail(const std::string& message) const {
  throw InputError(diagnostics({this, 1}, {&message, 1}));
}

TiledFile::TiledFile(std::string path, std::string bytes) : path_(std::move(path)) {
  try {
    std::string text = decode_text(std::move(bytes));
    const std::size_t start = text.find_first_not_of(" \t\n");
    if (start != std::string::npos && text[start] == '<') {
      xml_ = std::move(text);
      root_ = parse_tiled_xml(xml_);
    } else {
      root_ = json_.emplace(path_, std::move(text)).parse();
    }
  } catch (const InputError& error) {
    throw error.in(path_);
  }
}

std::vector<int> TiledFile::lines_of(std::span<const Value* const> values,
                                     std::span<const std::string> fields) const {
  if (json_) return json_->lines_of(fields);
  std::vector<int> lines;
  for (const Value* value : values) {
    const Value* offset = value->find(kXmlOffsetKey);
    lines.push_back(offset != nullptr
                        ? line_at(xml_, static_cast<std::size_t>(*offset->as<std::int64_t>()))
                        : 0);
  }
  return lines;
}

}  // namespace tickbox
