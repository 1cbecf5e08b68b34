#pragma once

#include <optional>
#include <string>

#include "sim/rules/lua/host.h"
#include "sim/rules/vm/vm.h"

namespace tickbox::lua {

/// A Lua error, at the innermost line of Lua that was running.
struct Failure {
  std::string message;
  ChunkLine place = {};
  CallStack stack = {};
};

/// A Lua state that pays the host's budget for its instructions and allocations. Its collector runs
/// only between scripts, where nothing can observe it.
class Sandbox {
 public:
  explicit Sandbox(Host& host);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() { lua_close(state_); }

  lua_State* state() const { return state_; }

  /// Instructions are paid for in batches. This starts a new one, so that what a script pays does
  /// not depend on those before it.
  void start_counting();
  /// For a script whose instructions are paid for by their number. It then runs much faster.
  void stop_counting() { lua_sethook(state_, nullptr, 0, 0); }

  /// Pushes the compiled text. `name` begins with "=".
  std::optional<Failure> compile(std::string_view text, const std::string& name);

  /// Calls the function on top of the stack, and leaves one result in its place if it succeeds.
  bool call(Budget& budget);
  /// Of the last call that failed.
  const Failure& failure() const { return failure_; }

 private:
  friend bool vm::admit_object(void* allocator, int type, std::size_t logical_bytes);

  static void* allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size);
  static int record_failure(lua_State* state);
  bool charge_object(int type, std::size_t logical_bytes);

  Host& host_;
  std::size_t heap_bytes_ = 0;
  std::size_t collect_at_bytes_ = 0;
  lua_State* state_;
  Failure failure_;
};

}  // namespace tickbox::lua
