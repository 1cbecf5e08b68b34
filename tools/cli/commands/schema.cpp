#include "tools/cli/command.h"
#include "tools/cli/editor_files.h"
#include "tools/cli/output.h"

namespace tickbox::cli {
namespace {

class Schema final : public Subcommand {
 public:
  void declare(Options& options) override {
    options
        .choice("KIND", kind_, {"game", "include", "scenario", "lua"},
                "A JSON Schema, or the Lua definitions")
        .required();
    options.example("tickbox schema game > game.schema.json",
                    R"(Then name it in a game's "$schema", and editors complete the game)");
  }

  Exit run() override {
    for (const EditorFile& file : editor_files()) {
      if (file.kind == kind_) print(file.text);
    }
    return Exit::kDone;
  }

 private:
  std::string kind_;
};

}  // namespace

std::unique_ptr<Subcommand> make_schema() { return std::make_unique<Schema>(); }

}  // namespace tickbox::cli
