#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickbox::cli {

/// A file from which editors complete and check a game.
struct EditorFile {
  std::string_view kind;  // as `tickbox schema` takes it
  std::string_view name;
  std::string text;
};

std::vector<EditorFile> editor_files();

}  // namespace tickbox::cli
