#include "sim/rules/lua/bytecode.h"

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace tickbox::lua {
namespace {

static_assert(LUA_VERSION_NUM == 504, "this reads the form in which Lua 5.4 dumps a function");

// An instruction's low 7 bits. Bits 16 to 23 name an upvalue; bits 7 to 31 are a jump's biased
// offset.
constexpr std::uint32_t kGetUpvalue = 9;
constexpr std::uint32_t kSetUpvalue = 10;
constexpr std::uint32_t kSetGlobal = 15;
constexpr std::uint32_t kJump = 56;
constexpr std::uint32_t kNumericFor = 73;
constexpr std::uint32_t kGenericFor = 77;
constexpr std::uint32_t kMakeFunction = 79;

bool is_straight(std::uint32_t instruction) {
  switch (instruction & 0x7f) {
    case kGetUpvalue:
    case kSetUpvalue:
    case kSetGlobal:
    case kNumericFor:
    case kGenericFor:
    case kMakeFunction: return false;
    case kJump: return instruction >> 7 >= (1U << 24) - 1;
    default: return true;
  }
}

/// The output of lua_dump, which is trusted.
class DumpReader {
 public:
  explicit DumpReader(std::string_view dump) : left_(dump) {
    // Signature, version, format, six check bytes, three sizes, two sample numbers, upvalue count.
    take(4 + 1 + 1 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1);
  }

  Bytecode function() { return read_function().code; }

 private:
  struct Capture {
    bool is_local = false;  // of the enclosing function; else it is one of its upvalues
    int index = 0;
  };
  struct Prototype {
    std::vector<Capture> captures;
    Bytecode code;
  };

  std::string_view take(std::size_t size) {
    const std::string_view taken = left_.substr(0, size);
    left_.remove_prefix(taken.size());
    return taken;
  }
  int byte() { return static_cast<unsigned char>(take(1).at(0)); }

  /// Seven bits a byte, the highest first; the last byte has its top bit set.
  std::size_t size() {
    std::size_t value = 0;
    for (int part = 0; part < 0x80;) {
      part = byte();
      value = value << 7 | (part & 0x7f);
    }
    return value;
  }
  std::string_view string() { return take(std::max<std::size_t>(size(), 1) - 1); }

  std::vector<std::string> read_string_constants() {
    std::vector<std::string> strings;
    for (std::size_t left = size(); left > 0; --left) {
      const int type = byte() & 0x0f;
      if (type == LUA_TNUMBER) take(sizeof(lua_Number));
      if (type == LUA_TSTRING) strings.emplace_back(string());
    }
    return strings;
  }

  /// Each instruction's line is a signed byte from the last one's, or else listed apart.
  std::vector<int> read_lines(int line) {
    const std::string_view steps = take(size());
    std::vector<int> lines(steps.size());
    for (std::size_t left = size(); left > 0; --left) {
      const std::size_t instruction = size();
      lines.at(instruction) = static_cast<int>(size());
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      line = lines[i] = lines[i] != 0 ? lines[i] : line + static_cast<signed char>(steps[i]);
    }
    return lines;
  }

  void skip_names() {
    for (std::size_t locals = size(); locals > 0; --locals) {
      string();
      size();
      size();
    }
    for (std::size_t upvalues = size(); upvalues > 0; --upvalues) string();
  }

  Prototype read_function() {
    string();  // the source's name
    const auto first_line = static_cast<int>(size());
    size();   // the last line
    take(3);  // parameters, whether it has `...`, and stack size
    std::vector<std::uint32_t> code(size());
    std::memcpy(code.data(), take(code.size() * 4).data(), code.size() * 4);

    Prototype prototype;
    prototype.code.instructions = code.size();
    prototype.code.strings = read_string_constants();
    for (std::size_t left = size(); left > 0; --left) {
      prototype.captures.push_back({byte() != 0, byte()});
      byte();  // whether it is <const> or <close>
    }
    for (std::size_t left = size(); left > 0; --left) {
      const Prototype inner = read_function();
      for (const UpvalueWrite& write : inner.code.writes) {
        const Capture capture = inner.captures.at(write.upvalue - 1);
        if (!capture.is_local) prototype.code.writes.push_back({capture.index + 1, write.line});
      }
    }
    const std::vector<int> lines = read_lines(first_line);
    skip_names();

    for (std::size_t i = 0; i < code.size(); ++i) {
      prototype.code.straight &= is_straight(code[i]);
      if ((code[i] & 0x7f) != kSetUpvalue) continue;
      prototype.code.writes.push_back({static_cast<int>(code[i] >> 16 & 0xff) + 1, lines.at(i)});
    }
    return prototype;
  }

  std::string_view left_;
};

int append_to_dump(lua_State* /*state*/, const void* bytes, std::size_t size, void* dump) {
  static_cast<std::string*>(dump)->append(static_cast<const char*>(bytes), size);
  return 0;
}

}  // namespace

Bytecode read_bytecode(lua_State* state) {
  std::string dump;
  lua_dump(state, append_to_dump, &dump, /*strip=*/0);
  return DumpReader(dump).function();
}

}  // namespace tickbox::lua
