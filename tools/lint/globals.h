#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/rules/api/api.h"
#include "sim/rules/interpreter.h"
#include "tools/lint/trace.h"

namespace tickbox::lint {

using Names = std::set<std::string, std::less<>>;

/// What a path leads to.
struct Found {
  enum class Kind : std::uint8_t {
    kNothing,  // its table has no such key
    kUnknown,  // only running the game would tell
    kTable,    // with no metatable, so that its keys are all that it has
    kText,
    kHandle,
    kOther,
  };

  Kind kind = Kind::kUnknown;
  std::string text = {};
  const lua::Type* type = nullptr;
};

/// The real globals of a game, as they are once its script files have run.
class Globals {
 public:
  explicit Globals(const Game& game);

  Found find(std::span<const std::string> path) const;
  /// The keys of the table at `path` that are strings.
  Names keys_at(std::span<const std::string> path) const;
  /// The string keys of every table that the globals lead to, by upvalues and metatables too.
  Names all_keys() const;
  /// Whether a global was there before the game's own scripts ran.
  bool is_built_in(std::string_view name) const { return built_in_.contains(name); }

  /// Compiles and traces some Lua, which is not run.
  Trace trace(std::string_view source) const;

 private:
  /// Pushes one value in any case. It is the one at `path` only if this returns true.
  bool push(std::span<const std::string> path) const;

  lua::Interpreter interpreter_;
  Names built_in_;
};

/// A type's properties and methods.
Names members_of(const lua::Type& type);

}  // namespace tickbox::lint
