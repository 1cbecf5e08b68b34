#include "sim/model/value.h"

#include <algorithm>

#include "sim/model/shared_content.h"

namespace tickbox {
namespace {

struct KeyPlace {
  std::size_t index = 0;  // where the key is, or belongs
  bool found = false;
};

/// It compares each key once, which std::lower_bound cannot.
inline KeyPlace place_of(const Value::Object& members, std::string_view key) {
  std::size_t low = 0;
  for (std::size_t high = members.size(); low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    const int order = std::string_view(members[middle].key).compare(key);
    if (order == 0) return {middle, true};
    order < 0 ? low = middle + 1 : high = middle;
  }
  return {low, false};
}

template <class Part>
auto iterator_at(std::vector<Part>& parts, std::size_t index) {
  return parts.begin() + static_cast<std::ptrdiff_t>(index);
}

bool holds_entity(const Value& value) {
  if (const auto* items = value.as<Value::List>()) return std::ranges::any_of(*items, holds_entity);
  const auto* members = value.as<Value::Object>();
  return members != nullptr ? std::ranges::any_of(*members, holds_entity, &Member::value)
                            : value.as<EntityRef>() != nullptr;
}

}  // namespace

Value::Value(const Value& other) : data_(copy_variant(other.data_)) {}

const Value* Value::find(std::string_view key) const {
  const auto* members = as<Object>();
  if (members == nullptr) return nullptr;
  const KeyPlace place = place_of(*members, key);
  return place.found ? &(*members)[place.index].value : nullptr;
}

Value* Value::find(std::string_view key) {
  if (shared() == nullptr) return const_cast<Value*>(std::as_const(*this).find(key));
  const auto* members = shared_value().as<Object>();
  const KeyPlace place = members != nullptr ? place_of(*members, key) : KeyPlace();
  return place.found ? &(*edit_part(place.index).as<Object>())[place.index].value : nullptr;
}

Value& Value::set(std::string_view key, Value value) {
  if (Value* existing = find(key)) return *existing = std::move(value);
  const auto* before = std::as_const(*this).as<Object>();
  const std::size_t index = before != nullptr ? place_of(*before, key).index : 0;
  Object& members =
      before != nullptr ? *edit_parts_from(index).as<Object>() : data_.emplace<Object>();
  return members.insert(iterator_at(members, index), {std::string(key), std::move(value)})->value;
}

void Value::erase(std::string_view key) {
  if (std::as_const(*this).find(key) == nullptr) return;
  const std::size_t index = place_of(*content().as<Object>(), key).index;
  Object& members = *edit_parts_from(index).as<Object>();
  members.erase(iterator_at(members, index));
}

void Value::merge(const Value& other) {
  if (const auto* members = other.as<Object>()) {
    for (const Member& member : *members) set(member.key, member.value);
  }
}

Value& Value::edit_item(std::size_t index) { return (*edit_part(index).as<List>())[index]; }

void Value::insert_item(std::size_t index, Value item) {
  List& items = *edit_parts_from(index).as<List>();
  items.insert(iterator_at(items, index), std::move(item));
}

void Value::erase_item(std::size_t index) {
  List& items = *edit_parts_from(index).as<List>();
  items.erase(iterator_at(items, index));
}

void Value::share() {
  auto content = std::make_shared<SharedContent>();
  content->value = std::move(*this);
  data_ = Shared{std::move(content)};
}

const Value& Value::shared_value() const { return shared()->value; }

SharedContent& Value::edit_shared() {
  std::shared_ptr<SharedContent>& content = std::get<Shared>(data_).content;
  if (content.use_count() > 1) content = std::make_shared<SharedContent>(*content);
  return *content;
}

Value& Value::edit_part(std::size_t index) {
  if (shared() == nullptr) return *this;
  SharedContent& own = edit_shared();
  own.touch(index);
  return own.value;
}

Value& Value::edit_parts_from(std::size_t index) {
  if (shared() == nullptr) return *this;
  SharedContent& own = edit_shared();
  own.touch_from(index);
  return own.value;
}

bool Value::operator==(const Value& other) const {
  const Value& mine = content();
  const Value& theirs = other.content();
  return (&mine == &theirs && shared() != nullptr) || mine.data_ == theirs.data_;
}

void replace_entities(Value& value, const std::function<Value(EntityRef)>& replacement) {
  if (value.shared() != nullptr && !holds_entity(value)) return;  // so that it stays shared
  if (const auto* entity = value.as<EntityRef>()) {
    value = replacement(*entity);
  } else if (auto* items = value.as<Value::List>()) {
    for (Value& item : *items) replace_entities(item, replacement);
  } else if (auto* members = value.as<Value::Object>()) {
    for (Member& member : *members) replace_entities(member.value, replacement);
  }
}

}  // namespace tickbox
