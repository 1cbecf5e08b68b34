#include <unistd.h>

#include "protocol/game/load.h"
#include "tools/cli/command.h"
#include "tools/cli/game_paths.h"
#include "tools/cli/output.h"
#include "tools/lint/lint.h"

namespace tickbox::cli {
namespace {

void print_diagnostic_lines(std::string_view type, const std::vector<Diagnostic>& diagnostics) {
  // On a terminal they have just been shown through stderr.
  if (::isatty(STDOUT_FILENO) != 0) return;
  std::string out;
  JsonWriter json(out);
  for (const Diagnostic& diagnostic : diagnostics) {
    write_diagnostic_members(json.begin_line(type), diagnostic);
    json.end_line();
  }
  print(out);
}

class Check final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.list("GAME", games_, "Game files, or folders with games under them").required();
    options.flag("--strict", strict_, "Fail on warnings too");
    options.example("tickbox check coins.json", "Check a game, with its scripts and maps");
    options.example("tickbox check --strict .", "Every game here; a warning fails it, as for CI");
  }

  Exit run() override {
    Exit status = Exit::kDone;
    for (const std::string& file : games_at(games_)) {
      if (!check(file)) status = Exit::kBadInput;
    }
    return status;
  }

 private:
  bool check(const std::string& file) const {
    LoadedGame loaded;
    try {
      loaded = load_game_file(file);
    } catch (const InputError& error) {
      print_note(error.what());
      print_diagnostic_lines("error", error.diagnostics());
      return false;
    }
    const std::vector<Diagnostic> warnings = warnings_of(loaded);
    for (const Diagnostic& warning : warnings) print_warning(to_string(warning));
    print_diagnostic_lines("warning", warnings);
    if (strict_ && !warnings.empty()) return false;

    std::string out;
    JsonWriter json(out);
    json.begin_line("ok").field("file", file).field("name", loaded.game->name);
    json.field("entities", loaded.game->entities.size()).end_line();
    print(out);
    return true;
  }

  std::vector<std::string> games_;
  bool strict_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_check() { return std::make_unique<Check>(); }

}  // namespace tickbox::cli
