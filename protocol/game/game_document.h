#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/io/files.h"
#include "protocol/json/document.h"

namespace tickbox {

inline constexpr std::size_t kMaxIncludedFiles = 1000;
inline constexpr std::size_t kMaxIncludeDepth = 16;

/// A game file merged with the files that it includes. A path such as "entities[7].name" is one in
/// the merged game, and this class knows where each was written.
class GameDocument {
 public:
  /// Throws InputError if a file cannot be read or parsed, since much would then seem unknown.
  GameDocument(const std::string& path, FileSource& files);

  /// The main file's path.
  const std::string& file() const { return parts_.front().document.file(); }
  /// All but `entities`, which may be too many to hold at once.
  const Value& root() const { return root_; }
  std::size_t entity_count() const { return entity_count_; }
  /// Parses the entities one at a time. Each visit is an `attempt` that collects in `errors`.
  void for_each_entity(FieldErrors& errors,
                       const std::function<void(std::size_t index, const Field& entity)>& visit);

  /// The file that holds a path, against which the file names there are resolved.
  const std::string& file_of(std::string_view path) const;
  /// The file, line and field of each path, as its author sees them; the messages are empty.
  std::vector<Diagnostic> places_of(std::span<const std::string> paths) const;

  /// Makes an error at `path` end with the place of `first`, which it repeats.
  void note_repeat(std::string path, std::string first);
  /// These errors, and those that parsing and merging found, with their places.
  std::vector<Diagnostic> locate(const FieldErrors& errors) const;

 private:
  /// One file.
  struct Part {
    JsonDocument document;
    std::size_t includer = 0;
    std::string named_by;     // "include[2]", in the includer
    Value entities = {};      // any that the scanner missed, as their key is written with escapes
    FieldErrors errors = {};  // with paths in this file
  };

  /// What one file gave: a value, or a list's items from `first_item` on.
  struct Source {
    std::size_t part = 0;
    std::size_t first_item = 0;
  };

  /// A path within one file.
  struct Origin {
    std::size_t part = 0;
    std::string path;
  };

  /// An error in a file, whose message the place of `first` completes.
  struct Repeat {
    Origin again;
    std::string message;
    Origin first;
  };

  void read_part(std::size_t index, std::size_t depth, FileSource& files);
  void include(const Field& name, std::size_t includer, std::size_t depth, FileSource& files);
  bool is_new_file(const std::string& file, const Field& name, std::size_t includer);
  void count_entities(std::size_t part);
  void merge(Value& into, Value from, const std::string& path, std::size_t part);
  void merge_member(Value& into, Member from, const std::string& path, std::size_t part);

  Origin origin_of(std::string_view path) const;
  std::vector<Diagnostic> places_of(std::span<const Origin> origins) const;

  std::deque<Part> parts_;
  Value root_;
  std::size_t entity_count_ = 0;
  std::map<std::string, std::vector<Source>, std::less<>> sources_;  // none for the main file's
  std::map<std::string, std::string> firsts_;
  std::vector<Repeat> repeats_;
  std::vector<Diagnostic> unparsed_;
  bool lacks_a_file_ = false;
};

}  // namespace tickbox
