#include "sim/rules/lua/source_map.h"

#include <string_view>

namespace tickbox::lua {
namespace {

std::string function_of(const lua_Debug& frame) {
  constexpr std::size_t kLongestName = 80;
  if (frame.linedefined == 0) return "";
  if (frame.name == nullptr) return "the function of line " + std::to_string(frame.linedefined);
  const std::string name(std::string_view(frame.name).substr(0, kLongestName));
  return std::string_view(frame.namewhat) == "metamethod" ? "__" + name : name;
}

}  // namespace

ChunkLine running_line(lua_State* state) {
  lua_Debug frame{};
  for (int level = 0; lua_getstack(state, level, &frame) != 0; ++level) {
    lua_getinfo(state, "Sl", &frame);
    if (frame.currentline > 0) return {frame.source, frame.currentline};
  }
  return {};
}

CallStack CallStack::of(lua_State* state) {
  CallStack stack;
  lua_Debug frame{};
  for (int level = 0; lua_getstack(state, level, &frame) != 0; ++level) {
    lua_getinfo(state, "Slnt", &frame);
    if (frame.currentline <= 0) continue;  // it is one of ours
    stack.cut = stack.frames.size() == kMaxFrames;
    if (stack.cut) break;
    stack.frames.push_back(
        {{frame.source, frame.currentline}, function_of(frame), frame.istailcall != 0});
  }
  return stack;
}

/// A script can read it in an error that it catches, so it is the same wherever the game is kept.
std::string SourceMap::add(const Script& script) {
  const std::string& file = script.file;
  std::string name = '=' + (script.field.empty() ? file.substr(file.rfind('/') + 1) : script.field);
  while (!scripts_.emplace(name, &script).second) name += '\'';
  return name;
}

std::string SourceMap::set_command(const Script& command) {
  command_ = &command;
  return '=' + command.field;
}

ScriptError SourceMap::locate(const ChunkLine& place, const Script* otherwise) const {
  const auto found = scripts_.find(place.chunk);
  const Script* script = found != scripts_.end() ? found->second : otherwise;
  if (script == nullptr) script = command_;
  if (script == nullptr) return {};
  if (script->field.empty()) return {"", script->file, place.line, ""};
  const bool has_lines = place.line > 0 && script->source.find('\n') != std::string::npos;
  return {"", script->file, script->line,
          has_lines ? script->field + ", line " + std::to_string(place.line) : script->field};
}

std::vector<std::string> SourceMap::describe(const CallStack& stack,
                                             const Script& outermost) const {
  std::vector<std::string> lines;
  for (const CallStack::Frame& frame : stack.frames) {
    lines.push_back(locate(frame.place, &outermost).where());
    if (!frame.function.empty()) lines.back() += ": in " + frame.function;
    if (frame.tail_called) lines.emplace_back("(tail call)");
  }
  if (stack.cut) lines.emplace_back("...");
  if (stack.frames.empty() || !stack.frames.back().function.empty()) {
    lines.push_back(locate({}, &outermost).where());
  }
  return lines;
}

}  // namespace tickbox::lua
