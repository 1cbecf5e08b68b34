#include "sim/rules/lua/sandbox.h"

#include <algorithm>
#include <cstdlib>

#include "sim/rules/lua/call.h"

namespace tickbox::lua {
namespace {

constexpr int kInstructionBatch = 100;
constexpr int kFailureHandler = 1;  // its place on the stack
constexpr std::size_t kLargestBlockBytes = std::size_t{128} << 20;
constexpr std::size_t kLongestStringBytes = std::size_t{32} << 20;
constexpr std::size_t kLeastGarbageBytes = std::size_t{64} << 10;
constexpr std::size_t kLongestMessageBytes = 1000;

/// One instruction can copy all of a function's `...`, so the more there are, the more each costs.
std::int64_t vararg_cost(lua_State* state, const lua_Debug* frame) {
  std::int64_t units = 1;
  for (int count = 16; lua_getlocal(state, frame, -count) != nullptr; count *= 2) {
    lua_pop(state, 1);
    units *= 2;
  }
  return units;
}

void charge_instructions(lua_State* state, lua_Debug* frame) {
  const Host& host = host_of(state);
  const std::int64_t each = std::max(host.instruction_cost(), vararg_cost(state, frame));
  if (host.budget->spend(kInstructionBatch * each)) return;
  lua_pushnil(state);
  lua_error(state);
}

bool allows_block(Budget& budget, std::size_t bytes) {
  if (bytes <= kLargestBlockBytes) return true;
  budget.exhaust("the tick's budget allows no string or table of more than 128 MiB");
  return false;
}

/// How Lua's messages name a chunk.
std::string shown_name(const std::string& chunk) { return chunk.substr(1, LUA_IDSIZE - 1) + ':'; }

/// Lua starts a message with "name:line: ", which a Failure holds apart.
std::string without_place(std::string_view message, const ChunkLine& place) {
  if (!place.chunk.empty()) {
    const std::string start = shown_name(place.chunk) + std::to_string(place.line) + ": ";
    if (message.starts_with(start)) message.remove_prefix(start.size());
  }
  return std::string(message.substr(0, kLongestMessageBytes));
}

}  // namespace

Sandbox::Sandbox(Host& host) : host_(host), state_(lua_newstate(allocate, this)) {
  if (state_ == nullptr) throw std::bad_alloc();
  *static_cast<Host**>(lua_getextraspace(state_)) = &host;
  lua_gc(state_, LUA_GCSTOP);
  // The first large buffer makes a metatable, for which no script must be the one to pay.
  luaL_Buffer buffer;
  luaL_buffinitsize(state_, &buffer, LUAL_BUFFERSIZE + 1);
  lua_settop(state_, 0);
  lua_pushcfunction(state_, record_failure);
}

void Sandbox::start_counting() {
  lua_sethook(state_, charge_instructions, LUA_MASKCOUNT, kInstructionBatch);
}

bool Sandbox::charge_object(int type, std::size_t logical_bytes) {
  Budget* budget = host_.budget;
  if (budget == nullptr) return true;
  if (type != LUA_TSTRING) {
    // The next instruction or call stops a script that these take past its budget.
    budget->spend(cost::kValue + cost::of_bytes(logical_bytes));
    return true;
  }
  host_.longest_string = std::max(host_.longest_string, logical_bytes);
  if (logical_bytes > kLongestStringBytes) {
    budget->exhaust("the tick's budget allows no string of more than 32 MiB");
  }
  return budget->spend(cost::of_bytes(logical_bytes));
}

bool vm::admit_object(void* allocator, int type, std::size_t logical_bytes) {
  return static_cast<Sandbox*>(allocator)->charge_object(type, logical_bytes);
}

/// Nothing is paid for here: when the stack or a table grows depends on what ran before.
void* Sandbox::allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  Budget* budget = self.host_.budget;
  if (block == nullptr) old_size = 0;  // it was the type of the new object
  if (budget != nullptr && size > old_size && !allows_block(*budget, size)) return nullptr;
  void* resized = size > 0 ? std::realloc(block, size) : (std::free(block), nullptr);
  if (resized != nullptr || size == 0) {
    self.heap_bytes_ += size - old_size;
  } else if (budget != nullptr) {
    // Lua now collects garbage and tries again, but the script may hold views of that garbage.
    self.host_.run_out_of_memory();
  }
  return resized;
}

int Sandbox::record_failure(lua_State* state) {
  void* sandbox = nullptr;
  lua_getallocf(state, &sandbox);
  Failure& failure = static_cast<Sandbox*>(sandbox)->failure_;
  const Call call(state);
  try {
    failure = {"", running_line(state), CallStack::of(state)};
    failure.message = lua_isstring(state, 1) != 0 ? without_place(call.text(1), failure.place)
                                                  : "the error is " + call.describe(1);
  } catch (const std::bad_alloc&) {
    call.host().run_out_of_memory();
  }
  return 1;
}

std::optional<Failure> Sandbox::compile(std::string_view text, const std::string& name) {
  if (luaL_loadbufferx(state_, text.data(), text.size(), name.c_str(), "t") == LUA_OK) return {};
  Failure failure{lua_tostring(state_, -1), {name, 0}};
  lua_pop(state_, 1);
  if (const std::string shown = shown_name(name); failure.message.starts_with(shown)) {
    failure.place.line = static_cast<int>(std::strtol(&failure.message[shown.size()], nullptr, 10));
  }
  failure.message = without_place(failure.message, failure.place);
  return failure;
}

bool Sandbox::call(Budget& budget) {
  host_.budget = &budget;
  host_.longest_string = 0;
  const int status = lua_pcall(state_, 0, 1, kFailureHandler);
  host_.budget = nullptr;
  host_.views.clear();
  host_.key_orders.clear();
  if (status != LUA_OK) lua_pop(state_, 1);
  if (std::exchange(host_.out_of_memory, false) || (status == LUA_ERRMEM && !budget.exhausted())) {
    throw std::bad_alloc();
  }
  if (status != LUA_OK && status != LUA_ERRRUN) failure_ = {"stack overflow"};
  if (heap_bytes_ > collect_at_bytes_) {
    lua_gc(state_, LUA_GCCOLLECT);
    collect_at_bytes_ = 2 * heap_bytes_ + kLeastGarbageBytes;
  }
  return status == LUA_OK;
}

}  // namespace tickbox::lua
