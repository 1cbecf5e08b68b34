#include "sim/state/value_summary.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "sim/model/shared_content.h"
#include "sim/state/digest.h"

namespace tickbox {
namespace {

/// A part is shared once walking it is as much work as this many values. What it shares already
/// counts for one.
constexpr std::size_t kLeastSharedWork = 64;
constexpr std::size_t kTextBytesPerWork = 8;

/// Some of a list's items or an object's members.
struct PartRange {
  std::size_t first = 0;
  std::size_t count = SIZE_MAX;

  static PartRange of_chunk(std::size_t chunk) {
    return {chunk * SharedContent::kChunkParts, SharedContent::kChunkParts};
  }
  template <class Parts>
  auto in(Parts& parts) const {
    return std::span(parts).subspan(first, std::min(count, parts.size() - first));
  }
};

/// The most that each byte of a text takes in JSON.
constexpr auto kJsonBytes = [] {
  std::array<std::uint8_t, 256> sizes{};
  for (std::size_t byte = 0; byte < sizes.size(); ++byte) {
    sizes[byte] = 1;
    if (byte == '"' || byte == '\\') sizes[byte] = 2;
    if (byte >= 0x80) sizes[byte] = 3;                // one that is not UTF-8 becomes U+FFFD
    if (byte < ' ' || byte == 0x7f) sizes[byte] = 6;  // "\u0001"
  }
  return sizes;
}();

std::size_t text_length(std::string_view text) { return text.size(); }

/// One way to measure values, and the sum that keeps it.
template <std::size_t (*kOfText)(std::string_view), std::uint64_t SharedContent::Sums::*kSum>
struct ValueScale {
  static std::size_t of(const Value& value) {
    if (!value.has_parts()) return weight::kValue;
    const SharedContent* shared = value.shared();
    if (shared == nullptr) return weight::kValue + of_parts(value, {});
    auto sum = static_cast<std::size_t>(weight::kValue + shared->total.*kSum);
    shared->for_each_unsummed(
        [&](std::size_t chunk) { sum += of_parts(shared->value, PartRange::of_chunk(chunk)); });
    return sum;
  }

  static std::size_t of_parts(const Value& value, PartRange range) {
    std::size_t sum = 0;
    if (const auto* members = value.as<Value::Object>()) {
      for (const Member& member : range.in(*members)) {
        sum += weight::kKey + kOfText(member.key) + of(member.value);
      }
    } else if (const auto* items = value.as<Value::List>()) {
      for (const Value& item : range.in(*items)) sum += of(item);
    } else {
      sum = kOfText(*value.as<std::string>());
    }
    return sum;
  }
};

using MemoryScale = ValueScale<text_bytes, &SharedContent::Sums::bytes>;
using LogicalScale = ValueScale<text_length, &SharedContent::Sums::logical_size>;

std::uint64_t bits_of_scalar(const Value& value) {
  if (const auto* integer = value.as<std::int64_t>()) return static_cast<std::uint64_t>(*integer);
  if (const auto* number = value.as<double>()) return std::bit_cast<std::uint64_t>(*number);
  if (const auto* flag = value.as<bool>()) return *flag ? 1 : 0;
  if (const auto* vector = value.as<Vec2>()) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(vector->x)} << 32 |
           std::bit_cast<std::uint32_t>(vector->y);
  }
  if (const auto* entity = value.as<EntityRef>()) return entity->id;
  const auto* player = value.as<PlayerRef>();
  return player != nullptr ? player->id : 0;
}

std::uint64_t digest_of_whole(Value& value, std::size_t& work);

std::uint64_t digest_of_value(Value& value, std::size_t& work) {
  return value.has_parts() ? digest_of_whole(value, work) : bits_of_scalar(value);
}

/// The sum of a digest for each part with its key, so ranges add up to the whole. `value` is not
/// shared.
std::uint64_t digest_of_parts(Value& value, PartRange range, std::size_t& work) {
  std::uint64_t sum = 0;
  if (auto* members = value.as<Value::Object>()) {
    for (Member& member : range.in(*members)) {
      Digest digest(member.value.type());
      digest.field("", std::string_view(member.key));
      digest.field("", digest_of_value(member.value, work));
      sum += digest.value();
      work += 1 + member.key.size() / kTextBytesPerWork;
    }
  } else if (auto* items = value.as<Value::List>()) {
    std::uint64_t index = range.first;
    for (Value& item : range.in(*items)) {
      Digest digest(index++ * Value::kTypeCount + item.type());
      digest.field("", digest_of_value(item, work));
      sum += digest.value();
      ++work;
    }
  } else {
    const std::string_view text = *value.as<std::string>();
    Digest digest(0);
    digest.field("", text);
    sum = digest.value();
    work += text.size() / kTextBytesPerWork;
  }
  return sum;
}

std::uint64_t digest_of_shared(Value& value) {
  if (value.shared()->is_summed()) return value.shared()->total.digest;
  SharedContent& own = value.edit_shared();
  own.sum([&own](std::size_t chunk) {
    const PartRange range = PartRange::of_chunk(chunk);
    std::size_t work = 0;
    // The digest comes first, since it sums the parts that are shared.
    return SharedContent::Sums{digest_of_parts(own.value, range, work),
                               MemoryScale::of_parts(own.value, range),
                               LogicalScale::of_parts(own.value, range)};
  });
  return own.total.digest;
}

/// Adds to `work` what the next call will have to walk.
std::uint64_t digest_of_whole(Value& value, std::size_t& work) {
  if (value.shared() != nullptr) return digest_of_shared(value);
  const auto* items = value.as<Value::List>();
  if (items == nullptr || items->size() < kLeastSharedWork) {
    std::size_t own_work = 0;
    const std::uint64_t digest = digest_of_parts(value, {}, own_work);
    if (own_work < kLeastSharedWork) return work += own_work, digest;
  }
  value.share();
  return digest_of_shared(value);
}

}  // namespace

std::size_t text_bytes(std::string_view text) {
  std::size_t json_bytes = 0;
  for (const char c : text) json_bytes += kJsonBytes[static_cast<unsigned char>(c)];
  return weight::kTextByte * json_bytes;
}

std::size_t value_bytes(const Value& value) { return MemoryScale::of(value); }
std::size_t logical_size(const Value& value) { return LogicalScale::of(value); }

std::uint64_t summarize(Value& value) {
  std::size_t work = 0;
  return digest_of_value(value, work);
}

void share_large_vars(Game& game) {
  summarize(game.match_vars);
  summarize(game.players.vars);
  for (auto& [name, prefab] : game.prefabs) summarize(prefab.vars);
}

}  // namespace tickbox
