#include <algorithm>
#include <cctype>
#include <limits>
#include <map>

#include "tools/lint/checks.h"

namespace tickbox::lint {
namespace {

/// Some lines of a chunk.
struct Code {
  const Chunk* chunk = nullptr;
  FunctionSpan lines{0, std::numeric_limits<int>::max()};

  bool has(int line) const { return lines.first <= line && line <= lines.last; }
};

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The last name in the text, but for the word "function".
std::string_view last_name(std::string_view text) {
  while (!text.empty() && !is_in_name(text.back())) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 && is_in_name(text[start - 1])) --start;
  return text.substr(start) == "function" ? last_name(text.substr(0, start)) : text.substr(start);
}

/// Calls `visit` with each name that is followed by arguments or parameters. Bytecode has no names
/// of local functions at their calls, so this goes by the source.
template <class Visit>
void each_called_name(const Code& code, Visit visit) {
  std::string_view rest = code.chunk->script->source;
  for (int line = 1; !rest.empty() && line <= code.lines.last; ++line) {
    std::string_view text = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    if (!code.has(line)) continue;
    text = text.substr(0, text.find("--"));
    for (std::size_t at = 0; (at = text.find_first_of("({", at)) != std::string_view::npos; ++at) {
      visit(last_name(text.substr(0, at)));
    }
  }
}

/// Finds the Lua that a client runs: that of the entities that players own, and all that it calls
/// or spawns.
class PredictedCode {
 public:
  explicit PredictedCode(const Program& program) : program_(program) {
    for (const Chunk& chunk : program.chunks()) list_functions(chunk);
    add_prefab(program.game().players.prefab);
    program.each_call([&](const Chunk& /*chunk*/, const CallSite& call) {
      const TermPtr fields = call.argument(1);
      if (call.is_to_world("spawn")) {
        if (is_a(fields, Term::Kind::kTable) && std::ranges::count(fields->keys, "owner") > 0) {
          add_prefabs(call.argument(0));
        }
      } else if (program.calls_method(call, "spawn")) {
        add_prefabs(call.argument(1));
      }
    });
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t next = 0; next < code_.size(); ++next) follow(Code(code_[next]));
  }

  const std::vector<Code>& all() const { return code_; }

 private:
  void list_functions(const Chunk& chunk) {
    if (chunk.machine) return;
    for (const FunctionSpan lines : chunk.trace.functions) {
      bool named = false;
      each_called_name({&chunk, {lines.first, lines.first}}, [&](std::string_view name) {
        if (!std::exchange(named, true)) unreached_.emplace(name, Code{&chunk, lines});
      });
    }
  }

  void add_prefab(std::string_view name) {
    const auto prefab = program_.game().prefabs.find(name);
    if (prefab == program_.game().prefabs.end() || !prefab->second.machine) return;
    if (!machines_.insert(*prefab->second.machine).second) return;
    for (const Chunk& chunk : program_.chunks()) {
      if (chunk.machine == prefab->second.machine) code_.push_back({&chunk});
    }
  }

  void add_prefabs(const TermPtr& names) {
    for (const Text& name : program_.texts_of(names)) {
      if (name.is_exact()) add_prefab(name.head);
    }
  }

  void follow(const Code& code) {
    each_called_name(code, [this](std::string_view name) {
      while (auto function = unreached_.extract(name)) code_.push_back(function.mapped());
    });
    for (const CallSite& call : code.chunk->trace.calls) {
      if (code.has(call.line) && call.is_to_world("spawn")) add_prefabs(call.argument(0));
    }
  }

  const Program& program_;
  std::multimap<std::string_view, Code> unreached_;
  std::set<std::uint32_t> machines_;
  std::vector<Code> code_;
};

/// Empty if the client has what it reads. `before` is the access just before it, or null.
std::string what_a_client_lacks(const Access& access, const Access* before) {
  constexpr std::string_view kOfMaps[] = {"map",           "tile",        "tiles",   "cell",
                                          "cell_position", "remove_tile", "set_tile"};
  if (access.is_write) return "";
  const Path& path = access.path;
  const bool of_vars = access.is_global ? std::ranges::count(path, "vars") > 0
                                        : before != nullptr && before->key() == "vars";
  if (of_vars && access.key().starts_with('_')) return "the private var " + in_quotes(access.key());
  if (!access.is_global) return "";
  if (path == Path{"world", "random"} || path == Path{"math", "random"})
    return "the match's random numbers";
  if (path.size() == 2 && path[0] == "world" && std::ranges::count(kOfMaps, path[1]) > 0)
    return "the map's tiles";
  if (path[0] == "other" && access.key() == "input") return "another's input";
  return "";
}

}  // namespace

void check_prediction(const Program& program, Report& report) {
  if (program.game().prediction != Prediction::kOwn) return;
  const PredictedCode predicted(program);
  for (const Code& code : predicted.all()) {
    const Access* before = nullptr;
    for (const auto& access : code.chunk->trace.accesses) {
      const std::string lacking = what_a_client_lacks(*access, std::exchange(before, access.get()));
      if (lacking.empty() || !code.has(access->line)) continue;
      report.warn(
          *code.chunk, access->line,
          "clients predict this rule, but do not have " + lacking + ", so they will guess wrong");
    }
  }
}

}  // namespace tickbox::lint
