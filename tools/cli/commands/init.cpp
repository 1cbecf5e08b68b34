#include <vector>

#include "protocol/game/load.h"
#include "tools/cli/built_in_files.h"
#include "tools/cli/command.h"
#include "tools/cli/editor_files.h"
#include "tools/cli/output.h"

namespace tickbox::cli {
namespace {

struct StarterFile {
  std::filesystem::path path;
  std::string text;
};

std::string starter_scenario_for(const std::string& game_file) {
  constexpr std::string_view kSlot = "@GAME@";
  std::string text(kStarterScenario);
  return text.replace(text.find(kSlot), kSlot.size(), game_file);
}

bool is_taken(const std::filesystem::path& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

void write_starter_file(const StarterFile& file) {
  const bool is_new = !is_taken(file.path);
  OutputFile(file.path).write(file.text);
  std::string out;
  JsonWriter json(out);
  json.begin_line(is_new ? "created" : "updated").field("file", file.path.string()).end_line();
  print(out);
}

/// What is under .tickbox is ours to replace, but the settings are the user's once they exist.
void set_up_editors(const std::filesystem::path& folder) {
  for (EditorFile& file : editor_files()) {
    write_starter_file({folder / ".tickbox" / file.name, std::move(file.text)});
  }
  for (const char* name : {".luarc.json", ".luarc.jsonc"}) {
    if (!is_taken(folder / name)) continue;
    if (read_file(folder / name).find(".tickbox") != std::string::npos) return;
    return print_note((folder / name).string() +
                      R"( was left as it is. Add ".tickbox" to its "workspace.library".)");
  }
  write_starter_file({folder / ".luarc.json", std::string(kLuaSettings)});
}

class Init final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.text("FOLDER", folder_, "Where; the game takes its name");
    options.flag("--editor", editor_only_, "Only write or refresh the schemas and Lua definitions");
    options.example("tickbox init maze", "Write maze/maze.json and maze/maze.test.json");
    options.example("tickbox init --editor", "Set up completion for the game in this folder");
  }

  Exit run() override {
    const std::filesystem::path folder = folder_;
    if (editor_only_) return set_up_editors(folder), Exit::kDone;

    const std::filesystem::path whole = (std::filesystem::absolute(folder) / "").lexically_normal();
    const std::string name = name_from_path(whole.parent_path());
    const std::vector<StarterFile> files = {
        {folder / (name + ".json"), std::string(kStarterGame)},
        {folder / (name + ".test.json"), starter_scenario_for(name + ".json")},
    };
    const auto refuse_if_taken = [](const std::filesystem::path& path) {
      if (is_taken(path))
        throw InputError(path.string(), 0, "exists already, so nothing was written");
    };
    for (const StarterFile& file : files) refuse_if_taken(file.path);
    for (const EditorFile& file : editor_files()) refuse_if_taken(folder / ".tickbox" / file.name);
    for (const StarterFile& file : files) write_starter_file(file);
    set_up_editors(folder);
    print_note("Play it:  tickbox serve " + files[0].path.string() + " --watch");
    print_note("Test it:  tickbox test " + folder_);
    return Exit::kDone;
  }

 private:
  std::string folder_ = ".";
  bool editor_only_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_init() { return std::make_unique<Init>(); }

}  // namespace tickbox::cli
