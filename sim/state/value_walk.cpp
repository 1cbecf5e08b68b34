#include "sim/state/value_walk.h"

#include <utility>

#include "sim/model/shared_content.h"

namespace tickbox {
namespace {

template <std::size_t... kIndices>
Value blank_value(std::size_t type, std::index_sequence<kIndices...> /*types*/) {
  Value blank;
  const auto become = [&](auto content) { blank = std::move(content); };
  ((type == kIndices ? become(std::variant_alternative_t<kIndices, Value::Data>{}) : void()), ...);
  return blank;
}

template <class Walker, class Make>
std::string name_for(const Walker& /*walker*/, Make make) {
  return kReadsNames<Walker> ? make() : std::string();
}

template <class Walker>
void walk_nested(Walker& walker, std::string_view name, Value& value, int depth);

template <class Walker>
void walk_items(Walker& walker, std::string_view name, Value::List& items, int depth) {
  std::size_t index = 0;
  walk_list(walker, name, items, [&](Value& item) {
    const auto path = [&] { return std::string(name) + '[' + std::to_string(index++) + ']'; };
    walk_nested(walker, name_for(walker, path), item, depth + 1);
  });
}

template <class Walker>
void walk_members(Walker& walker, std::string_view name, Value::Object& members, int depth) {
  std::size_t index = 0;
  walk_list(walker, "", members, [&](Member& member) {
    walker.field("", member.key);
    walker.require(index == 0 || members[index - 1].key < member.key, "keys are out of order");
    ++index;
    const auto path = [&] { return std::string(name) + '.' + member.key; };
    walk_nested(walker, name_for(walker, path), member.value, depth + 1);
  });
}

/// An Archive writes a narrow field back even as it saves, which shared content does not allow.
template <class Walker, class T>
void walk_narrow(Walker& walker, std::string_view name, T& field) {
  T copy = field;
  walker.field(name, copy);
  if (walker.restoring()) field = copy;
}

/// In a mark, this takes the place of a shared value's type.
constexpr std::size_t kSharedType = Value::kTypeCount;

template <class Walker>
void walk_nested(Walker& walker, std::string_view name, Value& value, int depth) {
  const SharedContent* shared = value.shared();
  if constexpr (std::is_same_v<Walker, Archive>) {
    if (shared != nullptr && !walker.restoring()) {
      return walk_nested(walker, name, const_cast<Value&>(shared->value), depth);
    }
  }
  const std::size_t held_type = shared != nullptr ? kSharedType : value.type();
  std::size_t type = held_type;
  walker.field("", type);
  if constexpr (!std::is_same_v<Walker, Archive>) {
    if (type == kSharedType) return walker.shared(value);
  }
  walker.require(type < Value::kTypeCount && depth <= kMaxValueDepth, "a value is malformed");
  if (walker.restoring() && type != held_type) {
    value = blank_value(type, std::make_index_sequence<Value::kTypeCount>{});
  }

  if (auto* integer = value.as<std::int64_t>()) return walker.field(name, *integer);
  if (auto* number = value.as<double>()) return walker.field(name, *number);
  if (auto* flag = value.as<bool>()) return walk_narrow(walker, name, *flag);
  if (auto* vector = value.as<Vec2>()) return walker.field(name, *vector);
  if (auto* entity = value.as<EntityRef>()) return walk_narrow(walker, name, entity->id);
  if (auto* player = value.as<PlayerRef>()) return walk_narrow(walker, name, player->id);
  if (auto* text = value.as<std::string>()) return walker.field(name, *text);
  if (auto* items = value.as<Value::List>()) return walk_items(walker, name, *items, depth);
  if (auto* members = value.as<Value::Object>()) walk_members(walker, name, *members, depth);
}

}  // namespace

void walk(Archive& archive, std::string_view name, Value& value) {
  walk_nested(archive, name, value, 0);
}

void walk(Digest& digest, std::string_view name, Value& value) {
  digest.field(name, value.type());
  if (!value.is_null()) digest.field(name, summarize(value));
}

void walk(Packer& packer, std::string_view name, Value& value) {
  walk_nested(packer, name, value, 0);
}

void walk(Unpacker& unpacker, std::string_view name, Value& value) {
  walk_nested(unpacker, name, value, 0);
}

}  // namespace tickbox
