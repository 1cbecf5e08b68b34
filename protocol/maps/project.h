#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/io/files.h"
#include "protocol/maps/tiled_file.h"

namespace tickbox {

/// The project files that a map may belong to, nearest first: those in its own folder, in each one
/// above it, and in the game's. Of several in a folder, one that is named like the map stands
/// alone.
std::vector<std::vector<std::string>> find_projects(const std::string& map,
                                                    const FileSource& files);

/// Whether the map lies in one of the folders that the project lists.
bool project_lists(const TiledNode& project, const std::string& project_path,
                   const std::string& map);

/// Reads custom properties. Tiled saves only the members of a class that were changed, and keeps
/// the defaults, and in JSON the members' types, in the project file.
///
/// An object reference is read as an EntityRef that holds Tiled's id of the object.
class TiledProject {
 public:
  explicit TiledProject(FileSource& files) : files_(files) {}

  /// The project's file must outlive this. Of two classes with one name and use, the first counts.
  void add_classes(const TiledNode& project);

  /// The custom properties that the node itself has. A class among them has only the members that
  /// were changed, unless it is in a list.
  Value saved_properties(const TiledNode& node) const { return properties(node, Fill::kNothing); }
  /// The same with the defaults of the other members, as Tiled shows them.
  Value shown_properties(const TiledNode& node) const { return properties(node, Fill::kDefaults); }
  /// The members of a class that may be used as `use`: "layer", "tile" or "object". Null if there
  /// is none. It lives as long as this. Throws InputError with no location.
  const Value& defaults(std::string_view class_name, std::string_view use) const;

  /// The first class whose defaults a property needed and that no project has, or "".
  const std::string& missing_class() const { return missing_class_; }

 private:
  /// Each is a `type`, a `value` and perhaps a `propertyType`, like any property.
  using Members = std::map<std::string_view, const Value*>;
  enum class Fill : std::uint8_t { kNothing, kDefaults };

  Value properties(const TiledNode& node, Fill fill) const;
  const Members& members_of(std::string_view class_name, std::string_view use) const;
  Value read_defaults(const Members& members, int depth) const;
  Value read_property(const Value& property, Fill fill, int depth) const;
  Value read_value(const Value& value, const Value& declaration, Fill fill, int depth) const;
  Value read_class(const Value& value, const Value& declaration, Fill fill, int depth) const;

  FileSource& files_;
  std::map<std::pair<std::string_view, std::string_view>, Members> classes_;  // by name and use
  mutable std::map<const Members*, Value> defaults_;
  mutable std::string missing_class_;
};

/// Each property of `above` replaces that of `below` as a whole, which is how Tiled inherits.
Value merge_properties(Value below, const Value& above);

}  // namespace tickbox
