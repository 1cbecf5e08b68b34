#include "protocol/game/game_document.h"

#include <algorithm>
#include <cstdlib>

#include "protocol/game/settings.h"
#include "protocol/json/field_path.h"

namespace tickbox {
namespace {

constexpr std::string_view kEntitiesKey = "entities";

Value take_member(Value& object, std::string_view key) {
  Value* member = object.find(key);
  Value taken = member != nullptr ? std::move(*member) : Value(Value::List());
  object.erase(key);
  return taken;
}

/// Whether the keys of the object at `path` are names that the game's author chose. What a name
/// stands for is written in one place.
bool holds_names(std::string_view path) {
  const std::string_view key = path.substr(path.rfind('.') + 1);
  return key == "prefabs" || key == "machines" || key == "states" || key == "vars" || key == "keys";
}

/// A vector, or the lines of a script, is one value although it is written as a list.
bool is_collection(std::string_view key, const Value& value) {
  const auto* items = value.as<Value::List>();
  return items != nullptr && key != "enter" && key != "exit" && key != "progress" &&
         (items->empty() || !number_in(items->front()));
}

}  // namespace

GameDocument::GameDocument(const std::string& path, FileSource& files) {
  parts_.push_back({JsonDocument(path, files.read(path)), 0, ""});
  read_part(0, 0, files);
  if (!lacks_a_file_) return;
  std::vector<Diagnostic> diagnostics = locate({});
  diagnostics.insert(diagnostics.end(), unparsed_.begin(), unparsed_.end());
  throw InputError(std::move(diagnostics));
}

void GameDocument::read_part(std::size_t index, std::size_t depth, FileSource& files) {
  Part& part = parts_[index];
  Value value = part.document.parse_without_items(kEntitiesKey, part.errors);
  if (value.as<Value::Object>() == nullptr) {
    throw InputError(part.document.file(), 1,
                     index == 0 ? R"(a game is a JSON object, such as {"tickbox": 1})"
                                : R"(an included file is a JSON object, such as {"prefabs": {}})");
  }
  part.entities = take_member(value, kEntitiesKey);
  count_entities(index);
  const Value includes = take_member(value, "include");
  if (index == 0) {
    root_ = std::move(value);
  } else {
    // These two describe a file, not the game, so each file may have them.
    const std::optional<Field> format = Field(value, "", &part.errors).find("tickbox");
    if (format && number_in(format->value()) != kGameFormat) {
      part.errors.emplace_back("tickbox", "must be " + std::to_string(kGameFormat));
    }
    value.erase("tickbox");
    value.erase("$schema");
    merge(root_, std::move(value), "", index);
  }
  const Field list(includes, "include", &part.errors);
  lacks_a_file_ |= !list.attempt(
      [&] { list.each_item([&](const Field& name) { include(name, index, depth + 1, files); }); });
}

void GameDocument::include(const Field& name, std::size_t includer, std::size_t depth,
                           FileSource& files) {
  const std::string path = resolve_path(parts_[includer].document.file(), name.name());
  if (!is_new_file(path, name, includer)) return;
  if (depth > kMaxIncludeDepth) name.fail("passes the limit of 16 includes within each other");
  if (parts_.size() > kMaxIncludedFiles) name.fail("passes the limit of 1000 included files");
  try {
    parts_.push_back({JsonDocument(path, files.read(path)), includer, name.path()});
    read_part(parts_.size() - 1, depth, files);
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostics().front();
    if (cause.file.empty()) name.fail(in_quotes(name.text()) + " " + cause.message);
    unparsed_.push_back(cause);
    lacks_a_file_ = true;
  }
}

bool GameDocument::is_new_file(const std::string& file, const Field& name, std::size_t includer) {
  std::string circle = file;
  for (std::size_t at = includer;; at = parts_[at].includer) {
    circle.insert(0, parts_[at].document.file() + ", ");
    if (parts_[at].document.file() == file) {
      name.fail("these files include each other in a circle: " + circle);
    }
    if (at == 0) break;
  }
  const auto same = [&](const Part& part) { return part.document.file() == file; };
  const auto first = std::find_if(parts_.begin(), parts_.end(), same);
  if (first == parts_.end()) return true;
  if (repeats_.size() < kMaxFieldErrors) {
    repeats_.push_back({{includer, name.path()},
                        in_quotes(name.text()) + " is already included",
                        {first->includer, first->named_by}});
  }
  return false;
}

void GameDocument::merge(Value& into, Value from, const std::string& path, std::size_t part) {
  for (Member& member : *from.as<Value::Object>()) {
    merge_member(into, std::move(member), path, part);
  }
}

void GameDocument::merge_member(Value& into, Member from, const std::string& path,
                                std::size_t part) {
  std::string inner = path;
  append_key(inner, from.key);
  Value* given = into.find(from.key);
  if (given == nullptr) {
    into.set(from.key, std::move(from.value));
    sources_[inner] = {{part, 0}};
    return;
  }
  const bool may_grow = !holds_names(path);
  if (may_grow && given->as<Value::Object>() && from.value.as<Value::Object>()) {
    return merge(*given, std::move(from.value), inner, part);
  }
  Origin first = origin_of(inner);
  if (may_grow && is_collection(from.key, *given) && is_collection(from.key, from.value)) {
    Value::List& items = *given->as<Value::List>();
    std::vector<Source>& sources = sources_[inner];
    if (sources.empty()) sources.push_back({first.part, 0});
    sources.push_back({part, items.size()});
    for (Value& item : *from.value.as<Value::List>()) items.push_back(std::move(item));
  } else if (repeats_.size() < kMaxFieldErrors) {
    repeats_.push_back(
        {{part, inner}, in_quotes(from.key) + " is already given", std::move(first)});
  }
}

void GameDocument::count_entities(std::size_t part) {
  sources_[std::string(kEntitiesKey)].push_back({part, entity_count_});
  const auto* missed = parts_[part].entities.as<Value::List>();
  entity_count_ += missed != nullptr ? missed->size() : 0;
  entity_count_ += parts_[part].document.count_items(kEntitiesKey);
}

void GameDocument::for_each_entity(
    FieldErrors& errors, const std::function<void(std::size_t index, const Field& entity)>& visit) {
  const Value none;
  const Field list(none, kEntitiesKey, &errors);
  for (const Source& source : sources_.find(kEntitiesKey)->second) {
    const auto visit_item = [&](std::size_t index, const Value& item) {
      index += source.first_item;
      list.attempt([&] { visit(index, list.item(index, item)); });
    };
    Part& part = parts_[source.part];
    const Field missed(part.entities, kEntitiesKey, &part.errors);
    if (!missed.attempt([&] { missed.list(); })) continue;
    for (std::size_t i = 0; i < missed.list().size(); ++i) visit_item(i, missed.list()[i]);
    part.document.for_each_item(kEntitiesKey, part.errors, visit_item);
  }
}

GameDocument::Origin GameDocument::origin_of(std::string_view path) const {
  for (std::string_view outer = path; !outer.empty(); outer = parent_path_of(outer)) {
    const auto found = sources_.find(outer);
    if (found == sources_.end()) continue;
    const std::vector<Source>& sources = found->second;
    const std::string rest(path.substr(outer.size()));
    if (!rest.starts_with('[')) return {sources.front().part, std::string(path)};
    char* bracket = nullptr;
    const std::size_t index = std::strtoul(&rest[1], &bracket, 10);
    const auto holds_item = [index](const Source& each) { return each.first_item <= index; };
    const Source& source = *std::find_if(sources.rbegin(), sources.rend(), holds_item);
    if (source.first_item == 0) return {source.part, std::string(path)};
    return {source.part,
            std::string(outer) + '[' + std::to_string(index - source.first_item) + bracket};
  }
  return {0, std::string(path)};
}

const std::string& GameDocument::file_of(std::string_view path) const {
  return parts_[origin_of(path).part].document.file();
}

std::vector<Diagnostic> GameDocument::places_of(std::span<const std::string> paths) const {
  std::vector<Origin> origins;
  origins.reserve(paths.size());
  for (const std::string& path : paths) origins.push_back(origin_of(path));
  return places_of(origins);
}

std::vector<Diagnostic> GameDocument::places_of(std::span<const Origin> origins) const {
  std::vector<std::vector<std::string>> paths(parts_.size());
  for (const Origin& origin : origins) paths[origin.part].push_back(origin.path);
  std::vector<std::vector<int>> lines;
  for (const Part& part : parts_) lines.push_back(part.document.lines_of(paths[lines.size()]));
  std::vector<Diagnostic> places(origins.size());
  for (std::size_t i = origins.size(); i-- > 0;) {
    const std::size_t part = origins[i].part;
    places[i] = {parts_[part].document.file(), lines[part].back(), std::move(paths[part].back()),
                 ""};
    lines[part].pop_back();
    paths[part].pop_back();
  }
  return places;
}

void GameDocument::note_repeat(std::string path, std::string first) {
  firsts_.emplace(std::move(path), std::move(first));
}

std::vector<Diagnostic> GameDocument::locate(const FieldErrors& errors) const {
  // An error that repeats nothing is its own `first`.
  std::vector<Repeat> all;
  const auto add = [&all](const Origin& at, const std::string& message, const Origin& first) {
    if (all.size() < kMaxFieldErrors) all.push_back({at, message, first});
  };
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    for (const FieldError& error : parts_[part].errors) {
      add({part, error.field()}, error.message(), {part, error.field()});
    }
  }
  for (const Repeat& repeat : repeats_) add(repeat.again, repeat.message, repeat.first);
  for (const FieldError& error : errors) {
    const auto first = firsts_.find(error.field());
    add(origin_of(error.field()), error.message(),
        origin_of(first != firsts_.end() ? first->second : error.field()));
  }

  std::vector<Origin> origins;
  for (const Repeat& each : all) origins.insert(origins.end(), {each.again, each.first});
  const std::vector<Diagnostic> places = places_of(origins);
  std::vector<Diagnostic> diagnostics;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Diagnostic& diagnostic = diagnostics.emplace_back(places[2 * i]);
    const Diagnostic& first = places[2 * i + 1];
    const bool is_repeat = first != diagnostic;
    diagnostic.message = all[i].message;
    if (is_repeat) diagnostic.message += ", at " + first.file + ':' + std::to_string(first.line);
  }
  if (all.size() == kMaxFieldErrors) diagnostics.push_back(error_limit_in(file()));
  return diagnostics;
}

}  // namespace tickbox
