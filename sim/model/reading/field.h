#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/value.h"

namespace tickbox {

/// What is wrong with one field. `what` is "field: message".
class FieldError : public std::runtime_error {
 public:
  FieldError(std::string field, std::string message);

  const std::string& field() const { return field_; }
  const std::string& message() const { return message_; }

 private:
  std::string field_;
  std::string message_;
};

using FieldErrors = std::vector<FieldError>;

/// Reading gives up when it has collected this many errors.
inline constexpr std::size_t kMaxFieldErrors = 1000;

/// No number in a definition is larger, so that products of a few of them stay finite.
inline constexpr double kMaxMagnitude = 1e12;

/// A value that is being read, with its place. A getter throws FieldError if the value is of
/// another kind. A Field refers to its value and its parent, which must outlive it.
class Field {
 public:
  /// With `errors`, `attempt` collects errors there and reading goes on; without, the first throws.
  explicit Field(const Value& value, std::string_view path = {}, FieldErrors* errors = nullptr)
      : value_(&value), key_(path), errors_(errors) {}

  const Value& value() const { return *value_; }
  /// Its key in its parent.
  std::string_view key() const { return key_; }
  /// "prefabs.coin.colliders[0].box"
  std::string path() const;

  bool boolean() const;
  double number(double min = -kMaxMagnitude, double max = kMaxMagnitude) const;
  float real(double min = -kMaxMagnitude, double max = kMaxMagnitude) const {
    return static_cast<float>(number(min, max));
  }
  float positive(double max = kMaxMagnitude) const;
  /// 3.0 is as good as 3.
  std::int64_t integer(std::int64_t min, std::int64_t max) const;
  const std::string& text() const;
  /// Text that is not empty.
  const std::string& name() const;
  /// Text, or a list of its lines.
  std::string lines() const;
  /// [x, y], or a vector from Lua.
  Vec2 vector(double max = kMaxMagnitude) const;
  /// A vector that is not zero, at length 1.
  Vec2 direction() const;
  /// The index of its text among `names`, which are each a `what`.
  std::size_t choice(std::span<const std::string_view> names, std::string_view what) const;

  // An empty Lua table is both an empty list and an empty object.
  const Value::List& list() const;
  const Value::Object& object() const;

  Field item(std::size_t index) const { return item(index, list().at(index)); }
  Field item(std::size_t index, const Value& value) const { return {*this, value, {}, index}; }
  Field member(const Member& member) const { return {*this, member.value, member.key, kNoIndex}; }
  std::optional<Field> find(std::string_view key) const;
  Field required(std::string_view key) const;

  /// Each visit is an `attempt`.
  template <class Visit>
  void each_item(Visit visit) const {
    for (std::size_t i = 0; i < list().size(); ++i) attempt([&] { visit(item(i)); });
  }
  template <class Visit>
  void each_member(Visit visit) const {
    for (const Member& entry : object()) attempt([&] { visit(member(entry)); });
  }

  /// Reports each key that is not among `known`, and suggests a close one that is.
  void allow_only(std::span<const std::string_view> known) const;

  [[noreturn]] void fail(std::string message) const;
  /// Fails with "must be WANTED, not …".
  [[noreturn]] void expected(std::string_view wanted) const;
  /// Like `fail`, but returns if errors are being collected.
  void report(std::string message) const;

  /// Whether `read` ran with no error.
  template <class Read>
  bool attempt(Read read) const {
    if (errors_ == nullptr) return read(), true;
    const std::size_t before = errors_->size();
    if (before >= kMaxFieldErrors) return false;
    try {
      read();
    } catch (const FieldError& error) {
      errors_->push_back(error);
    }
    return errors_->size() == before;
  }

 private:
  static constexpr std::size_t kNoIndex = ~std::size_t{0};

  Field(const Field& parent, const Value& value, std::string_view key, std::size_t index)
      : value_(&value), parent_(&parent), key_(key), index_(index), errors_(parent.errors_) {}

  const Value* value_;
  const Field* parent_ = nullptr;
  std::string_view key_;
  std::size_t index_ = kNoIndex;
  FieldErrors* errors_;
};

/// An integer's or a float's value.
std::optional<double> number_in(const Value& value);

/// A user's text for a message: in quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// The known name that `name` is most likely a slip for, if any is close. Case is ignored.
std::optional<std::string_view> closest_name(std::string_view name,
                                             std::span<const std::string_view> known);

/// `unknown WHAT "name"; did you mean "closest"?` If none is close, it lists a few known names.
std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> known);

}  // namespace tickbox
