#include "protocol/maps/project.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "protocol/maps/tiled_xml.h"
#include "sim/state/value_walk.h"

namespace tickbox {
namespace {

constexpr std::string_view kProjectExtension = ".tiled-project";
constexpr int kMaxFoldersAbove = 8;
constexpr int kMaxPropertyDepth = 60;
constexpr std::string_view kClassUses[] = {"property", "layer", "tile", "object"};

std::string_view text_member(const Value& object, std::string_view key) {
  const Value* member = object.find(key);
  const auto* text = member != nullptr ? member->as<std::string>() : nullptr;
  return text != nullptr ? *text : std::string_view();
}

/// Maps and projects spell the key differently.
std::string_view custom_type_of(const Value& property) {
  const std::string_view name = text_member(property, "propertytype");
  return name.empty() ? text_member(property, "propertyType") : name;
}

EntityRef object_reference(const Value& value) {
  const double id = value.is_null() ? 0 : tiled_number(value).value_or(-1);
  if (id < 0 || id > std::numeric_limits<EntityId>::max() || id != std::floor(id)) {
    throw InputError("an object reference must be the id of an object");
  }
  return {static_cast<EntityId>(id)};
}

/// A class without `useAs` is from Tiled 1.8, which had classes only for properties.
bool is_used_as(const TiledNode& type, std::string_view use) {
  const Value* uses = type.find("useAs");
  if (uses == nullptr) return use == "property";
  const auto* list = uses->as<Value::List>();
  if (list == nullptr) type.fail("useAs must be a list");
  return std::ranges::count(*list, Value(std::string(use))) > 0;
}

/// Both paths start from the game's folder, and `folder` is empty or ends with a slash.
bool may_hold(std::string_view folder, std::string_view file) {
  constexpr std::string_view kUp = "../";
  int levels = 0;  // that the folder's path climbs beyond the file's
  for (; folder.starts_with(kUp); folder.remove_prefix(kUp.size())) {
    if (file.starts_with(kUp)) {
      file.remove_prefix(kUp.size());
    } else {
      ++levels;
    }
  }
  // The folders above the game have no names here, so any name may lead back down.
  for (; levels > 0 && !folder.empty(); --levels) folder.remove_prefix(folder.find('/') + 1);
  return !file.starts_with(kUp) && file.starts_with(folder);
}

}  // namespace

std::vector<std::vector<std::string>> find_projects(const std::string& map,
                                                    const FileSource& files) {
  std::vector<std::vector<std::string>> by_folder;
  const auto look_in = [&](const std::string& folder) {
    std::vector<std::string> found = files.list(folder, kProjectExtension);
    const auto namesake = std::ranges::find_if(found, [&](const std::string& project) {
      return utf8_path(project).stem() == utf8_path(map).stem();
    });
    if (namesake != found.end()) found = {*namesake};
    if (!found.empty()) by_folder.push_back(std::move(found));
  };
  std::string folder = "./";
  for (int above = 0; above <= kMaxFoldersAbove; ++above, folder += "../") {
    look_in(resolve_path(map, folder));
  }
  look_in(".");
  return by_folder;
}

bool project_lists(const TiledNode& project, const std::string& project_path,
                   const std::string& map) {
  const Value* folders = project.find("folders");
  const auto* list = folders != nullptr ? folders->as<Value::List>() : nullptr;
  if (list == nullptr || list->empty()) return true;
  return std::ranges::any_of(*list, [&](const Value& folder) {
    const auto* name = folder.as<std::string>();
    if (name == nullptr) return false;
    std::string prefix = resolve_path(project_path, *name + "/_");
    prefix.pop_back();
    return may_hold(prefix, map);
  });
}

void TiledProject::add_classes(const TiledNode& project) {
  for (const TiledNode& type : project.children("propertyTypes")) {
    if (type.text("type") != "class") continue;  // an enum's value is saved as it is
    Members members;
    for (const TiledNode& member : type.children("members")) {
      members[member.text("name")] = &member.value();
    }
    for (const std::string_view use : kClassUses) {
      if (is_used_as(type, use)) classes_.try_emplace({type.text("name"), use}, members);
    }
  }
}

Value TiledProject::properties(const TiledNode& node, Fill fill) const {
  const Value* own = node.find("properties");
  if (own == nullptr) return {};
  if (own->as<Value::Object>() != nullptr) return *own;  // before Tiled 1.2 they had no types
  Value properties;
  for (const TiledNode& property : node.children("properties")) {
    properties.set(property.text("name"), property.locating_errors([&] {
      return read_property(property.value(), fill, 1);
    }));
  }
  return properties;
}

const Value& TiledProject::defaults(std::string_view class_name, std::string_view use) const {
  const Members& members = members_of(class_name, use);
  const auto known = defaults_.find(&members);
  if (known != defaults_.end()) return known->second;
  return defaults_.emplace(&members, read_defaults(members, 1)).first->second;
}

const TiledProject::Members& TiledProject::members_of(std::string_view class_name,
                                                      std::string_view use) const {
  static const Members none;
  const auto found = classes_.find({class_name, use});
  return class_name.empty() || found == classes_.end() ? none : found->second;
}

Value TiledProject::read_defaults(const Members& members, int depth) const {
  Value values;
  for (const auto& [name, member] : members) {
    // Classes within classes multiply, so a small project can describe a huge value.
    files_.charge(sizeof(Member) + logical_size(*member));
    values.set(name, read_property(*member, Fill::kDefaults, depth));
  }
  return values;
}

Value TiledProject::read_property(const Value& property, Fill fill, int depth) const {
  const Value* value = property.find("value");
  return value != nullptr ? read_value(*value, property, fill, depth)
                          : read_value({}, property, fill, depth);
}

/// `declaration` is the property that holds the value, or its class's member, or null if unknown.
Value TiledProject::read_value(const Value& value, const Value& declaration, Fill fill,
                               int depth) const {
  if (depth > kMaxPropertyDepth) {
    throw InputError("a class contains itself, or properties nest more than " +
                     std::to_string(kMaxPropertyDepth) + " deep");
  }
  if (const auto* items = value.as<Value::List>()) {
    Value::List list;
    for (const Value& item : *items) {
      // Tiled writes an item like a property without a name.
      const bool typed = item.find("value") != nullptr || item.find("type") != nullptr;
      list.push_back(typed ? read_property(item, Fill::kDefaults, depth + 1)
                           : read_value(item, {}, Fill::kDefaults, depth + 1));
    }
    return list;
  }
  const std::string_view type = text_member(declaration, "type");
  if (value.as<Value::Object>() != nullptr || (value.is_null() && type == "class")) {
    return read_class(value, declaration, fill, depth + 1);
  }
  return type == "object" ? Value(object_reference(value)) : value;
}

Value TiledProject::read_class(const Value& value, const Value& declaration, Fill fill,
                               int depth) const {
  const std::string_view class_name = custom_type_of(declaration);
  const Members& members = members_of(class_name, "property");
  Value result = Value::Object{};
  if (fill == Fill::kDefaults) {
    result.merge(read_defaults(members, depth));
    if (missing_class_.empty() && !classes_.contains({class_name, "property"})) {
      missing_class_ = class_name;
    }
  }
  const auto* changed = value.as<Value::Object>();
  if (changed == nullptr) return result;

  const Value unknown;
  // In XML each member is a property with its own type. In JSON it is a bare value.
  const bool from_xml = declaration.find(kXmlOffsetKey) != nullptr;
  for (const auto& [name, own] : *changed) {
    const auto member = members.find(name);
    const Value& declared = member != members.end() ? *member->second : unknown;
    result.set(name,
               from_xml ? read_property(own, fill, depth) : read_value(own, declared, fill, depth));
  }
  return result;
}

Value merge_properties(Value below, const Value& above) {
  below.merge(above);
  return below;
}

}  // namespace tickbox
