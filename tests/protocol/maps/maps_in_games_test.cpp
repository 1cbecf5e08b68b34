#include "protocol/game/load.h"
#include "tests/protocol/maps/map_fixture.h"
#include "tests/protocol/texts.h"

namespace tickbox {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class MapsInGames : public MapTest {
 protected:
  LoadedGame game_of(const std::string& members) {
    files.main = "game.json";
    files.contents[files.main] = R"({"tickbox": 1,
      "match": {"machine": {"initial": "one", "states": {"one": {}, "two": {}}}},
      "prefabs": {"bat": {}, "coin": {"scope": "two"}}, )" +
                                 members + "}";
    return load_game_files(files);
  }
};

TEST_F(MapsInGames, TheFirstOfThoseThatLiveTogetherKeepsAName) {
  files.contents["a.tmx"] = tmx(object_layer(R"(<object type="bat" name="boss"/>
    <object type="bat" name="exit"/><object type="bat" name="exit"/>)"));
  const LoadedGame loaded = game_of(R"("entities": [{"name": "boss"}], "maps": [
    {"file": "a.tmx", "scope": "one"}, {"file": "a.tmx", "scope": "two"}, {"file": "a.tmx"}])");
  std::vector<std::string> names;
  names.reserve(loaded.game->entities.size());
  for (std::size_t i = 0; i < loaded.game->entities.size(); ++i) {
    names.push_back(loaded.game->entities[i].name);
  }
  EXPECT_THAT(names, ElementsAre("boss", "", "exit", "", "", "exit", "", "", "", ""));
  EXPECT_TRUE(loaded.warnings.empty());
}

TEST_F(MapsInGames, AReferenceToNoEntityIsNilWithAWarning) {
  files.contents["a.tmx"] = tmx(object_layer(R"(<object id="1"/><object id="2" type="coin"/>
    <object type="bat"><properties><property name="a" type="object" value="1"/>
      <property name="b" type="object" value="2"/></properties></object>)"));
  const LoadedGame loaded = game_of(R"("maps": [{"file": "a.tmx"}])");
  EXPECT_TRUE(loaded.game->entities[1].vars.find("a")->is_null());
  EXPECT_TRUE(loaded.game->entities[1].vars.find("b")->is_null());
  ASSERT_EQ(loaded.warnings.size(), 2U);
  EXPECT_THAT(loaded.warnings[0].message, HasSubstr("object 1 is nil: no prefab or scenery"));
  EXPECT_THAT(loaded.warnings[1].message, HasSubstr("another scope"));
}

TEST_F(MapsInGames, AnObjectCannotTakeAPlayersName) {
  files.contents["a.tmx"] = tmx(object_layer(R"(<object type="bat" name="player1"/>)"));
  const LoadedGame loaded = game_of(R"("players": {"prefab": "bat"}, "maps": [{"file": "a.tmx"}])");
  EXPECT_EQ(loaded.game->entities[0].name, "");
  ASSERT_EQ(loaded.warnings.size(), 1U);
  EXPECT_THAT(loaded.warnings[0].message, HasSubstr("kept for a player"));
}

TEST_F(MapsInGames, ABrokenFileGivesItsOneError) {
  const auto error_with = [&](const std::string& text) {
    files.contents["a.tmx"] = text;
    return error_from([&] {
      game_of(R"("maps": [{"file": "a.tmx"}, {"file": "a.tmx"}],
        "joints": [{"type": "weld", "a": "left", "b": "right"}])");
    });
  };
  const auto one_line = Not(HasSubstr("\n"));
  EXPECT_THAT(error_with("<map>\n<layer></map>"), AllOf(HasSubstr("a.tmx:2: broken"), one_line));
  files.contents["t.tx"] = "<template><object></template>";
  EXPECT_THAT(
      error_with(tmx(object_layer(R"(<object template="t.tx"/><object template="t.tx"/>)"))),
      AllOf(HasSubstr("t.tx:1: broken"), one_line));
  EXPECT_THAT(error_with(tmx("")), HasSubstr("unknown entity \"left\""));
}

}  // namespace
}  // namespace tickbox
