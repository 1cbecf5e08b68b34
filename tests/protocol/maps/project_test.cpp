#include "protocol/json/parse.h"
#include "tests/protocol/maps/map_fixture.h"
#include "tests/protocol/texts.h"

namespace tickbox {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Project : public MapTest {
 protected:
  static constexpr std::string_view kProject = R"({"folders": ["."], "propertyTypes": [
    {"type": "enum", "name": "Mood", "storageType": "string", "values": ["calm", "angry"]},
    {"type": "class", "name": "Water", "useAs": ["layer", "tile", "object"],
     "members": [{"name": "sensor", "type": "bool", "value": true}]},
    {"type": "class", "name": "Ice", "useAs": ["tile"],
     "members": [{"name": "friction", "type": "float", "value": 0}]},
    {"type": "class", "name": "chest", "useAs": ["object"], "members": [
      {"name": "mood", "type": "string", "propertyType": "Mood", "value": "calm"},
      {"name": "loot", "type": "class", "propertyType": "Loot", "value": {"count": 3}}]},
    {"type": "class", "name": "Loot", "useAs": ["property"], "members": [
      {"name": "count", "type": "int", "value": 1},
      {"name": "key", "type": "object", "value": 0},
      {"name": "odds", "type": "list", "value": [{"type": "float", "value": 0.5}]}]}]})";

  Project() {
    files.contents["game.tiled-project"] = kProject;
    game.prefabs["chest"] = {};
  }

  static std::string tmj(const std::string& objects) {
    return R"({"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "layers": [
      {"type": "objectgroup", "name": "ground", "objects": [)" +
           objects + "]}]}";
  }

  bool has_water() {
    return colliders_of(tmj(R"({"type": "Water", "width": 4, "height": 4})")).at(0).sensor;
  }
};

TEST_F(Project, AClassSetsUpTheSurfaceOfAnObjectATileAndALayer) {
  EXPECT_TRUE(has_water());
  const std::string tileset = R"(<tileset firstgid="1" tilewidth="16" tileheight="16">
    <tile id="0" type="Water"/>
    <tile id="1"><objectgroup><object class="Water" width="4" height="4"/></objectgroup></tile>
    <tile id="2" type="Water"><properties><property name="sensor" type="bool" value="false"/></properties></tile>
    <tile id="3" type="Ice"/></tileset>)";
  const auto surface = [&](const std::string& layer) {
    return colliders_of(tmx(layer, tileset)).at(0);
  };
  EXPECT_TRUE(surface(tile_layer(1, 1, "1")).sensor);
  EXPECT_TRUE(surface(tile_layer(1, 1, "2")).sensor);
  EXPECT_FALSE(surface(tile_layer(1, 1, "3")).sensor);
  EXPECT_TRUE(surface(R"(<group class="Water">)" + tile_layer(1, 1, "4") + "</group>").sensor);
  EXPECT_TRUE(surface(object_layer(R"(<object gid="1"/>)")).sensor);
  EXPECT_EQ(surface(object_layer(R"(<object gid="4"/>)")).friction, 0);
  EXPECT_EQ(surface(object_layer(R"(<object type="Ice" width="1" height="1"/>)")).friction, 0.6F);
}

TEST_F(Project, DefaultsFillInNestedClassesAndYieldToATemplate) {
  files.contents["levels/angry.tx"] = R"(<template><object type="chest">
    <properties><property name="mood" value="angry"/></properties></object></template>)";
  const std::vector<EntityDef> chests = load(tmj(R"({"type": "chest"}, {"template": "angry.tx"})"));
  EXPECT_EQ(chests.at(0).vars,
            parse_json(R"({"mood": "calm", "loot": {"count": 3, "key": null, "odds": [0.5]}})"));
  EXPECT_EQ(*chests.at(1).vars.find("mood"), parse_json(R"("angry")"));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Project, ClassesListsAndReferencesReadAlikeInBothFormats) {
  const std::string xml = tmx(object_layer(R"(<object id="7" type="chest"><properties>
    <property name="loot" type="class" propertytype="Loot"><properties>
      <property name="key" type="object" value="7"/>
      <property name="odds" type="list"><item type="int" value="2"/>
        <item type="list"><item value="deep"/></item>
        <item type="class" propertytype="Loot"/></property>
    </properties></property></properties></object>)"));
  const std::string json = tmj(R"({"id": 7, "type": "chest", "properties": [
    {"name": "loot", "type": "class", "propertytype": "Loot", "value": {"key": 7, "odds": [
      {"type": "int", "value": 2}, {"type": "list", "value": [{"type": "string", "value": "deep"}]},
      {"type": "class", "propertytype": "Loot", "value": {}}]}}]})");
  Value loot = parse_json(
      R"({"count": 1, "odds": [2, ["deep"], {"count": 1, "key": null, "odds": [0.5]}]})");
  loot.set("key", EntityRef{0});
  for (const std::string& text : {xml, json}) EXPECT_EQ(*load(text).at(0).vars.find("loot"), loot);

  files.contents.clear();
  for (const std::string& text : {xml, json}) {
    EXPECT_EQ(*load(text).at(0).vars.find("loot")->find("odds"),
              parse_json(R"([2, ["deep"], {}])"));
  }
}

TEST_F(Project, AClassPropertyMergesIntoThePrefabsNestedVars) {
  files.contents.clear();
  game.prefabs["chest"].vars = parse_json(R"({"a": {"b": {"c": 1, "d": 2}, "e": [1, 2], "f": 3}})");
  EXPECT_EQ(load(tmj(R"({"type": "chest", "properties": [{"name": "a", "type": "class",
    "value": {"b": {"c": 9}, "e": [{"type": "int", "value": 7}]}}]})"))
                .at(0)
                .vars,
            parse_json(R"({"a": {"b": {"c": 9, "d": 2}, "e": [7], "f": 3}})"));
}

TEST_F(Project, DefaultsYieldToThePrefabsVarsAtEveryDepth) {
  game.prefabs["chest"].vars = parse_json(R"({"mood": "shy", "loot": {"count": 5, "odds": [1]}})");
  EXPECT_EQ(load(tmj(R"({"type": "chest", "properties": [{"name": "loot", "type": "class",
    "propertytype": "Loot", "value": {"count": 9}}]})"))
                .at(0)
                .vars,
            parse_json(R"({"mood": "shy", "loot": {"count": 9, "key": null, "odds": [1]}})"));
}

TEST_F(Project, ABlankDefaultChoosesNoLayers) {
  files.contents["game.tiled-project"] = R"({"propertyTypes": [
    {"type": "class", "name": "Surface", "useAs": ["object"], "members": [
      {"name": "collision_layer", "type": "string", "value": ""},
      {"name": "collision_mask", "type": "int", "value": 0}]}]})";
  EXPECT_EQ(colliders_of(tmj(R"({"type": "Surface", "width": 4, "height": 4})")).at(0).filter,
            colliders_of(tmj(R"({"width": 4, "height": 4})")).at(0).filter);
}

TEST_F(Project, TheDefaultsOfDecorationCountOnce) {
  game.prefabs.clear();
  std::string objects = "{}";
  for (int i = 0; i < 1000; ++i) objects += R"(, {"type": "chest"})";
  files.contents[map.file] = tmj(objects);
  map.solid.clear();
  GameFileSource source(files);
  source.charge(kMaxGameBytes - 100'000);
  EXPECT_NO_THROW(load_map(map, game, source));
}

TEST_F(Project, OneThatListsTheMapsFolderBeatsANearerOne) {
  files.contents["levels/old.tiled-project"] = R"({"folders": ["other"]})";
  EXPECT_TRUE(has_water());
  files.contents["levels/old.tiled-project"] = R"({"folders": ["../levels"]})";
  EXPECT_FALSE(has_water());
}

TEST_F(Project, AClassThatNoProjectHasGetsAWarningUnlessThereIsMeantToBeNone) {
  files.contents.clear();
  const std::string with_property = tmj(R"({"type": "chest", "properties": [
    {"name": "loot", "type": "class", "propertytype": "Loot", "value": {"key": 2}}]})");
  for (const std::string& text : {with_property, tmx(R"(<group name="ground" class="Loot"/>)")}) {
    map.project.reset();
    load(text);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(R"(class "Loot" are in no project)")));
    map.project = "";
    load(text);
    EXPECT_TRUE(warnings.empty());
  }
}

TEST_F(Project, WhatIsNotReadGetsAWarningWithItsOwnFileAndLine) {
  files.contents["game.tiled-project"] = R"({"objectTypesFile": "types.xml"})";
  load(R"({"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "layers": [
    {"type": "objectgroup", "name": "ground", "data": [1], "objects": [
      {"point": true}]}]})");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("game.tiled-project:1: objectTypesFile"),
                                    testing::ContainsRegex("one.tmx:2: .*it is no tile layer"),
                                    testing::ContainsRegex("one.tmx:3: .*it is a point")));
}

TEST_F(Project, TheNearestIsFoundUnlessOneIsNamed) {
  const auto found_at = [&](const std::string& path) {
    files.contents = {{path, std::string(kProject)}};
    return has_water();
  };
  EXPECT_TRUE(found_at("levels/a.tiled-project"));
  EXPECT_TRUE(found_at("../../a.tiled-project"));
  EXPECT_FALSE(found_at("levels/._a.tiled-project"));
  EXPECT_FALSE(found_at("other/a.tiled-project"));
  map.project = "other/a.tiled-project";
  EXPECT_TRUE(has_water());
  map.project = "";
  EXPECT_FALSE(found_at("a.tiled-project"));

  map.project.reset();
  files.contents["levels/b.tiled-project"] = "{}";
  EXPECT_FALSE(has_water());
  map.file = "../art/one.tmj";
  EXPECT_TRUE(has_water());
}

TEST_F(Project, SeveralInOneFolderGiveAWarningUnlessOneIsNamedLikeTheMap) {
  files.contents["a.tiled-project"] = "{}";
  EXPECT_TRUE(has_water());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("a.tiled-project or to game.tiled-project")));
  files.contents["one.tiled-project"] = "{}";
  EXPECT_FALSE(has_water());
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Project, ABrokenOneIsNamed) {
  const auto error_with = [&](const std::string& project) {
    files.contents["game.tiled-project"] = project;
    return error_of(tmj(R"({"type": "chest"})"));
  };
  EXPECT_THAT(error_with("{\n\"propertyTypes\": [}"), HasSubstr("game.tiled-project:2"));
  EXPECT_THAT(error_with("[]"), HasSubstr("not a Tiled project"));
  EXPECT_THAT(error_with(""), HasSubstr(R"(set "project" in the game file)"));
  EXPECT_THAT(error_with(replaced(std::string(kProject), R"("type": "int", "value": 1)",
                                  R"("type": "class", "propertyType": "Loot", "value": {})")),
              HasSubstr("a class contains itself"));
}

TEST_F(Project, ClassesThatMultiplyMeetTheSizeLimit) {
  std::string types = R"({"type": "enum"})";
  for (int i = 0; i < 40; ++i) {
    const std::string member =
        R"("type": "class", "propertyType": "c)" + std::to_string(i + 1) + R"("})";
    types +=
        R"(, {"type": "class", "useAs": ["object", "property"], "name": "c)" + std::to_string(i);
    types.append(R"(", "members": [{"name": "a", )").append(member);
    types.append(R"(, {"name": "b", )").append(member).append("]}");
  }
  files.contents["game.tiled-project"] = R"({"propertyTypes": [)" + types + "]}";
  files.contents[map.file] = tmj(R"({"type": "c0"})");
  GameFileSource source(files);
  source.charge(kMaxGameBytes - 100'000);
  EXPECT_THAT(error_from([&] { load_map(map, game, source); }), HasSubstr("limit of 256 MiB"));
}

}  // namespace
}  // namespace tickbox
