#include "tests/protocol/maps/map_fixture.h"

namespace tickbox {
namespace {

class Fit : public MapTest {
 protected:
  Fit() {
    ColliderDef frame;
    frame.size = {10, 10};
    frame.offset = {100, 0};
    frame.sensor = true;
    frame.name = "frame";
    frame.filter = {4, 6};
    door.fit = true;
    door.body.colliders = std::make_shared<const std::vector<ColliderDef>>(1, frame);
  }

  EntityDef& door = game.prefabs["door"];
};

TEST_F(Fit, APrefabLiesWhereItsObjectsSceneryWouldAndKeepsItsSettings) {
  for (const std::string shape :
       {"", "<ellipse/>", "<capsule/>", R"(<polygon points="0,0 30,5 9,9 4,20"/>)",
        R"(<polyline points="0,0 30,5 40,-9"/>)"}) {
    const std::string rest = R"( x="7" y="9" width="48" height="12">)" + shape + "</object>";
    ColliderDef expected = colliders_of(tmx(object_layer("<object" + rest))).at(0);
    expected.sensor = true;
    expected.name = "frame";
    expected.filter = {4, 6};
    EXPECT_EQ(colliders_of(tmx(object_layer(R"(<object type="door")" + rest))).at(0), expected)
        << shape;
  }
}

TEST_F(Fit, FurtherCollidersStretchWithTheFirst) {
  std::vector<ColliderDef> colliders = *door.body.colliders;
  ColliderDef& top = colliders.emplace_back();
  top.size = {10, 2};
  top.offset = {100, -6};
  door.body.colliders = std::make_shared<const std::vector<ColliderDef>>(colliders);
  EXPECT_EQ(extents_of(tmx(object_layer(R"(<object type="door" width="40" height="20"/>)"))),
            (Extents{{0, 0, 40, 20}, {0, -4, 40, 0}}));
}

TEST_F(Fit, TheSizeIsAsDrawnAtAnyScaleAndAPointChangesNothing) {
  door.body.scale = 2;
  const std::vector<EntityDef> doors = load(tmx(object_layer(
      R"(<object type="door" width="40" height="20" rotation="90"/><object type="door"><point/></object>)")));
  EXPECT_EQ(doors.at(0).body.colliders->at(0).size, (Vec2{20, 10}));
  EXPECT_FLOAT_EQ(doors.at(0).body.angle, kPi / 2);
  EXPECT_EQ(doors.at(1).body.colliders, door.body.colliders);
}

TEST_F(Fit, PropertiesSetUpBeltsAndInstances) {
  const auto with = [&](const std::string& type, const std::string& properties) {
    return tmx(object_layer(R"(<object width="4" height="4" type=")" + type + R"("><properties>)" +
                            properties + "</properties></object>"));
  };
  for (const std::string type : {"", "door"}) {
    const auto velocity = [&](const std::string& rest) {
      return colliders_of(with(type, R"(<property name="surface_velocity" )" + rest))
          .at(0)
          .surface_velocity;
    };
    EXPECT_EQ(velocity(R"(type="float" value="-3"/>)"), (Vec2{-3, 0}));
    EXPECT_EQ(velocity(R"(value="1.5, 2"/>)"), (Vec2{1.5, 2}));
    EXPECT_EQ(
        velocity(
            R"(type="class"><properties><property name="y" type="int" value="2"/></properties></property>)"),
        (Vec2{0, 2}));
    EXPECT_THAT(error_of(with(type, R"(<property name="surface_velocity" value="fast"/>)")),
                testing::HasSubstr("the property surface_velocity"));
    EXPECT_FALSE(colliders_of(with(type, R"(<property name="collider_enabled" value="false"/>)"))
                     .at(0)
                     .enabled);
  }
  EXPECT_EQ(colliders_of(with("", R"(<property name="collider_name" value="7"/>)")).at(0).name,
            "7");
  door.body.kind = BodyKind::kCharacter;
  const EntityDef entity =
      load(
          with(
              "door",
              R"(<property name="visible_to" value="team"/><property name="step_height" value="3"/>)"))
          .at(0);
  EXPECT_EQ(entity.visible_to, Visibility::kTeam);
  EXPECT_EQ(entity.body.step_height, 3);
}

}  // namespace
}  // namespace tickbox
