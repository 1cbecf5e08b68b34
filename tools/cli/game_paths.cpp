#include "tools/cli/game_paths.h"

#include <algorithm>
#include <map>
#include <set>

#include "protocol/io/files.h"
#include "protocol/json/document.h"

namespace tickbox::cli {
namespace {

struct Candidate {
  std::string path;
  bool is_named = false;    // on the command line, and not found in a folder
  bool has_format = false;  // the key "tickbox"
  std::vector<std::string> includes = {};
};

std::string normal_path(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().generic_string();
}

Candidate read_candidate(const std::string& path, bool is_named) {
  Candidate file{path, is_named};
  // A pipe can be read only once.
  std::error_code reported_later;
  if (path == "-" || !std::filesystem::is_regular_file(path, reported_later)) return file;
  std::string bytes;
  try {
    bytes = read_file(path);
    FieldErrors later;
    const Value root = JsonDocument(path, bytes).parse_without_items("entities", later);
    file.has_format = root.find("tickbox") != nullptr;
    if (const Value* names = root.find("include")) {
      Field(*names, "", &later).attempt([&] {
        Field(*names).each_item(
            [&](const Field& name) { file.includes.push_back(resolve_path(path, name.text())); });
      });
    }
  } catch (const InputError&) {
    // A broken game must fail rather than be passed over. UTF-16 has a zero after each letter.
    std::erase(bytes, '\0');
    file.has_format = bytes.empty() || bytes.find("\"tickbox\"") != std::string::npos;
  }
  return file;
}

std::vector<std::string> json_files_under(const std::string& folder) {
  std::vector<std::string> files;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk entry(folder); entry != Walk(); ++entry) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (name.ends_with(".json") && !name.ends_with(".test.json")) {
      files.push_back(entry->path().string());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// The files that another includes. Those in a circle are left out, so that it is reported.
std::set<std::string> parts_among(const std::vector<Candidate>& files) {
  std::map<std::string, const Candidate*> by_path;
  for (const Candidate& file : files) by_path.emplace(normal_path(file.path), &file);
  std::set<std::string> parts;
  std::set<std::string> circular;
  for (const auto& [path, file] : by_path) {
    std::set<std::string> reached;
    for (std::vector<std::string> next = file->includes; !next.empty();) {
      const auto part = by_path.find(next.back());
      next.pop_back();
      if (part == by_path.end() || !reached.insert(part->first).second) continue;
      next.insert(next.end(), part->second->includes.begin(), part->second->includes.end());
    }
    if (file->has_format && reached.contains(path)) circular.insert(path);
    if (file->has_format) parts.merge(reached);
  }
  std::erase_if(parts, [&](const std::string& path) { return circular.contains(path); });
  return parts;
}

}  // namespace

std::vector<std::string> games_at(const std::vector<std::string>& paths) {
  std::error_code not_there;
  if (paths.size() == 1 && !std::filesystem::is_directory(paths[0], not_there)) return paths;
  std::vector<Candidate> files;
  for (const std::string& path : paths) {
    if (!std::filesystem::is_directory(path, not_there)) {
      files.push_back(read_candidate(path, true));
      continue;
    }
    bool has_game = false;
    for (const std::string& found : json_files_under(path)) {
      has_game |= files.emplace_back(read_candidate(found, false)).has_format;
    }
    if (!has_game) throw InputError(path, 0, "there is no game in this folder");
  }
  const std::set<std::string> parts = parts_among(files);
  std::vector<std::string> games;
  for (const Candidate& file : files) {
    const bool is_part = parts.contains(normal_path(file.path));
    const bool is_game = file.is_named ? file.has_format || !is_part : file.has_format && !is_part;
    if (is_game) games.push_back(file.path);
  }
  return games;
}

}  // namespace tickbox::cli
