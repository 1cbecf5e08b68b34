#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/model/machine_def.h"
#include "sim/model/script_error.h"
#include "sim/rules/vm/vm.h"

namespace tickbox::lua {

/// A line of a chunk.
struct ChunkLine {
  std::string chunk;  // its name; empty if there is no such line
  int line = 0;

  friend auto operator<=>(const ChunkLine&, const ChunkLine&) = default;
};

/// The innermost line of Lua that is running.
ChunkLine running_line(lua_State* state);

/// The Lua functions that were running, innermost first.
struct CallStack {
  static constexpr std::size_t kMaxFrames = 16;

  struct Frame {
    ChunkLine place;
    std::string function;      // empty for the chunk itself
    bool tail_called = false;  // its callers have left no frames
  };

  static CallStack of(lua_State* state);

  std::vector<Frame> frames;
  bool cut = false;  // there were more
};

/// Names chunks, and finds where their author wrote them.
class SourceMap {
 public:
  /// Returns the name for its chunk.
  std::string add(const Script& script);
  /// The same for a `do` command, which takes the place of the last.
  std::string set_command(const Script& command);

  /// The place, with no message. If its chunk is unknown, that is `otherwise`.
  ScriptError locate(const ChunkLine& place, const Script* otherwise = nullptr) const;
  /// A line of text for each frame. `outermost` is the script that was run.
  std::vector<std::string> describe(const CallStack& stack, const Script& outermost) const;

 private:
  std::map<std::string, const Script*> scripts_;  // by the chunk's name
  const Script* command_ = nullptr;
};

}  // namespace tickbox::lua
