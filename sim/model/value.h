#pragma once

#include <cstdint>
#include <functional>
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

/// Any JSON value, and the things that rules can store besides: vectors, entities and players.
class Value {
 public:
  using List = std::vector<Value>;
  /// Sorted by key, each key once, so that the order in which it was written never matters.
  using Object = std::vector<Member>;
  using Data = std::variant<std::monostate, bool, std::int64_t, double, std::string, Vec2,
                            EntityRef, PlayerRef, List, Object>;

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

  /// The content if it is a T, else null.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&data_);
  }
  template <class T>
  T* as() {
    return std::get_if<T>(&data_);
  }
  const Data& data() const { return data_; }
  /// Calls `visitor` with the content.
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    std::visit(visitor, data_);
  }

  /// An object's member; null if there is none, or if this is no object.
  const Value* find(std::string_view key) const;
  Value* find(std::string_view key);
  /// Adds or replaces a member. Anything but an object becomes an empty one first.
  Value& set(std::string_view key, Value value);
  void erase(std::string_view key);
  /// Sets each of an object's members.
  void merge(const Value& other);

  bool operator==(const Value& other) const;

 private:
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
