#include "protocol/json/writer.h"

#include <dragonbox/dragonbox.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "protocol/io/hex.h"
#include "protocol/io/text.h"

namespace tickbox {
namespace {

using NumberText = std::array<char, 64>;

#ifdef __wasm__
constexpr auto kPowersOfTen = jkj::dragonbox::policy::cache::compact;  // 9 kB less to download
#else
constexpr auto kPowersOfTen = jkj::dragonbox::policy::cache::full;
#endif

/// Writes the shortest digits in plain notation, or with an exponent where that would be long.
template <class Float>
char* write_float(char* out, Float number) {
  if (!std::isfinite(number)) return std::copy_n("null", 4, out);
  if (number == 0) return std::copy_n("0", 1, out);
  if (number < 0) *out++ = '-';
  const auto decimal =
      jkj::dragonbox::to_decimal(number, jkj::dragonbox::policy::sign::ignore, kPowersOfTen);
  std::array<char, 20> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), decimal.significand).ptr;
  const int count = static_cast<int>(end - digits.begin());
  const int whole = count + decimal.exponent;  // digits before the point
  if (whole > 16 || whole < -4) {
    *out++ = digits[0];
    if (count > 1) *out++ = '.';
    out = std::copy(digits.begin() + 1, end, out);
    *out++ = 'e';
    return std::to_chars(out, out + 4, whole - 1).ptr;
  }
  if (whole >= count) return std::fill_n(std::copy(digits.begin(), end, out), whole - count, '0');
  if (whole <= 0) {
    return std::copy(digits.begin(), end, std::fill_n(std::copy_n("0.", 2, out), -whole, '0'));
  }
  out = std::copy_n(digits.begin(), whole, out);
  *out++ = '.';
  return std::copy(digits.begin() + whole, end, out);
}

std::string_view up_to(const NumberText& text, const char* end) {
  return {text.data(), static_cast<std::size_t>(end - text.data())};
}

/// Appends the character at the start of `text`, which is not plain ASCII. Returns its length.
std::size_t append_special(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kLetters = "\"\\nrt";
  const auto byte = static_cast<unsigned char>(text[0]);
  if (byte >= 0x80) {
    const std::size_t size = utf8_length(text);
    const std::string_view character = text.substr(0, size);
    // Some line splitters, such as Python's, treat these three as line ends.
    if (character == "\u0085") return out.append("\\u0085"), size;
    if (character == "\u2028") return out.append("\\u2028"), size;
    if (character == "\u2029") return out.append("\\u2029"), size;
    out.append(size == 0 ? "\ufffd" : character);
    return std::max<std::size_t>(size, 1);
  }
  const std::size_t letter = kEscaped.find(text[0]);
  out += '\\';
  letter != std::string_view::npos ? out += kLetters[letter] : out += "u" + to_hex(byte, 4);
  return 1;
}

}  // namespace

JsonWriter& JsonWriter::integer(std::int64_t number) {
  NumberText text;
  return raw(up_to(text, std::to_chars(text.begin(), text.end(), number).ptr));
}

JsonWriter& JsonWriter::value(float number) {
  NumberText text;
  return raw(up_to(text, write_float(text.data(), number)));
}

JsonWriter& JsonWriter::value(double number) {
  NumberText text;
  return raw(up_to(text, write_float(text.data(), number)));
}

JsonWriter& JsonWriter::value(Vec2 vector) {
  NumberText text;
  char* end = text.data();
  *end++ = '[';
  end = write_float(end, vector.x);
  *end++ = ',';
  end = write_float(end, vector.y);
  *end++ = ']';
  return raw(up_to(text, end));
}

JsonWriter& JsonWriter::value(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
  };
  separate().put('"');
  while (!text.empty()) {
    std::size_t plain = 0;
    while (plain < text.size() && is_plain(text[plain])) ++plain;
    out_.append(text.data(), plain);
    text.remove_prefix(plain);
    if (!text.empty()) text.remove_prefix(append_special(out_, text));
  }
  return put('"');
}

JsonWriter& JsonWriter::hash(std::uint64_t bits) { return value(to_hex(bits)); }

JsonWriter& JsonWriter::value(const Value& content, Privacy privacy) {
  if (const auto* members = content.as<Value::Object>()) {
    begin_object();
    for (const Member& member : *members) {
      if (privacy == Privacy::kPublic && member.key.starts_with('_')) continue;
      key(member.key).value(member.value, privacy);
    }
    return end_object();
  }
  if (const auto* items = content.as<Value::List>()) {
    begin_list();
    for (const Value& item : *items) value(item, privacy);
    return end_list();
  }
  if (const auto* real = content.as<double>()) {
    if (*real == 0) return raw(std::signbit(*real) ? "-0.0" : "0.0");
    const std::size_t start = out_.size();
    value(*real);
    if (out_.find_first_of(".en", start) == std::string::npos) out_.append(".0");
    return *this;
  }
  if (const auto* whole = content.as<std::int64_t>()) return value(*whole);
  if (const auto* text = content.as<std::string>()) return value(*text);
  if (const auto* flag = content.as<bool>()) return value(*flag);
  if (const auto* vector = content.as<Vec2>()) return value(*vector);
  if (const auto* entity = content.as<EntityRef>()) return value(entity->id);
  if (const auto* player = content.as<PlayerRef>()) return value(player->id);
  return null();
}

std::string to_json(const Value& value) {
  std::string text;
  JsonWriter(text).value(value);
  return text;
}

}  // namespace tickbox
