#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "sim/math/vec2.h"
#include "sim/model/ids.h"

namespace tickbox {

struct EntityRef {
  EntityId id = 0;
  friend bool operator==(EntityRef, EntityRef) = default;
};

struct PlayerRef {
  PlayerId id = 0;
  friend bool operator==(PlayerRef, PlayerRef) = default;
};

/// If a copy runs out of memory, the variant of libstdc++ 12 destroys a member that it never made.
template <class... Types>
std::variant<Types...> copy_variant(const std::variant<Types...>& original) {
  return std::visit(
      []<class T>(const T& held) { return std::variant<Types...>(std::in_place_type<T>, held); },
      original);
}

struct Member;
struct SharedContent;

/// Any JSON value, and the things that rules can store besides: vectors, entities and players.
///
/// After `share`, its copies have one content until one of them is written. Any access that is not
/// const counts as a write, of as little as it can reach.
class Value {
 public:
  using List = std::vector<Value>;
  /// Sorted by key, each key once, so that the order in which it was written never matters.
  using Object = std::vector<Member>;
  struct Shared {
    std::shared_ptr<SharedContent> content;
    friend bool operator==(const Shared&, const Shared&) = default;
  };
  /// Saved states have these indices. `Shared` stands for a string, a list or an object.
  using Data = std::variant<std::monostate, bool, std::int64_t, double, std::string, Vec2,
                            EntityRef, PlayerRef, List, Object, Shared>;
  static constexpr std::size_t kTypeCount = std::variant_size_v<Data> - 1;

  Value() = default;
  Value(const Value& other);
  Value(Value&& other) noexcept = default;
  Value& operator=(const Value& other) = default;
  Value& operator=(Value&& other) noexcept = default;
  ~Value() = default;
  template <class T>
  requires(!std::is_same_v<std::remove_cvref_t<T>, Value> && std::is_constructible_v<Data, T>)
      Value(T&& data)  // NOLINT(google-explicit-constructor): a value stands for its content
      : data_(std::forward<T>(data)) {}

  bool is_null() const { return data_.index() == 0; }

  /// Its content's index in Data, which is less than kTypeCount.
  std::size_t type() const { return content().data_.index(); }
  /// Whether it is a string, a list or an object.
  bool has_parts() const {
    return std::holds_alternative<std::string>(data_) || data_.index() >= kFirstContainer;
  }

  /// The content if it is a T, else null.
  template <class T>
  const T* as() const {
    if (const T* held = std::get_if<T>(&data_); held != nullptr || !kHasParts<T>) return held;
    return shared() != nullptr ? std::get_if<T>(&shared_value().data_) : nullptr;
  }
  template <class T>
  T* as() {
    if (T* held = std::get_if<T>(&data_); held != nullptr || !kHasParts<T>) return held;
    if (std::as_const(*this).template as<T>() == nullptr) return nullptr;
    return std::get_if<T>(&edit_parts_from(0).data_);
  }
  /// Calls `visitor` with the content.
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (!std::is_same_v<T, Shared>) visitor(held);
        },
        content().data_);
  }

  /// An object's member; null if there is none, or if this is no object.
  const Value* find(std::string_view key) const;
  Value* find(std::string_view key);
  /// Adds or replaces a member. Anything but an object becomes an empty one first.
  Value& set(std::string_view key, Value value);
  void erase(std::string_view key);
  /// Sets each of an object's members.
  void merge(const Value& other);

  // Of a list, which must have that index.
  Value& edit_item(std::size_t index);
  /// The index may also be the list's size.
  void insert_item(std::size_t index, Value item);
  void erase_item(std::size_t index);

  /// It must have parts, and not be shared yet.
  void share();
  /// Null unless it is shared.
  const SharedContent* shared() const {
    const auto* held = std::get_if<Shared>(&data_);
    return held != nullptr ? held->content.get() : nullptr;
  }
  /// It must be shared. If another value has the same content, this one gets a copy first.
  SharedContent& edit_shared();

  bool operator==(const Value& other) const;

 private:
  static constexpr std::size_t kFirstContainer = 8;
  static_assert(std::is_same_v<std::variant_alternative_t<kFirstContainer, Data>, List>);
  template <class T>
  static constexpr bool kHasParts =
      std::is_same_v<T, std::string> || std::is_same_v<T, List> || std::is_same_v<T, Object>;

  const Value& shared_value() const;
  // These three return the value that holds the content itself.
  const Value& content() const { return shared() != nullptr ? shared_value() : *this; }
  Value& edit_part(std::size_t index);
  Value& edit_parts_from(std::size_t index);

  Data data_;
};

struct Member {
  std::string key;
  Value value;
  friend bool operator==(const Member&, const Member&) = default;
};

/// Replaces each entity in `value`, at any depth.
void replace_entities(Value& value, const std::function<Value(EntityRef)>& replacement);

}  // namespace tickbox
