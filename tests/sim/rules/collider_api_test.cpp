#include "protocol/stream/snapshot.h"
#include "tests/sim/play.h"

namespace tickbox {
namespace {

const char* const kKnight = R"("layers": [{"name": "wall"}, {"name": "hero", "mask": ["wall"]}],
  "entities": [{"name": "knight", "body": "dynamic", "colliders": [
    {"box": [1, 2], "name": "body"}, {"circle": 0.5, "offset": [0, 1.5], "name": "head", "density": 0},
    {"box": [2, 0.2], "offset": [2, 0], "sensor": true, "enabled": false, "name": "sword"}]}])";
const char* const kKnightScript = R"(function knight() return world.find('knight') end
  function part(which) return knight():collider(which) end)";

TEST(ColliderHandles, ReadAndWriteEveryKeyOfTheGameFile) {
  expect_results(
      {
          {"local c = part('head') return {c.name, c.index, c.shape, c.circle, c.offset, c.entity}",
           R"(["head",1,"circle",0.5,[0,1.5],1])"},
          {"return {part(1) == part('head'), part(0) == part(1), part(1).box == nil}",
           "[true,false,true]"},
          {"local names = {} for _, c in ipairs(knight():colliders()) do names[c] = c.name end "
           "local all = {} for _, name in pairs(names) do all[#all + 1] = name end return all",
           R"(["body","head","sword"])"},
          {"return #world.spawn():colliders()", "0"},
          {"return tostring(part(2))", R"("collider 2 of entity 1")"},
          {"local c = part(0) c.capsule = {1, 0.25} return {c.capsule, c.box == nil, c.name}",
           R"([[1,0.25],true,"body"])"},
          {"part(0).polygon = {{0, 0}, vec(2, 0), {0, 3}} return {part(0).polygon, knight().mass}",
           "[[[0,0],[2,0],[0,3]],3.0]"},
          {"part(0).chain = {{0, 0}, {1, 0}} part(0).box = {3, 1} return knight().mass", "3.0"},
          {"local c = part(0) c.angle, c.sensor, c.density, c.friction, c.restitution = 1, true, "
           "2, 0, 0.5 "
           "c.surface_velocity = {3, 0} "
           "return {c.angle, c.sensor, c.density, c.friction, c.restitution, c.surface_velocity}",
           "[1.0,true,2.0,0.0,0.5,[3,0]]"},
          {"local c = part(0) c.one_way = {0, 5} local was = c.one_way c.one_way = nil "
           "return {was, c.one_way == nil}",
           "[[0,1],true]"},
          {"local c = part(0) c.layer = 'hero' c.mask = nil return {c.layer, c.mask, "
           "knight().layer}",
           "[2,1,3]"},
          {"part(0).mask = ~layers.wall return part(0).mask", "4294967294"},
          {"knight().layer = 'hero' part(1).layer = 'wall' return {part(0).layer, part(1).layer}",
           "[2,1]"},
          {"knight().layer = 2 part(1).layer = 1 knight().layer = 2 return part(1).layer", "2"},
          {"local k = knight() k:collider(0).friction = 1 k.mirrored = true k:despawn() "
           "k:collider(0).box = {5, 5} "
           "return {k:collider(1).name, k:collider(0).box, k:collider(0).friction, k.mirrored}",
           R"(["head",[1,2],1.0,true])"},
      },
      kKnight, kKnightScript);
}

TEST(ColliderHandles, RefuseWhatTheGameFileWould) {
  expect_results(
      {
          {"part('haed')", R"(error: unknown collider "haed"; did you mean "head"?)"},
          {"part(3)", "error: has no collider 3: it has 3, counted from 0"},
          {"part()", "error: must be a name or an index"},
          {"return part(0).ofset", R"(error: did you mean "offset"?)"},
          {"part(0).name = 'x'", R"(error: "name" of a collider cannot be written)"},
          {"part(0).box = {0, 1}", "error: box: the width and the height must be greater than 0"},
          {"part(0).circle = nil", "error: circle: must be"},
          {"part(0).enabled = 1", "error: enabled: must be"},
          {"part(0).layer = 'heor'", R"(error: did you mean "hero"?)"},
          {"part(0).polygon = {{0, 0}, {1, 1}, {1, 0}, {0, 1}}",
           "error: polygon: the polygon crosses itself"},
          {"pcall(function() part(0).polygon = {} end) return part(0).box", "[1,2]"},
          {"match.vars.c = part(0)", "error: a collider cannot be stored"},
          {"world.spawn(nil, {colliders = {{circle = 1, name = 'a'}, {circle = 2, name = 'a'}}})",
           R"(error: colliders[1].name: the entity has another collider named "a")"},
      },
      kKnight, kKnightScript);
}

TEST(ColliderHandles, QueriesSeeAnEditAtOnce) {
  expect_results(
      {
          {"return world.query{position = {2, 0}}", "{}"},
          {"part('sword').enabled = true return world.query{position = {2, 0}}", "[1]"},
          {"part('sword').enabled = true knight().mirrored = true "
           "return {#world.query{position = {2, 0}}, #world.query{position = {-2, 0}}, "
           "part(2).offset}",
           "[0,1,[2,0]]"},
          {"part('head').offset = {3, 0} return world.raycast({9, 0}, {0, 0}).collider", "1"},
      },
      kKnight, kKnightScript);
}

TEST(ColliderHandles, ClientsHearOfAChangeAndOfNothingElse) {
  Play play(kKnight, kKnightScript);
  const World& world = play.simulation.world();
  play.run(
      "local c = part(0) c.box, c.enabled, c.layer, c.mask = c.box, true, 'wall', c.mask "
      "knight().mirrored = false");
  EXPECT_EQ(world.entity(1)->description_changed, 0);
  EXPECT_EQ(world.entity(1)->changed, 0);
  play.run("part(2).surface_velocity = {1, 0} knight().mirrored = true");
  EXPECT_EQ(world.entity(1)->description_changed, 2);
  std::string text;
  JsonWriter json(text);
  write_colliders(json, world, *world.entity(1));
  EXPECT_THAT(
      text,
      testing::HasSubstr(
          R"("name":"sword","enabled":false,"offset":[-2,0],"sensor":true,"surface_velocity":[-1,0])"));
}

TEST(ColliderHandles, EditsAreHashedAndSaved) {
  const std::uint64_t plain =
      Play(kKnight, kKnightScript).run("part(0).friction = 1").simulation.hash();
  for (const std::string change : {"part(2).enabled = true", "part(2).surface_velocity = {1, 0}",
                                   "knight().mirrored = true", "part(1).sensor = true"}) {
    Play play(kKnight, kKnightScript);
    const std::uint64_t hash = play.run("part(0).friction = 1 " + change).simulation.hash();
    EXPECT_NE(hash, plain) << change;
    play.save_and_restore();
    EXPECT_EQ(play.simulation.hash(), hash) << change;
  }
  Play play(kKnight, kKnightScript);
  play.run("match.vars.k = knight() knight():despawn()").save_and_restore();
  EXPECT_EQ(play.value_of("match.vars.k:collider(1).name"), R"("head")");
}

TEST(ColliderHandles, AreMeteredAndCountInMemory) {
  Play play(kKnight, kKnightScript);
  const std::uint64_t before = play.simulation.world().memory_bytes();
  play.run(
      "local line = {} for i = 1, 1000 do line[i] = vec(i, i % 2) end part('sword').chain = line");
  EXPECT_GT(play.simulation.world().memory_bytes(), before + 999 * weight::kPiece);
  play.run("local c = part(0) for i = 1, 2000 do c.friction = i end");
  ASSERT_TRUE(play.simulation.ending());
  EXPECT_THAT(play.said(), testing::Contains(testing::HasSubstr("budget")));
}

const char* const kRange = R"("layers": [{"name": "wall"}, {"name": "hero"}], "entities": [
  {"name": "near", "position": [5, 0], "colliders": [{"box": [2, 2], "layer": "hero"}]},
  {"name": "far", "position": [10, 0], "colliders": [{"circle": 1, "offset": [0, 9]}, {"box": [2, 8]}]}])";

TEST(Casts, TakeAShapeAMaskAndExceptions) {
  expect_results(
      {
          {"return world.cast{box = {2, 1}, from = {0, 0}, to = {16, 0}}",
           R"({"collider":0,"distance":3.0,"entity":1,"normal":[-1,0],"point":[4,0]})"},
          {"return world.cast{box = {2, 1}, angle = math.pi / 2, from = {0, 0}, to = {16, "
           "0}}.distance",
           "3.5"},
          {"return world.cast{capsule = {2, 0.5}, from = {0, 0}, to = {16, 0}, mask = "
           "~layers.hero}.collider",
           "1"},
          {"return world.cast{from = {0, 0}, to = {16, 0}, except = world.find('near')}.distance",
           "9.0"},
          {"return world.cast{circle = 1, from = {0, 0}, to = {16, 0}, except = {world.get(2), "
           "world.get(1)}}",
           "nil"},
          {"return world.cast{circle = 1, from = {0, 0}, to = {16, 0}, except = {}, mask = "
           "'wall'}.distance",
           "8.0"},
          {"return world.cast{circle = 1, from = {3.5, 0}, to = {3.5, 0}}", "nil"},
          {"return world.cast{circle = 1, from = {-1e12, 0}, to = {1e12, 0}}.entity ~= nil",
           "true"},
          {"return world.query{box = {8, 1}, position = {7, 0}}", "[1,2]"},
          {"return world.query{box = {8, 1}, position = {7, 0}, angle = math.pi / 2}", "{}"},
          {"return world.query{box = {3, 1}, position = {7.5, 0}}", "{}"},
          {"return world.query{chain = {{0, 0}, {20, 0}}, position = {0, 0}, except = "
           "world.get(2)}",
           "[1]"},
          {"return world.query{polygon = {{0, 2}, {11, 2}, {11, 3}, {-1, 3}, {-1, -3}, {0, -3}}, "
           "position = {0, 0}}",
           "[2]"},
          {"world.cast{circel = 1, from = {0, 0}, to = {1, 0}}",
           R"(error: did you mean "circle"?)"},
          {"world.cast{circle = 1, box = {1, 1}, from = {0, 0}, to = {1, 0}}", "error: one shape"},
          {"world.cast{circle = -1, from = {0, 0}, to = {1, 0}}",
           "error: cast.circle: must be greater than 0"},
          {"world.cast{from = {0, 0}}", "error: to"},
          {"world.cast(vec(0, 0), vec(1, 0))", "error: must be a table"},
          {"world.query{circle = 1, position = {0, 0}, except = 'near'}",
           "error: query.except: must be an entity"},
          {"world.query{circle = 1, position = {0, 0}, tick = 0.5}", "error: query.tick: must be"},
      },
      kRange);
}

TEST(Hits, AreTablesWhoseMisspeltFieldsAreErrors) {
  expect_results(
      {
          {"return shot().entitiy",
           R"(error: unknown hit field "entitiy"; did you mean "entity"?)"},
          {"local n = 0 for _ in pairs(shot()) do n = n + 1 end for _ in ipairs(shot()) do n = 0 "
           "end return n",
           "5"},
          {"match.vars.hit = shot() return match.vars.hit.distance", "4.0"},
          {"local hit = shot() hit.damage = 3 return hit.damage", "3"},
          {"return getmetatable(shot())", "false"},
      },
      kRange, "function shot() return world.raycast(vec(0, 0), vec(16, 0)) end");
}

TEST(FairShots, CastsAndQueriesSeeThePast) {
  Play play(R"("rewind": 0.2, "entities": [
    {"body": "kinematic", "velocity": [60, 0], "colliders": [{"circle": 0.25}]}])");
  play.until(14);
  EXPECT_EQ(
      play.value_of("world.cast{circle = 0.25, from = {10, -4}, to = {10, 4}, tick = 10}.distance"),
      "3.5");
  EXPECT_EQ(play.value_of("world.query{box = {1, 1}, position = {10, 0}, tick = 10}"), "[1]");
  EXPECT_EQ(play.value_of("world.query{box = {1, 1}, position = {10, 0}}"), "{}");
}

TEST(FairShots, AQueryWithATickLeavesOutTheShooter) {
  const std::string look =
      R"x("world.emit(#world.query{circle = 1, position = {0, 0}, tick = player.seen} .. ' of ' .. #world.query{circle = 1, position = {0, 0}})")x";
  const std::string machine =
      R"("machine": {"rules": [{"on": "press", "input": "fire", "do": )" + look + "}]}";
  Play play(R"("inputs": {"fire": "button"}, "players": {"prefab": "hero"},
    "prefabs": {"hero": {"body": "kinematic", "colliders": [{"circle": 0.5}], )" +
            machine + R"(}}, "match": {)" + machine + "}");
  play.step({Play::join(1), Play::join(2)}).step({Play::input(1, R"("fire": true)")});
  EXPECT_THAT(play.said(), testing::ElementsAre("2 1 of 2", "2 1 of 2"));
}

}  // namespace
}  // namespace tickbox
