// tools/lua/tickbox.lua has just the names that rules really have.

#include <map>
#include <regex>
#include <sstream>

#include "sim/model/reading/read_controller.h"
#include "sim/model/reading/read_entity.h"
#include "sim/model/reading/read_joint.h"
#include "tests/sim/play.h"
#include "tools/lint/globals.h"

namespace tickbox::lint {
namespace {

/// The members of each class, and under "" the globals. A function's name ends in "()".
std::map<std::string, Names> read_definitions() {
  const std::regex class_line(R"(^---@class (\w+))");
  const std::regex field_line(R"(^---@field (\w+))");
  const std::regex function_line(R"(^function (?:(\w+)[.:])?(\w+)\()");
  const std::regex global_line(R"(^(\w+) = )");
  std::map<std::string, Names> classes;
  std::string current;
  std::istringstream text(read_file(TICKBOX_SOURCE_DIR "/tools/lua/tickbox.lua"));
  std::smatch found;
  for (std::string line; std::getline(text, line);) {
    if (std::regex_search(line, found, class_line)) current = found[1];
    if (std::regex_search(line, found, field_line)) classes[current].insert(found[1]);
    if (std::regex_search(line, found, function_line))
      classes[found[1]].insert(found.str(2) + "()");
    if (std::regex_search(line, found, global_line)) classes[""].insert(found[1]);
  }
  return classes;
}

void expect_defined(const std::string& owner, const Names& real) {
  static const std::map<std::string, Names> classes = read_definitions();
  const Names defined = classes.contains(owner) ? classes.at(owner) : Names();
  const std::string lead = owner.empty() ? "the global " : owner + '.';
  for (const std::string& name : real) {
    if (!defined.contains(name)) ADD_FAILURE() << "tools/lua/tickbox.lua lacks " << lead << name;
  }
  for (const std::string& name : defined) {
    if (!real.contains(name)) ADD_FAILURE() << "tools/lua/tickbox.lua invents " << lead << name;
  }
}

void add_keys(Names& names, const std::vector<std::string_view>& keys) {
  for (const std::string_view key : keys) names.emplace(key);
}

/// The keys of the table that an expression gives.
Names real_keys(Play& play, const std::string& table) {
  const Value keys = parse_json(play.result_of(
      "local keys = {} for key, value in pairs(" + table +
      ") do keys[#keys + 1] = key .. (type(value) == 'function' and '()' or '') end return keys"));
  Names names;
  Field(keys).each_item([&](const Field& key) { names.insert(key.text()); });
  return names;
}

TEST(Definitions, HaveTheGlobals) {
  Play play;
  Names real = real_keys(play, "_G");
  real.insert(std::begin(lua::kRuleGlobals), std::end(lua::kRuleGlobals));
  // The language server knows Lua's own.
  for (const char* stock :
       {"_G",       "_VERSION",   "assert()",   "error()",  "getmetatable()", "ipairs()",
        "math",     "next()",     "pairs()",    "pcall()",  "print()",        "rawequal()",
        "rawget()", "rawlen()",   "rawset()",   "select()", "setmetatable()", "string",
        "table",    "tonumber()", "tostring()", "type()",   "utf8",           "xpcall()"}) {
    real.erase(stock);
  }
  expect_defined("", real);
  expect_defined("world", real_keys(play, "world"));
}

TEST(Definitions, HaveTheMembersOfEachHandle) {
  for (const lua::Type* type : lua::handle_types()) {
    Names real;
    for (const lua::Property& property : type->properties) real.emplace(property.name);
    for (const lua::Function& method : type->methods) real.insert(method.name + std::string("()"));
    if (type == &lua::kControllerType) {
      for (const auto kind :
           {ControllerKind::kTopDown, ControllerKind::kPlatformer, ControllerKind::kCar}) {
        add_keys(real, controller_keys(kind));
      }
    }
    std::string name = type->name;
    name[0] = static_cast<char>(std::toupper(name[0]));
    expect_defined(name, real);
  }
}

TEST(Definitions, HaveTheKeysOfSpawnsAndJoints) {
  Names entity = {"owner"};
  add_keys(entity, entity_keys());
  expect_defined("EntityFields", entity);
  Names collider;
  add_keys(collider, collider_keys());
  expect_defined("ColliderFields", collider);
  Names joint;
  for (std::size_t kind = 0; kind < std::size(kJointNames); ++kind) {
    add_keys(joint, joint_keys(static_cast<JointKind>(kind)));
  }
  expect_defined("JointFields", joint);
}

TEST(Definitions, HaveTheFieldsOfEventsAndHits) {
  Play play(R"json("entities": [{"colliders": [{"circle": 1}]},
    {"body": "dynamic", "position": [2.1, 0], "velocity": [-5, 0], "colliders": [{"circle": 1}],
     "machine": {"enter": "self:send('note', 1)", "rules": [
       {"on": "collision_begin", "do": "note()"},
       {"on": "signal", "name": "note", "do": "note()"}]}}])json",
            "function note() for key in pairs(event) do match.vars[key] = true end end");
  expect_defined("Event", real_keys(play.until(10), "match.vars"));
  expect_defined("Hit", real_keys(play, "world.raycast(vec(-5, 0), vec(0, 0))"));
}

TEST(Definitions, HaveTheFieldsOfMapsAndTiles) {
  const GameFiles files{
      "g.json",
      {{"g.json", R"({"tickbox": 1, "maps": [{"file": "m.tmx", "solid": ["ground"]}]})"},
       {"m.tmx", R"(<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
         <tileset firstgid="1" name="t" tilewidth="1" tileheight="1" tilecount="1" columns="1">
           <tile id="0" type="stone"/></tileset>
         <layer name="ground" width="1" height="1">
           <properties><property name="destructible" type="bool" value="true"/></properties>
           <data encoding="csv">1</data></layer></map>)"}}};
  Play play;
  play.game = load_game_files(files).game;
  play.simulation = Simulation(play.game, 0);
  expect_defined("Map", real_keys(play, "world.map()"));
  expect_defined("Tile", real_keys(play, "world.tile('ground', 0, 0)"));
}

}  // namespace
}  // namespace tickbox::lint
