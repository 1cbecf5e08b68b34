#include "protocol/stream/tiles.h"
#include "sim/world/tiles.h"
#include "tests/protocol/maps/map_fixture.h"
#include "tests/sim/play.h"

namespace tickbox {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ChangingTiles : public MapTest {
 protected:
  /// Tile 1 is plain, 2 is a coin, 3 has two shapes, and 4 is ice that no layer uses.
  static constexpr std::string_view kTiles = R"(
    <tileset firstgid="1" name="cave" tilewidth="16" tileheight="16">
      <tile id="1" type="coin"><properties><property name="worth" type="int" value="5"/></properties></tile>
      <tile id="2"><objectgroup><object width="16" height="4"/><object x="4" y="4" width="8" height="8"><ellipse/></object></objectgroup></tile>
      <tile id="3" type="ice"><properties><property name="friction" type="float" value="0"/></properties></tile>
    </tileset>)";

  static std::string with_property(std::string layer, const std::string& name,
                                   const std::string& value) {
    return layer.insert(layer.find("<data"), R"(<properties><property name=")" + name +
                                                 R"(" value=")" + value + R"("/></properties>)");
  }

  static std::string filled(int width, int height) {
    std::string csv;
    for (int i = 0; i < width * height; ++i) csv += "1,";
    return tile_layer(width, height, csv);
  }

  void start(const std::string& layers,
             const std::string& maps = R"({"file": "a.tmx", "solid": ["ground"]})") {
    files.main = "game.json";
    files.contents["a.tmx"] = tmx(layers, kTiles);
    files.contents[files.main] = R"({"tickbox": 1, "units_per_meter": 16, "gravity": [0, 300],
      "match": {"machine": {"initial": "one", "states": {
        "one": {"rules": [{"on": "signal", "name": "next", "to": "two"}]},
        "two": {"rules": [{"on": "signal", "name": "next", "to": "one"}]}}}},
      "prefabs": {"coin": {"vars": {"worth": 1, "shiny": true}, "colliders": [{"circle": 4, "sensor": true}]},
        "hero": {"body": "character", "colliders": [{"box": [10, 14]}], "controller": {"type": "platformer"}},
        "puck": {"body": "dynamic", "fixed_rotation": true, "colliders": [{"box": [10, 10], "friction": 0}]},
        "bomb": {"body": "dynamic", "colliders": [{"circle": 3}], "machine": {"rules": [
          {"on": "collision_begin", "do": "other:despawn(); self:despawn();"}]}}},
      "inputs": {"move": "vector", "jump": "button"},
      "maps": [)" + maps + "]}";
    const LoadedGame loaded = load_game_files(files);
    warnings.clear();
    for (const Diagnostic& warning : loaded.warnings) warnings.push_back(warning.message);
    play = Play();
    play.game = loaded.game;
    play.simulation = Simulation(loaded.game, 0);
  }

  /// A "#" for each cell of the top left corner that collides, with a "/" after each row.
  std::string solid_cells(int width, int height) const {
    std::string picture;
    for (int y = 0; y < height; ++y, picture += '/') {
      for (int x = 0; x < width; ++x) {
        const Vec2 centre = span_of({}, {y, x}, {16, 16}) + Vec2{8, 8};
        picture += world().physics().overlap(centre, 7, kAllLayers).empty() ? '.' : '#';
      }
    }
    return picture;
  }

  std::string told_since(Tick since) const {
    std::string text;
    JsonWriter json(text);
    write_tile_members(json, world(), since);
    return text;
  }

  const World& world() const { return play.simulation.world(); }

  Play play;
};

TEST_F(ChangingTiles, RulesReadALayerThatDoesNotCollide) {
  start(R"(<group name="up" offsetx="100"><layer name="art" offsety="-8" width="2" height="2">
    <data encoding="csv">0,2147483650,1,0</data></layer></group>)",
        R"({"file": "a.tmx"})");
  EXPECT_EQ(
      play.value_of("world.tile('art', vec(120, 0))"),
      R"({"class":"coin","column":1,"flip_diagonal":false,"flip_x":true,"flip_y":false,"gid":2147483650,)"
      R"("id":1,"position":[124,0],"properties":{"worth":5},"row":0,"tileset":"cave"})");
  EXPECT_EQ(play.value_of("world.tile('a:up/art', 0, 1).class"), "nil");
  EXPECT_EQ(play.value_of("world.tile('art', 0, 0)"), "nil");
  EXPECT_EQ(play.value_of("{world.cell('art', vec(99, -8))}"), "[-1,0]");
  EXPECT_EQ(play.value_of("world.cell_position('art', -1, 2)"), "[92,32]");
  EXPECT_EQ(play.value_of("{#world.tiles('art'), #world.tiles('art', 'coin')}"), "[2,1]");
}

TEST_F(ChangingTiles, MisspeltNamesAreErrors) {
  start(filled(1, 1));
  EXPECT_THAT(play.value_of("world.tile('grund', 0, 0)"), HasSubstr(R"(did you mean "ground")"));
  EXPECT_THAT(play.value_of("world.tile('ground', 0, 0).clas"),
              HasSubstr(R"(did you mean "class")"));
  EXPECT_THAT(play.value_of("world.tiles('ground', 'coins')"), HasSubstr(R"(did you mean "coin")"));
  EXPECT_THAT(play.value_of("world.map().colunms"), HasSubstr(R"(did you mean "columns")"));
  EXPECT_THAT(play.value_of("world.map('b')"), HasSubstr("unknown map"));
  EXPECT_THAT(play.value_of("world.set_tile('ground', 0, 0, 99)"),
              HasSubstr("cannot take the tile 99"));
  EXPECT_THAT(play.value_of("world.set_tile('ground', 9999999, 0, 1)"), HasSubstr("past the edge"));
  EXPECT_EQ(play.value_of("getmetatable(world.map())"), "false");
}

TEST_F(ChangingTiles, AnInfiniteMapIsBoundedByItsTiles) {
  start(
      R"(<layer name="ground"><data encoding="csv"><chunk x="0" y="-2" width="2" height="2">0,0,1,0</chunk>
    <chunk x="-2" y="-2" width="2" height="2">1,0,1,1</chunk></data></layer>)");
  EXPECT_EQ(
      play.value_of("world.map('a')"),
      R"({"column":-2,"columns":3,"file":"a.tmx","layers":["ground"],"max":[16,0],"min":[-32,-32],)"
      R"("row":-2,"rows":2,"tile_size":[16,16]})");
  EXPECT_EQ(play.value_of(
                "{world.remove_tile('ground', vec(-1, -1)), world.remove_tile('ground', -1, -1)}"),
            "[true,false]");
  EXPECT_EQ(play.value_of("{#world.overlap(vec(-24, -8), 1), #world.overlap(vec(-8, -8), 1), "
                          "#world.overlap(vec(8, -8), 1)}"),
            "[1,0,1]");
}

TEST_F(ChangingTiles, TilesSpawnPrefabsByClassOrByLayer) {
  const std::string layer = tile_layer(3, 1, "1,2147483650,2");
  start(layer);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("prefabs = true")));
  EXPECT_THAT(world().actors(), IsEmpty());

  start(with_property(layer, "prefabs", "true"));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(play.result_of("local e = world.tile('ground', 1, 0).entity return {e.prefab, "
                           "e.position, e.mirrored, e.vars}"),
            R"(["coin",[24,8],true,{"shiny":true,"worth":5}])");
  play.run("world.tile('ground', 2, 0).entity:despawn()");
  EXPECT_EQ(play.value_of("#world.tiles('ground')"), "2");

  start(with_property(layer, "prefab", "coin"));
  EXPECT_EQ(world().actors().size(), 3U);
  start(with_property(layer, "prefab", "coim"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(R"(did you mean "coin")")));
}

TEST_F(ChangingTiles, ARayOrACollisionTakesOneDestructibleTile) {
  start(with_property(filled(4, 2), "destructible", "true"));
  play.run(
          "world.raycast(vec(8, -50), vec(8, 50)).entity:despawn() world.spawn('bomb', {position = "
          "vec(40, -10)})")
      .until(60);
  EXPECT_EQ(solid_cells(4, 2), ".#.#/####/");
  EXPECT_EQ(play.value_of("world.tile('ground', 2, 0)"), "nil");
  play.run("world.set_tile('ground', 2, 0, 'ice') world.remove_tile('ground', 3, 1)");
  EXPECT_EQ(solid_cells(4, 2), ".###/###./");
  play.run("world.tile('ground', 2, 0).entity:despawn()");
  EXPECT_EQ(play.value_of("#world.tiles('ground')"), "5");
}

TEST_F(ChangingTiles, ABoxSlidesOverDestructibleTilesWithoutCatching) {
  start(with_property(filled(40, 2), "destructible", "true"));
  play.run("world.spawn('puck', {name = 'p', position = vec(8, -5), velocity = vec(200, 0)})")
      .until(150);
  const Vec2 velocity = world().physics().velocity(world().find("p")->body);
  EXPECT_NEAR(velocity.x, 200, 0.01);
  EXPECT_NEAR(velocity.y, 0, 0.1);
}

TEST_F(ChangingTiles, DespawningMergedTilesWarnsAndTakesThemAll) {
  start(filled(40, 2));
  play.run("world.raycast(vec(8, -50), vec(8, 50)).entity:despawn()");
  ASSERT_EQ(play.simulation.log().size(), 1U);
  EXPECT_THAT(play.simulation.log()[0].message,
              HasSubstr(R"(80 merged tiles of the layer "ground")"));
  EXPECT_EQ(play.value_of("#world.tiles('ground')"), "0");
  EXPECT_THAT(play.said(), IsEmpty());
}

TEST_F(ChangingTiles, ACharacterFeelsNothingOfACutElsewhereInItsFloor) {
  for (const int column : {1, 60}) {
    start(filled(64, 3));
    play.run("world.spawn('hero', {name = 'h', position = vec(" + std::to_string(16 * column + 8) +
             ", -8)})")
        .until(30);
    ASSERT_EQ(play.lines_of("collision_begin").size(), 1U);
    play.run(
            "for _, x in ipairs{30, 3, 58} do world.remove_tile('ground', x, 2) "
            "world.remove_tile('ground', x, 0) end")
        .until(40);
    EXPECT_EQ(play.lines_of("collision_begin").size(), 1U);
    EXPECT_THAT(play.lines_of("collision_end"), IsEmpty());
    play.run("world.remove_tile('ground', " + std::to_string(column) + ", 0)").until(100);
    EXPECT_NEAR(world().position(*world().find("h")).y, 9, 0.5);
  }
}

TEST_F(ChangingTiles, ASleepingBodyFallsWhenItsTileGoes) {
  start(filled(5, 1));
  play.run("world.spawn('puck', {name = 'p', position = vec(40, -5)})").until(120);
  ASSERT_TRUE(world().physics().asleep(world().find("p")->body));
  play.run("world.remove_tile('ground', 2, 0)").until(180);
  EXPECT_GT(world().position(*world().find("p")).y, 50);
}

TEST_F(ChangingTiles, APathFollowsTheTiles) {
  const std::string ring = tile_layer(3, 3, "1,1,1, 1,0,1, 1,1,1");
  const std::string has_way_out = "world.path(vec(24, 24), vec(100, 24), 4) ~= nil";
  for (const std::string& layer : {ring, with_property(ring, "destructible", "true")}) {
    start(layer);
    EXPECT_EQ(play.value_of(has_way_out), "false");
    EXPECT_EQ(play.run("world.remove_tile('ground', 1, 0)").value_of(has_way_out), "true");
    EXPECT_EQ(play.run("world.set_tile('ground', 1, 0, 1)").value_of(has_way_out), "false");
  }
}

TEST_F(ChangingTiles, RandomEditsAgreeWithAPlainGridThroughSavesAndRewinds) {
  constexpr int kWidth = 40;
  constexpr int kHeight = 36;
  Random random(1);
  std::string picture;
  std::string csv;
  for (int y = 0; y < kHeight; ++y, picture += '/') {
    for (int x = 0; x < kWidth; ++x) {
      const int gid = y > 6 ? 1 : std::array{0, 1, 3}[random.bits() % 3];
      csv += std::to_string(gid) + ",";
      picture += gid == 0 ? '.' : '#';
    }
  }
  start(tile_layer(kWidth, kHeight, csv));
  for (int round = 0; round < 12; ++round) {
    std::string edits;
    for (int i = 0; i < 40; ++i) {
      const auto x = random.bits() % kWidth;
      const auto y = random.bits() % kHeight;
      const bool sets = random.bits() % 4 == 0;
      edits += sets ? "world.set_tile" : "world.remove_tile";
      edits +=
          "('ground', " + std::to_string(x) + ", " + std::to_string(y) + (sets ? ", 3) " : ") ");
      picture[y * (kWidth + 1) + x] = sets ? '#' : '.';
    }
    const std::string before = play.simulation.save();
    Simulation::Mark mark;
    play.simulation.mark(mark);
    const std::uint64_t hash = play.run(edits).simulation.hash();
    play.simulation.rewind(mark);
    ASSERT_EQ(play.simulation.save(), before);
    if (round % 2 == 1) play.save_and_restore();
    ASSERT_EQ(play.run(edits).simulation.hash(), hash);
    ASSERT_EQ(solid_cells(kWidth, kHeight), picture);
    ASSERT_EQ(play.value_of("#world.tiles('ground')"),
              std::to_string(std::ranges::count(picture, '#')));
  }
  EXPECT_THAT(play.said(), IsEmpty());
}

TEST_F(ChangingTiles, AChangeThatNothingCollidesWithIsHashedCountedAndTold) {
  const auto hash_after = [&](const std::string& lua) {
    start(filled(3, 1), R"({"file": "a.tmx"})");
    return play.run(lua).simulation.hash();
  };
  const std::uint64_t unchanged = hash_after("");
  const std::uint64_t bytes = world().memory_bytes();
  EXPECT_EQ(told_since(-1), "");
  EXPECT_NE(hash_after("world.remove_tile('ground', 0, 0) world.remove_tile('ground', 1, 0) "
                       "world.set_tile('ground', 2, 0, 'ice')"),
            unchanged);
  EXPECT_GT(world().memory_bytes(), bytes);
  EXPECT_EQ(told_since(0),
            R"("tiles":[{"map":"a.tmx","layer":"ground","cells":[[0,0,2,0],[2,0,1,4]]}])");
  EXPECT_EQ(told_since(1), "");
}

TEST_F(ChangingTiles, ClientsAreToldOnlyOfChunksWithChangedCells) {
  start(filled(70, 1));
  play.run("world.remove_tile('ground', 36, 0)");
  EXPECT_EQ(told_since(0), R"("tiles":[{"map":"a.tmx","layer":"ground","cells":[[36,0,1,0]]}])");
}

TEST_F(ChangingTiles, ClientsAreToldNothingOfPrefabs) {
  start(with_property(tile_layer(4, 1, "1,1,0,2"), "prefabs", "true"));
  play.run("world.set_tile('ground', 2, 0, 'coin') world.remove_tile('ground', 3, 0)");
  EXPECT_EQ(told_since(0), "");
  EXPECT_EQ(told_since(-1), "");

  const std::string first_gone =
      R"("tiles":[{"map":"a.tmx","layer":"ground","cells":[[0,0,1,0]]}])";
  play.run("world.set_tile('ground', 0, 0, 'coin')");
  EXPECT_EQ(told_since(1), first_gone);
  play.run("world.remove_tile('ground', 0, 0) world.set_tile('ground', 3, 0, 'coin')");
  EXPECT_EQ(told_since(2), "");
  play.save_and_restore();
  EXPECT_EQ(told_since(-1), first_gone);
}

TEST_F(ChangingTiles, AKeyframeListsADestructibleTileOnlyWhileItLasts) {
  start(with_property(filled(1, 1), "destructible", "true"));
  play.run("world.set_tile('ground', 0, 0, 'ice')");
  EXPECT_THAT(told_since(-1), HasSubstr("[[0,0,1,4]]"));
  play.run("world.tile('ground', 0, 0).entity:despawn()");
  EXPECT_THAT(told_since(-1), HasSubstr("[[0,0,1,0]]"));
}

TEST_F(ChangingTiles, AnEditIsWholeOrNotMadeWhereverABudgetRunsOut) {
  start(filled(40, 3));
  const GridCell cell{1, 1};
  const auto edits = std::to_array<std::function<void(World&)>>({
      [&](World& world) { set_tile(world, {}, cell, std::nullopt); },
      [&](World& world) { set_tile(world, {}, cell, 0); },
      [&](World& world) {
        set_tile(world, {}, {5, 5}, 0);
      },
      [&](World& world) { clear_merged_tiles(world, *world.all_entities().front()); },
  });
  // Most of the memory goes to a chunk of a layer that nothing looks at.
  ChangedChunk huge;
  huge.key.layer = {9, 9};
  huge.added.resize((100 << 20) / ChangedChunk::kItemBytes);
  TileChanges ballast;
  ballast.store(std::move(huge));
  // An edit's outcome, with so much left of the physics budget and of memory.
  const auto outcome = [&](const auto& edit, std::int64_t units,
                           std::optional<std::uint64_t> bytes) {
    World world(play.game, 0, {});
    world.open_scope(0);
    if (bytes) {
      world.tile_changes() = ballast;
      world.reserve_transient(WorldLimits(*play.game).memory_bytes - world.memory_bytes() - *bytes);
    }
    world.physics().budget() = PhysicsBudget(units);
    try {
      edit(world);
    } catch (const LimitExceeded&) {
      world.physics().budget() = {};
    }
    return std::pair(world.tile_changes().hash(), world.physics().hash());
  };
  for (const auto& edit : edits) {
    for (const bool of_memory : {false, true}) {
      const auto with = [&](const auto& tried, int left) {
        return of_memory ? outcome(tried, 1'000'000, 4 * left) : outcome(tried, left, std::nullopt);
      };
      const auto before = with([](World& /*world*/) {}, 5000);
      const auto after = with(edit, 5000);
      ASSERT_NE(before, after);
      for (int left = 0; left < 2500; left += 50) {
        ASSERT_THAT(with(edit, left), testing::AnyOf(before, after)) << left << ' ' << of_memory;
      }
    }
  }
}

TEST_F(ChangingTiles, AScopedMapIsWholeAgainEachTimeThatItOpens) {
  files.contents["b.tmx"] = tmx(with_property(filled(2, 1), "destructible", "true"), kTiles);
  start(filled(3, 1), R"({"file": "a.tmx", "solid": ["ground"], "scope": "one"},
                         {"file": "b.tmx", "solid": ["ground"], "scope": "two"})");
  for (int visit = 0; visit < 2; ++visit) {
    EXPECT_EQ(solid_cells(3, 1), "###/");
    play.run("world.remove_tile('ground', 1, 0)");
    EXPECT_EQ(solid_cells(3, 1), "#.#/");
    play.run("match:send('next')").step();
    EXPECT_EQ(told_since(world().tick() - 2), R"("tiles_reset":true,"tiles":[])");
    play.save_and_restore();
    EXPECT_EQ(play.value_of("{world.map().file, #world.tiles('a:ground')}"), R"(["b.tmx",0])");
    EXPECT_THAT(play.value_of("world.remove_tile('a:ground', 0, 0)"),
                HasSubstr("not in that state"));
    play.run("world.tile('ground', 0, 0).entity:despawn()");
    EXPECT_EQ(solid_cells(3, 1), ".#./");
    play.run("match:send('next')").step();
  }
}

TEST_F(ChangingTiles, ALayerThatTwoMapsHaveNeedsItsMapsName) {
  files.contents["b.tmx"] = tmx(filled(2, 1), kTiles);
  start(filled(3, 1), R"({"file": "a.tmx"}, {"file": "b.tmx"})");
  EXPECT_THAT(play.value_of("world.tiles('ground')"), HasSubstr(R"(as in "b.tmx:ground")"));
  EXPECT_EQ(play.value_of("#world.tiles('b.tmx:ground')"), "2");
}

TEST_F(ChangingTiles, AReferenceReachesIntoAnEnclosingScope) {
  files.main = "game.json";
  files.contents["a.tmx"] = tmx(object_layer(R"(<object id="5" type="door" name="door"/>
    <object type="guard" name="guard"><properties><property name="door" type="object" value="5"/></properties></object>)"));
  files.contents[files.main] = R"({"tickbox": 1, "entities": [{}], "maps": [{"file": "a.tmx"}],
    "match": {"machine": {"initial": "play", "states": {"play": {"initial": "wave", "states": {"wave": {}}}}}},
    "prefabs": {"door": {"scope": "play"}, "guard": {"scope": "wave"}}})";
  const Simulation simulation(load_game_files(files).game, 0);
  EXPECT_EQ(*simulation.world().find("guard")->vars.find("door"),
            Value(EntityRef{simulation.world().find("door")->id}));
}

}  // namespace
}  // namespace tickbox
