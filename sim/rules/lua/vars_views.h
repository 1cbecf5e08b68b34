#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/model/value.h"
#include "sim/rules/lua/handle.h"

namespace tickbox::lua {

class Call;

inline constexpr std::string_view kMixedKeys =
    "a stored table must be a list with no holes, or have only strings as keys";

/// Lua sees vars through views, which read and write the state in place and act like tables. A view
/// of a nested list or object follows it when its list shifts. When its place is overwritten the
/// view takes the old content with it, as a reference to a table would.
class VarsViews {
 public:
  /// A list, an object, or null for empty vars.
  const Value& read(const Call& call, Handle view);
  std::size_t length(const Call& call, Handle view);

  // The numbers are places on Lua's stack.
  int get(const Call& call, Handle view, int key);
  void set(const Call& call, Handle view, int key, int value);
  /// Replaces all the vars of an entity, a player or the match.
  void replace(const Call& call, Handle root, int table);

  // `place` counts from 1, and is in range.
  void insert(const Call& call, Handle view, std::int64_t place, int value);
  void remove(const Call& call, Handle view, std::int64_t place);

  /// No nested view outlives its script.
  void clear();

 private:
  using Slot = std::variant<std::int64_t, std::string>;
  using Place = std::pair<Handle, Slot>;

  struct Nested {
    Place place;
    int depth = 0;
    std::optional<Value> taken;  // once its place has been overwritten
  };

  Value& edit(const Call& call, Handle view);
  Value& edit_list(const Call& call, Handle view);
  int depth_of(Handle view) const;
  Handle view_of(Place place);
  void release(const Place& place, Value& old);
  void shift(const Call& call, Handle view, std::int64_t from, std::int64_t by);
  void set_member(const Call& call, Handle view, std::string_view key, Value value);
  void set_item(const Call& call, Handle view, std::int64_t place, Value value);

  std::vector<Nested> nested_;
  std::map<Place, std::uint32_t> by_place_;
};

}  // namespace tickbox::lua
