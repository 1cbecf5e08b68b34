#include "tests/sim/play.h"

namespace tickbox {
namespace {

const char* const kYard = R"x("layers": [{"name": "wall"}, {"name": "glass"}],
  "prefabs": {"rock": {"body": "dynamic", "mass": 2, "tags": ["rock"], "vars": {"a": 1, "b": 2},
                       "colliders": [{"circle": 0.5}]}},
  "entities": [{"prefab": "rock", "name": "near", "position": [3, 0]},
               {"prefab": "rock", "name": "far", "position": [0, 8]},
               {"name": "pane", "position": [3, 0], "tags": ["pane"],
                "colliders": [{"box": [4, 4], "layer": "glass", "sensor": true}]}])x";
const char* const kYardScript = "function near() return world.find('near') end";

TEST(Api, Vectors) {
  expect_results({
      {"return vec(1, 2) + vec(3, 4) * 2 - 4 * vec(1, 1) / 2", "[5,8]"},
      {"return {vec(3, 4):length(), vec(3, 4):dot(vec(1, 1)), vec(0, 0):normalized()}",
       "[5.0,7.0,[0,0]]"},
      {"return {vec(0, 2):angle() == math.pi / 2, vec(1, 0):rotated(math.pi).x}", "[true,-1.0]"},
      {"return {-vec(0, 1) == vec(0, -1), ({[vec(1, 2)] = 'key'})[vec(1, 2)]}", R"([true,"key"])"},
      {"return tostring(vec(1.5, -2))", R"x("vec(1.5, -2.0)")x"},
      {"vec(1, 2).x = 3", "error: \"x\" of a vector cannot be written"},
      {"return vec(1, 2) + 1", "error: cannot work out a vector + 1"},
      {"return vec(1, 2) / 0", "error: NaN or infinity"},
      {"return vec(1)", "error: argument 2 of vec must be a finite number, not nil"},
  });
}

TEST(Api, ARuleGetsItsEventHoweverItSpellsTheName) {
  for (const std::string read : {"event", "_G['ev' .. 'ent']", "_ENV['\\\\101vent']", "lookup()"}) {
    const std::string rule = R"({"on": "join", "do": "match.vars.got = )" + read + R"(.type"})";
    const bool needs_file = read == "lookup()";
    Play play(R"("match": {"machine": {"rules": [)" + rule + "]}}",
              needs_file ? "function lookup() return rawget(_G, ('tneve'):reverse()) end" : "");
    EXPECT_EQ(play.step({Play::join(1)}).value_of("match.vars.got"), R"("join")") << read;
  }
}

TEST(Api, Entities) {
  expect_results(
      {
          {"local e = near() return {e.id, e.name, e.prefab, e.alive, e.mass, e.scale, e.layer}",
           R"([1,"near","rock",true,2.0,1.0,1])"},
          {"near().position = {5, 6} near().angle = 0.5 return {near().position, near().angle}",
           "[[5,6],0.5]"},
          {"near():impulse(vec(4, 0)) return near().velocity", "[2,0]"},
          {"near().mask = ~layers.glass near().layer = {'wall', 'glass'} return {near().mask, "
           "near().layer}",
           "[4294967293,3]"},
          {"near().scale = 4 return #world.overlap(vec(0, 0), 1.1, layers.wall)", "1"},
          {"return {near():distance(world.find('pane')), near():distance(nil) == math.huge}",
           "[0.0,true]"},
          {"return {near():touching('pane'), #near():touching('rock'), near():has_tag('rock')}",
           "[[3],0,true]"},
          {"local e = near() e:despawn() e:despawn() e.position = vec(1, 1)"
           " return {e.alive, e.position, e:has_tag('rock'), world.count('rock'), near() == nil}",
           "[false,[3,0],true,1,true]"},
          {"local e = near() e.position = vec(2e5, 0) return e.alive", "false"},
          {"return near().postion", "error: did you mean \"position\""},
          {"near().id = 7", "error: cannot be written"},
          {"near().velocity = 'fast'", "error: velocity must be a vector, not a string"},
          {"near().angle = 1 / 0", "error: angle must be a finite number"},
          {"near().scale = 0", "error: scale must be above 0"},
          {"near().despawn()", "error: must be an entity, not nil"},
      },
      kYard, kYardScript);
}

TEST(Api, World) {
  expect_results(
      {
          {"local e = world.spawn('rock', {position = vec(1, 1), vars = {b = 3}, tags = {'new'}})"
           " return {e.id, e.vars, world.tagged('new'), world.get(4) == e}",
           R"([4,{"a":1,"b":3},[4],true])"},
          {"return world.spawn(nil, {colliders = {{box = {1, 1}}}, position = vec(0, -4)})"
           " == world.raycast(vec(0, 0), vec(0, -9)).entity",
           "true"},
          {"return {world.nearest(vec(0, 6), 'rock'), world.nearest(vec(0, 6), 'rock', "
           "world.get(2))}",
           "[2,1]"},
          {"return world.nearest(vec(0, 0), 'none')", "nil"},
          {"return world.raycast(vec(0, 0), vec(9, 0), layers.wall)",
           R"({"collider":0,"distance":2.5,"entity":1,"normal":[-1,0],"point":[2.5,0]})"},
          {"return world.overlap(vec(0, 0), 3)", "[1,3]"},
          {"local r = world.random() return r >= 0 and r < 1 and r ~= world.random()", "true"},
          {"return math.random(4, 4)", "4"},
          {"world.spawn('rok')", "error: did you mean \"rock\""},
          {"world.spawn('rock', {name = 'near'})", "error: a living entity is named \"near\""},
          {"world.spawn('rock', {position = vec(1e6, 0)})", "error: 100 km"},
          {"world.spawn('rock', {sped = 1})", "error: fields.sped"},
      },
      kYard, kYardScript);
}

TEST(Api, Joints) {
  expect_results(
      {
          {"local j = world.add_joint{type = 'distance', a = near(), b = 'far', length = 2}"
           " j.length = 3 j.motor = {speed = 1, max_force = 5}"
           " return {j.type, j.length, j.motor, near():joints()[1] == j, world.joint(j.id) == j}",
           R"(["distance",3.0,{"max_force":5.0,"speed":1.0},true,true])"},
          {"local j = world.add_joint{type = 'weld', a = 'near', b = 'far'} j:destroy() j:destroy()"
           " return {j.alive, #near():joints()}",
           "[false,0]"},
          {"local j = world.add_joint{type = 'weld', a = 'near', b = 'far'} near():despawn() "
           "return j.alive",
           "false"},
          {"world.add_joint{type = 'weld', a = 'near', b = 'near'}", "error: the same entity"},
          {"world.add_joint{type = 'weld', a = 'near', b = 'gone'}",
           "error: joint.b: is no living entity"},
      },
      kYard, kYardScript);
}

TEST(Api, AnEventGoesToItsAudience) {
  Play play;
  play.step({Play::join(1), Play::join(2)}).run("world.emit('psst', nil, {world.player(2), 2, 7})");
  EXPECT_THAT(*std::get<CustomEvent>(play.simulation.events()[0]).audience,
              testing::ElementsAre(2));
}

TEST(Api, AStoredEntityOutlivesItself) {
  Play play(kYard, kYardScript);
  play.run("match.vars.it = near() near():despawn()").until(5);
  EXPECT_EQ(play.value_of("{match.vars.it.id, match.vars.it.alive}"), "[1,false]");
  EXPECT_THAT(play.value_of("match.vars.it.position"), testing::HasSubstr("entity 1 is gone"));
}

TEST(Vars, KeepTypesAndAreCopied) {
  expect_results({
      {"match.vars = {i = 1, f = 1.0, v = vec(1, 2), p = world.player(1)} local v = match.vars"
       " return {math.type(v.i), math.type(v.f), v.v.y, v.p.id}",
       R"(["integer","float",2.0,1])"},
      {"local t = {1} match.vars.t = t t[1] = 2 match.vars.u = match.vars.t match.vars.u[1] = 3 "
       "return match.vars",
       R"({"t":[1],"u":[3]})"},
      {"match.vars.f = print or type", "error: a function cannot be stored"},
      {"local t = {} t.t = t match.vars.t = t", "error: holds itself"},
      {"match.vars.t = {1, nil, 3}", "error: no holes"},
      {"match.vars.t = {1, a = 2}", "error: no holes"},
      {"match.vars.t = {1} match.vars.t[3] = 1", "error: no holes"},
      {"match.vars.t = {1} match.vars.t.a = 1", "error: no holes"},
      {"match.vars.t = {1, 2} match.vars.t[1] = nil", "error: no holes"},
      {"match.vars[1] = 1", "error: must be strings"},
      {"match.vars.n = 0 / 0", "error: NaN and infinity"},
      {"local t = match.vars for i = 1, 99 do t.t = {} t = t.t end", "error: 60 deep"},
  });
}

TEST(Vars, ActLikeTables) {
  expect_results({
      {"local v = match.vars v.l = {} v.l[1] = 'b' table.insert(v.l, 'c') table.insert(v.l, 1, 'a')"
       " return {type(v.l), #v.l, table.concat(v.l), v.l == v.l}",
       R"(["table",3,"abc",true])"},
      {"local v = match.vars v.q = {{n = 1}, {n = 2}} local second = v.q[2] local first = "
       "table.remove(v.q, 1)"
       " second.n = 5 return {first, v.q}",
       R"([{"n":1},[{"n":5}]])"},
      {"local v = match.vars v.a, v.b = {1}, {2} v.a, v.b = v.b, v.a return v",
       R"({"a":[2],"b":[1]})"},
      {"local v = match.vars v.l = {{k = 3}, {k = 1}, {k = 2}}"
       " table.sort(v.l, function(a, b) return a.k < b.k end) return v.l",
       R"([{"k":1},{"k":2},{"k":3}])"},
      {"match.vars.a = {b = {1}} local b = match.vars.a.b match.vars = {} b[2] = 2 return {b, "
       "match.vars}",
       "[[1,2],{}]"},
      {"match.vars = {b = 1, a = 2, c = 3} local s = '' for k, n in pairs(match.vars) do"
       " s = s .. k .. n match.vars.b = nil end return {s, (next(match.vars, 'a'))}",
       R"(["a2c3","c"])"},
  });
}

TEST(Vars, WritingTheSameChangesNothingThatClientsSee) {
  Play play(
      R"("entities": [{"machine": {"rules": [{"do": "self.vars.color = 'red'; self.mask = 1"}]}}])");
  EXPECT_EQ(play.until(5).simulation.world().entity(1)->changed, 1);
}

}  // namespace
}  // namespace tickbox
