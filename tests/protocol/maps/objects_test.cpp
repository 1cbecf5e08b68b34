#include "protocol/json/parse.h"
#include "tests/protocol/maps/map_fixture.h"

namespace tickbox {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Objects : public MapTest {
 protected:
  Objects() {
    game.prefabs["coin"].prefab = "coin";
    game.prefabs["coin"].vars = parse_json(R"({"worth": 1, "shiny": true})");
  }

  void expect_shape(const std::string& object, ShapeKind kind, const std::vector<float>& extent) {
    const std::string text = tmx(object_layer(object));
    EXPECT_EQ(colliders_of(text).at(0).shape, kind) << object;
    EXPECT_EQ(extents_of(text), Extents{extent}) << object;
  }
};

TEST_F(Objects, EveryShapeBecomesScenery) {
  const std::string at = R"(<object x="10" y="20" width="40" )";
  expect_shape(at + R"(height="10"/>)", ShapeKind::kBox, {10, 20, 50, 30});
  expect_shape(at + R"(height="40"><ellipse/></object>)", ShapeKind::kCircle, {10, 20, 50, 60});
  expect_shape(at + R"(height="10"><ellipse/></object>)", ShapeKind::kPolygon, {10, 20, 50, 30});
  expect_shape(at + R"(height="10"><capsule/></object>)", ShapeKind::kCapsule, {10, 20, 50, 30});
  expect_shape(at + R"(><polygon points="0,2 8,0 8,0 2,-1 0,-9"/></object>)", ShapeKind::kPolygon,
               {10, 11, 18, 22});
  expect_shape(at + R"(><polyline points="0,0 -5,3 7,4"/></object>)", ShapeKind::kChain,
               {5, 20, 17, 24});
}

TEST_F(Objects, TurnClockwiseAboutTheirPosition) {
  const std::string at = R"(<object x="10" y="20" width="40" height="10" rotation=)";
  expect_shape(at + R"("90"/>)", ShapeKind::kBox, {0, 20, 10, 60});
  expect_shape(at + R"("30"/>)", ShapeKind::kPolygon, {5, 20, 44.64F, 48.66F});
  expect_shape(at + R"("30"><capsule/></object>)", ShapeKind::kCapsule,
               {6.83F, 21.83F, 42.81F, 46.83F});
  expect_shape(at + R"("-90"><ellipse/></object>)", ShapeKind::kPolygon, {10, -20, 20, 20});
  expect_shape(at + R"("180"><polyline points="0,0 5,3"/></object>)", ShapeKind::kChain,
               {5, 17, 10, 20});
}

TEST_F(Objects, ATileObjectScalesItsTilesShapes) {
  expect_shape(R"(<object gid="1" x="10" y="20"/>)", ShapeKind::kBox, {10, 4, 26, 20});
  expect_shape(R"(<object gid="2147483650" y="48" width="32" height="48"/>)", ShapeKind::kBox,
               {18, 6, 30, 18});
  EXPECT_EQ(extents_of(tmx(
                object_layer(R"(<object gid="1" rotation="90"/>)"),
                R"(<tileset firstgid="1" tilewidth="16" tileheight="4" objectalignment="top"/>)")),
            (Extents{{-4, -8, 0, 8}}));
}

TEST_F(Objects, APrefabSpawnsAtTheCentreWithNameAndVars) {
  map.scope = 3;
  const std::vector<EntityDef> entities = load(tmx(R"(<group offsetx="100">
    <objectgroup name="ground" offsety="200">
      <object class="coin" name="gold" x="10" y="20" width="4" height="2" rotation="90">
        <properties>
          <property name="worth" type="int" value="5"/>
          <property name="note">a
b</property>
          <property name="path" type="list"><item type="float" value="0.5"/><item value="x"/></property>
          <property name="loot" type="class">
            <properties><property name="rare" type="bool" value="true"/></properties>
          </property>
        </properties>
      </object>
      <object type="coin" x="1" y="2"><point/></object>
    </objectgroup></group>)"));
  ASSERT_EQ(entities.size(), 2U);
  EXPECT_EQ(entities[0].name, "gold");
  EXPECT_EQ(entities[0].prefab, "coin");
  EXPECT_EQ(entities[0].scope, 3U);
  EXPECT_EQ(entities[0].body.position, (Vec2{109, 222}));
  EXPECT_EQ(entities[0].body.angle, kPi / 2);
  EXPECT_EQ(entities[0].vars, parse_json(R"({"worth": 5, "shiny": true, "note": "a\nb",
    "path": [0.5, "x"], "loot": {"rare": true}})"));
  EXPECT_EQ(entities[1].body.position, (Vec2{101, 202}));
}

TEST_F(Objects, JsonPropertiesBecomeVars) {
  const std::vector<EntityDef> entities = load(R"({"orientation": "orthogonal", "tilewidth": 8,
    "tileheight": 8, "layers": [{"type": "objectgroup", "name": "ground", "objects": [
      {"type": "coin", "properties": [{"name": "worth", "type": "int", "value": 5},
        {"name": "path", "type": "list", "value": [{"type": "float", "value": 0.5}]}]}]}]})");
  EXPECT_EQ(entities.at(0).vars, parse_json(R"({"worth": 5, "shiny": true, "path": [0.5]})"));
}

TEST_F(Objects, InheritFromTheirTemplateAndItsTile) {
  files.contents["sets/items.tsx"] = R"(<tileset tilewidth="8" tileheight="8">
    <tile id="2" type="coin"><properties><property name="a" value="tile"/>
      <property name="b" value="tile"/><property name="c" value="tile"/></properties></tile></tileset>)";
  files.contents["sets/coin.tx"] = R"(<template><tileset firstgid="1" source="items.tsx"/>
    <object name="coin" gid="3" width="8" height="8"><properties>
      <property name="b" value="template"/><property name="c" value="template"/></properties></object></template>)";
  const std::vector<EntityDef> entities = load(tmx(object_layer(R"(
    <object template="../sets/coin.tx" x="10" y="20" width="20">
      <properties><property name="c" value="own"/></properties></object>
    <object template="../sets/coin.tx"/>)")));
  ASSERT_EQ(entities.size(), 2U);
  EXPECT_EQ(entities[0].body.position, (Vec2{20, 16}));
  EXPECT_EQ(entities[0].vars, parse_json(R"({"worth": 1, "shiny": true,
    "a": "tile", "b": "template", "c": "own"})"));
  EXPECT_EQ(entities[0].name, "coin");

  files.contents["levels/rock.tj"] =
      R"({"type": "template", "object": {"ellipse": true, "width": 4, "height": 4}})";
  expect_shape(R"(<object template="rock.tj" x="1" y="1"/>)", ShapeKind::kCircle, {1, 1, 5, 5});
}

TEST_F(Objects, MarkersAndFlatShapesAreSkippedWithAWarning) {
  const std::string text = tmx(object_layer(R"(
    <object id="1" name="spot"><point/></object>
    <object id="2" width="9" height="9"><text>Hello</text></object>
    <object id="3" width="9"/>
    <object id="4" height="9"><ellipse/></object>
    <object id="5"><polygon points="0,0 0.1,0.3 0.7,2.1 0.3,0.9"/></object>
    <object id="6"><polygon points=""/></object>
    <object id="7"><polyline points="1,1 1,1"/></object>
    <object id="8" width="9" height="0.5"/>)"),
                               "");
  EXPECT_EQ(extents_of(text), (Extents{{0, 0, 9, 0.5F}}));
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("levels/one.tmx:2: layers[0].objects[0]: object 1 \"spot\" is "
                                    "skipped: it is a point"),
                          HasSubstr("it is text"), HasSubstr("no width"), HasSubstr("no width"),
                          HasSubstr("one line"), HasSubstr("one line"), HasSubstr("no length")));
  map.solid.clear();
  EXPECT_TRUE(load(text).empty());
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Objects, ATilesMarkerIsReportedOnceAndLeavesItsOtherShapesOrItsBox) {
  const std::string tileset = R"(<tileset firstgid="1" tilewidth="16" tileheight="16">
    <tile id="0"><objectgroup><object><point/></object><object width="4" height="4"/></objectgroup></tile>
    <tile id="1"><objectgroup><object><point/></object></objectgroup></tile></tileset>)";
  EXPECT_EQ(
      extents_of(tmx(tile_layer(2, 1, "1,2") + object_layer(R"(<object gid="1"/>)"), tileset)),
      (Extents{{0, 0, 4, 4}, {16, 0, 32, 16}, {0, -16, 4, -12}}));
  EXPECT_EQ(warnings.size(), 2U);
}

TEST_F(Objects, WarningsHaveALimit) {
  std::string points;
  for (int i = 0; i < 500; ++i) points += "<object><point/></object>";
  load(tmx(object_layer(points)));
  ASSERT_EQ(warnings.size(), 101U);
  EXPECT_THAT(warnings.back(), HasSubstr("not shown"));
}

TEST_F(Objects, APolygonThatCrossesItselfIsAnError) {
  EXPECT_THAT(
      error_of(tmx(object_layer(R"(<object id="4"><polygon points="0,0 9,9 9,0 0,9"/></object>)"))),
      AllOf(HasSubstr("layers[0].objects[0]: object 4 cannot be a collider"),
            HasSubstr("crosses")));
}

TEST_F(Objects, APrefabLiesWhereItsTilesShapesWouldUnderEveryFlip) {
  const std::string tileset = R"(<tileset firstgid="1" tilewidth="16" tileheight="8">
    <tileoffset x="3" y="-5"/>
    <tile id="0"><objectgroup><object><polygon points="1,2 9,0 4,7"/></object></objectgroup></tile>
    </tileset>)";
  // The same triangle about the tile's centre, with every angle and offset that a mirror changes.
  BodyDef& spikes = game.prefabs["spikes"].body;
  spikes.angle = 0.3F;
  ColliderDef triangle;
  triangle.shape = ShapeKind::kPolygon;
  triangle.offset = {2, 1};
  triangle.angle = 0.5F;
  for (const Vec2 corner : {Vec2{-7, -2}, Vec2{1, -4}, Vec2{-4, 3}}) {
    const Vec2 in_body = rotate(Rotation::of(-spikes.angle), corner);
    triangle.points.push_back(rotate(Rotation::of(-triangle.angle), in_body - triangle.offset));
  }
  spikes.colliders = std::make_shared<const std::vector<ColliderDef>>(1, triangle);

  const auto corner = [](const BodyDef& body, std::size_t index) {
    const ColliderDef& shape = body.colliders->at(0);
    Vec2 in_body = shape.offset + rotate(Rotation::of(shape.angle), shape.points.at(index));
    if (body.mirrored) in_body.x = -in_body.x;
    return body.position + rotate(Rotation::of(body.angle), in_body);
  };
  for (std::uint32_t flags = 0; flags < 8; ++flags) {
    const std::string at =
        R"(x="40" y="50" rotation="20" gid=")" + std::to_string(flags << 29 | 1) + R"("/>)";
    std::string objects = "<object " + at;
    objects += R"(<object type="spikes" )" + at;
    const std::vector<EntityDef> both = load(tmx(object_layer(objects), tileset));
    for (std::size_t i = 0; i < 3; ++i) {
      EXPECT_LT(length(corner(both.at(0).body, i) - corner(both.at(1).body, i)), 1e-3F) << flags;
    }
  }
}

TEST_F(Objects, AVerticalFlipIsHalfATurnThatRulesCanRead) {
  const std::vector<EntityDef> entities = load(tmx(object_layer(
      R"(<object type="coin" gid="1073741825"/><object type="coin" gid="2147483649"/>)")));
  EXPECT_EQ(entities.at(0).body.angle, kPi);
  EXPECT_EQ(entities.at(1).body.angle, 0);
  EXPECT_TRUE(entities.at(1).body.mirrored);
}

TEST_F(Objects, SilencingAMarkerAmongATilesShapesKeepsItsBox) {
  const std::string tileset = R"(<tileset firstgid="1" tilewidth="16" tileheight="16">
    <tile id="0"><objectgroup><object x="4" y="4"><point/><properties>
      <property name="solid" type="bool" value="false"/></properties></object></objectgroup></tile>
    </tileset>)";
  EXPECT_EQ(extents_of(tmx(tile_layer(1, 1, "1"), tileset)), (Extents{{0, 0, 16, 16}}));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Objects, AClassThatIsNearlyAPrefabGetsOneWarning) {
  load(tmx(object_layer(R"(<object type="Coin" gid="1"/><object type="Coin" gid="1"/>
    <object type="lantern" gid="1"/><object type="coins" gid="1"><properties>
      <property name="prefabs" type="bool" value="false"/></properties></object>)")));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr(
                            R"(the class "Coin" is no prefab; did you mean "coin"?)")));
}

TEST_F(Objects, VarsThatATemplateMultipliesMeetTheSizeLimit) {
  files.contents["levels/t.tx"] = R"(<template><object type="coin"><properties>
    <property name="text" value=")" +
                                  std::string(10'000, 'a') +
                                  R"("/></properties></object></template>)";
  std::string objects;
  for (int i = 0; i < 20; ++i) objects += R"(<object template="t.tx"/>)";
  files.contents[map.file] = tmx(object_layer(objects));
  GameFileSource source(files);
  source.charge(kMaxGameBytes - 100'000);
  EXPECT_THROW(load_map(map, game, source), InputError);
}

}  // namespace
}  // namespace tickbox
