#include "tools/cli/editor_files.h"

#include "protocol/json/parse.h"
#include "protocol/json/writer.h"
#include "tools/cli/built_in_files.h"

namespace tickbox::cli {
namespace {

/// An included file may have any of a game's keys, and needs none.
std::string include_schema() {
  Value schema = parse_json(kGameSchema);
  schema.set("title", std::string("A file that a tickbox game includes"));
  schema.erase("required");
  return to_json(schema) + '\n';
}

}  // namespace

std::vector<EditorFile> editor_files() {
  return {
      {"game", "game.schema.json", std::string(kGameSchema)},
      {"include", "include.schema.json", include_schema()},
      {"scenario", "scenario.schema.json", std::string(kScenarioSchema)},
      {"lua", "tickbox.lua", std::string(kLuaDefinitions)},
  };
}

}  // namespace tickbox::cli
