#include "protocol/sync/exact_parts.h"

#include <span>

#include "protocol/sync/packed.h"
#include "sim/state/value_summary.h"
#include "sim/world/state_walks.h"

namespace tickbox {
namespace {

constexpr std::size_t kLargePartBytes = 1024;

std::span<const Member> members_of(const Value& vars) {
  const auto* members = vars.as<Value::Object>();
  return members != nullptr ? std::span(*members) : std::span<const Member>();
}

}  // namespace

void SentExact::update(Tick tick, const ExactWalk& walk) {
  std::vector<Text> texts(1);
  std::size_t packed = 0;
  std::string first = pack([&](Archive& archive) {
    walk(archive, [&](const Value& vars) {
      const std::size_t before = texts.size();
      Value small;
      for (const Member& var : members_of(vars)) {
        if (var.key.starts_with('_')) continue;
        // A value counts for more bytes than it is packed into.
        const bool may_be_large = value_bytes(var.value) + text_bytes(var.key) >= kLargePartBytes;
        const Text text = may_be_large ? pack_var(packed++, var) : nullptr;
        if (text && text->size() >= kLargePartBytes) {
          texts.push_back(text);
        } else {
          small.set(var.key, public_part(var.value));
        }
      }
      walk_vars(archive, small);
      auto large = static_cast<std::uint32_t>(texts.size() - before);
      archive.field("large", large);
    });
  });
  packed_.resize(packed);
  texts[0] = std::make_shared<const std::string>(std::move(first));
  stamp(texts, tick);
}

const SentExact::Text& SentExact::pack_var(std::size_t index, const Member& var) {
  PackedVar& packed = index < packed_.size() ? packed_[index] : packed_.emplace_back();
  if (!packed.text || packed.var != var) {
    Value alone;
    alone.set(var.key, public_part(var.value));
    packed.text = std::make_shared<const std::string>(
        pack([&](Archive& archive) { walk_vars(archive, alone); }));
  }
  packed.var = var;  // even an equal one, so that the next comparison is quick
  return packed.text;
}

void SentExact::stamp(const std::vector<Text>& texts, Tick tick) {
  parts_.resize(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    Part& part = parts_[i];
    if (part.text != texts[i] && (!part.text || *part.text != *texts[i])) {
      changed_ = part.changed = tick;
    }
    part.text = texts[i];
  }
}

void SentExact::write(JsonWriter& json, Tick known) const {
  json.begin_list();
  for (const Part& part : parts_) part.changed > known ? json.value(*part.text) : json.null();
  json.end_list();
}

void ReceivedExact::update(const Field& parts) {
  if (parts.list().empty()) parts.expected("a list of texts");
  if (!parts.item(0).value().is_null()) first_ = parts.item(0).text();
  large_.resize(parts.list().size() - 1);
  for (std::size_t i = 0; i < large_.size(); ++i) {
    const Field part = parts.item(i + 1);
    if (part.value().is_null()) continue;
    large_[i] = {};
    tickbox::unpack(part.text(), [&](Archive& archive) { walk_vars(archive, large_[i]); });
    summarize(large_[i]);  // so that its copies share it
  }
}

void ReceivedExact::unpack(const ExactWalk& walk) const {
  auto next = large_.begin();
  tickbox::unpack(first_, [&](Archive& archive) {
    walk(archive, [&](Value& vars) {
      vars = {};
      walk_vars(archive, vars);
      std::uint32_t large = 0;
      archive.field("large", large);
      archive.require(std::cmp_less_equal(large, large_.end() - next), "a large var is missing");
      for (; large > 0; --large) vars.merge(*next++);
    });
  });
}

}  // namespace tickbox
