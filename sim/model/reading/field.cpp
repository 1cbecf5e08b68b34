#include "sim/model/reading/field.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "sim/model/ascii.h"

namespace tickbox {
namespace {

constexpr std::size_t kMaxQuotedBytes = 64;
constexpr std::size_t kMaxListedNames = 8;

// Smaller sizes vanish when they are squared in a float.
constexpr double kMinPositive = 1e-12;

/// The fewest digits that read back as the number. The tables of std::to_chars for a double would
/// add a sixth to the WebAssembly module's download.
std::string shown_number(double number) {
  if (std::isnan(number)) return "nan";
  if (number == std::trunc(number) && std::abs(number) < 1e10) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  std::array<char, 32> text{};
  for (int digits = 1; digits <= std::numeric_limits<double>::max_digits10; ++digits) {
    std::snprintf(text.data(), text.size(), "%.*g", digits, number);
    if (std::strtod(text.data(), nullptr) == number) break;
  }
  return text.data();
}

std::string shown_value(const Value& value) {
  if (const std::optional<double> number = number_in(value)) return shown_number(*number);
  if (const auto* text = value.as<std::string>()) return in_quotes(*text);
  if (const auto* flag = value.as<bool>()) return *flag ? "true" : "false";
  if (const auto* list = value.as<Value::List>())
    return "a list of " + std::to_string(list->size());
  if (value.as<Value::Object>() != nullptr) return "an object";
  if (value.as<Vec2>() != nullptr) return "a vector";
  if (value.as<EntityRef>() != nullptr) return "an entity";
  return value.is_null() ? "null" : "a player";
}

/// Edits from one to the other, ignoring case; swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, old);
    std::swap(old, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = lower_ascii(a[i - 1]) == lower_ascii(b[j - 1]) ? 0 : 1;
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + change});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

/// A third of the longer name may differ, or half of it if the other starts or ends it, as with
/// "speed" and "max_speed". Short names that start alike may differ by two, as "maks" and "max" do.
std::size_t edits_allowed(std::string_view a, std::string_view b) {
  if (a.size() < b.size()) std::swap(a, b);
  const bool is_part = a.starts_with(b) || a.ends_with(b);
  const bool is_short_and_alike = a.size() < 6 && a.substr(0, 2) == b.substr(0, 2);
  return a.size() / (is_part || is_short_and_alike ? 2 : 3);
}

}  // namespace

FieldError::FieldError(std::string field, std::string message)
    : std::runtime_error(field.empty() ? message : field + ": " + message),
      field_(std::move(field)),
      message_(std::move(message)) {}

std::optional<double> number_in(const Value& value) {
  if (const auto* whole = value.as<std::int64_t>()) return static_cast<double>(*whole);
  if (const auto* real = value.as<double>()) return *real;
  return std::nullopt;
}

std::string in_quotes(std::string_view text) {
  std::size_t size = std::min(text.size(), kMaxQuotedBytes);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  std::string quoted = "\"";
  for (const char c : text.substr(0, size)) quoted += (c & 0xe0) == 0 || c == 0x7f ? '?' : c;
  return quoted + (size < text.size() ? "...\"" : "\"");
}

std::optional<std::string_view> closest_name(std::string_view name,
                                             std::span<const std::string_view> known) {
  name = name.substr(0, kMaxQuotedBytes);
  std::optional<std::string_view> closest;
  std::size_t least = ~std::size_t{0};
  for (const std::string_view candidate : known) {
    const std::string_view other = candidate.substr(0, kMaxQuotedBytes);
    const std::size_t allowed = edits_allowed(name, other);
    if (name.size() > other.size() + allowed || other.size() > name.size() + allowed) continue;
    const std::size_t distance = edit_distance(name, other);
    if (distance > allowed || distance >= least) continue;
    closest = candidate;
    least = distance;
  }
  return closest;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> known) {
  std::string message = "unknown " + std::string(what) + " " + in_quotes(name);
  if (known.empty()) return message + "; there are none";
  if (const std::optional<std::string_view> closest = closest_name(name, known)) {
    return message + "; did you mean " + in_quotes(*closest) + "?";
  }
  if (known.size() > kMaxListedNames) return message;
  const char* separator = "; expected ";
  for (std::size_t i = 0; i < known.size(); ++i) {
    message.append(separator).append(in_quotes(known[i]));
    separator = i + 2 == known.size() ? " or " : ", ";
  }
  return message;
}

std::string Field::path() const {
  if (parent_ == nullptr) return std::string(key_);
  const std::string above = parent_->path();
  if (index_ != kNoIndex) return above + "[" + std::to_string(index_) + "]";
  return above + (above.empty() ? "" : ".") + std::string(key_);
}

bool Field::boolean() const {
  const auto* flag = value_->as<bool>();
  if (flag == nullptr) expected("true or false");
  return *flag;
}

double Field::number(double min, double max) const {
  const std::optional<double> number = number_in(*value_);
  if (!number) expected("a number");
  if (*number >= min && *number <= max) return *number;
  if (*number < min && max == kMaxMagnitude) expected("at least " + shown_number(min));
  expected("from " + shown_number(min) + " to " + shown_number(max));
}

float Field::positive(double max) const {
  if (number_in(*value_).value_or(1) <= 0) expected("greater than 0");
  return real(kMinPositive, max);
}

std::int64_t Field::integer(std::int64_t min, std::int64_t max) const {
  std::optional<std::int64_t> whole;
  if (const auto* exact = value_->as<std::int64_t>()) whole = *exact;
  const auto* real = value_->as<double>();
  if (real != nullptr && *real == std::trunc(*real) && std::abs(*real) < 0x1p63) {
    whole = static_cast<std::int64_t>(*real);
  }
  if (whole && *whole >= min && *whole <= max) return *whole;
  expected("a whole number from " + std::to_string(min) + " to " + std::to_string(max));
}

const std::string& Field::text() const {
  const auto* text = value_->as<std::string>();
  if (text == nullptr) expected("a string");
  return *text;
}

const std::string& Field::name() const {
  if (text().empty()) fail("must not be empty");
  return text();
}

std::string Field::lines() const {
  if (value_->as<Value::List>() == nullptr) return text();
  std::string joined;
  each_item([&joined](const Field& line) {
    joined.append(line.index_ > 0 ? "\n" : "").append(line.text());
  });
  return joined;
}

Vec2 Field::vector(double max) const {
  if (const auto* given = value_->as<Vec2>()) {
    const Value x = double{given->x};
    const Value y = double{given->y};
    return {item(0, x).real(-max, max), item(1, y).real(-max, max)};
  }
  const auto* pair = value_->as<Value::List>();
  if (pair == nullptr || pair->size() != 2) expected("two numbers, [x, y]");
  return {item(0).real(-max, max), item(1).real(-max, max)};
}

Vec2 Field::direction() const {
  const Vec2 given = vector();
  if (length(given) < kMinPositive) fail("must be a direction, not [0, 0]");
  return normalized(given);
}

std::size_t Field::choice(std::span<const std::string_view> names, std::string_view what) const {
  const auto found = std::find(names.begin(), names.end(), text());
  if (found == names.end()) fail(unknown_name(what, text(), names));
  return static_cast<std::size_t>(found - names.begin());
}

const Value::List& Field::list() const {
  static const Value::List none;
  if (const auto* items = value_->as<Value::List>()) return *items;
  const auto* members = value_->as<Value::Object>();
  if (members == nullptr || !members->empty()) expected("a list");
  return none;
}

const Value::Object& Field::object() const {
  static const Value::Object none;
  if (const auto* members = value_->as<Value::Object>()) return *members;
  const auto* items = value_->as<Value::List>();
  if (items == nullptr || !items->empty()) expected("an object");
  return none;
}

std::optional<Field> Field::find(std::string_view key) const {
  const Value::Object& members = object();
  const auto place = std::partition_point(members.begin(), members.end(),
                                          [key](const Member& each) { return each.key < key; });
  if (place == members.end() || place->key != key) return std::nullopt;
  return member(*place);
}

Field Field::required(std::string_view key) const {
  const std::optional<Field> found = find(key);
  if (!found) fail(in_quotes(key) + " is missing");
  return *found;
}

void Field::allow_only(std::span<const std::string_view> known) const {
  each_member([known](const Field& field) {
    if (std::find(known.begin(), known.end(), field.key()) == known.end()) {
      field.fail(unknown_name("key", field.key(), known));
    }
  });
}

void Field::fail(std::string message) const { throw FieldError(path(), std::move(message)); }

void Field::expected(std::string_view wanted) const {
  fail("must be " + std::string(wanted) + ", not " + shown_value(*value_));
}

void Field::report(std::string message) const {
  attempt([&] { fail(std::move(message)); });
}

}  // namespace tickbox
