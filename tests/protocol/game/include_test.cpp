#include <gmock/gmock.h>

#include "protocol/json/writer.h"
#include "sim/model/reading/field_table.h"
#include "tests/protocol/court.h"
#include "tests/protocol/texts.h"

namespace tickbox {
namespace {

using Texts = std::map<std::string, std::string>;

LoadedGame load_split(Texts files) { return load_game_files({"g.json", std::move(files)}); }

std::string errors_of_split(const Texts& files) {
  return error_from([&] { load_split(files); });
}

TEST(Include, AppendsListsAndMergesObjectsInOrder) {
  const auto game =
      load_split(
          {
              {"g.json",
               R"({"include": ["a.json", "c.json"], "tickbox": 1, "entities": [{"name": "g"}],
                     "layers": [{"name": "g", "mask": "c"}], "players": {"prefab": "hero"},
                     "match": {"vars": {"g": 1}, "machine": {"initial": "play", "rules": [{}]}}})"},
              {"a.json", R"({"$schema": "x", "include": ["b.json"], "entities": [{"name": "a"}],
                     "layers": [{"name": "a"}], "players": {"max": 3, "spawn_points": [[1, 1]]}})"},
              {"b.json", R"({"tickbox": 1, "ent\u0069ties": [{"name": "b", "prefab": "hero"}],
                     "match": {"machine": {"states": {"play": {}}, "rules": [{"to": "play"}]}}})"},
              {"c.json",
               R"({"entities": [{"name": "c"}], "layers": [{"name": "c"}], "gravity": [0, -9],
                     "prefabs": {"hero": {}}, "players": {"spawn_points": [[2, 2]]},
                     "match": {"vars": {"c": [2]}}})"},
          })
          .game;
  EXPECT_THAT(names_of(game->entities.patterns()), testing::ElementsAre("g", "a", "b", "c"));
  EXPECT_THAT(names_of(game->layers), testing::ElementsAre("g", "a", "c"));
  EXPECT_EQ(game->players.max, 3);
  EXPECT_EQ(game->players.spawn_points.at(1).position, (Vec2{2, 2}));
  EXPECT_EQ(game->gravity, (Vec2{0, -9}));
  EXPECT_EQ(to_json(game->match_vars), R"({"c":[2],"g":1})");
  EXPECT_EQ(game->machines.at(0).states.at(0).rules.at(1).target, 1);
}

TEST(Include, WhatIsGivenTwiceIsAnErrorWithBothPlaces) {
  const std::pair<std::string, std::string> cases[] = {
      {R"("tick_rate": 60)", R"(tick_rate: "tick_rate" is already given)"},
      {R"("gravity": [0, 1])", R"(gravity: "gravity" is already given)"},
      {R"("prefabs": {"p": {}})", R"(prefabs.p: "p" is already given)"},
      {R"("machines": {"m": {"rules": []}})", R"(machines.m: "m" is already given)"},
      {R"("inputs": {"i": "axis"})", R"(inputs.i: "i" is already given)"},
      {R"("players": {"vars": {"v": []}})", R"(players.vars.v: "v" is already given)"},
      {R"("match": {"machine": {"enter": ["do end"]}})",
       R"(match.machine.enter: "enter" is already given)"},
      {R"("layers": [{"name": "l"}])", R"(layers[0].name: there is another layer named "l")"},
      {R"("entities": [{"name": "e"}])", R"(entities[0].name: there is another entity named "e")"},
  };
  for (const auto& [member, error] : cases) {
    EXPECT_EQ(errors_of_split({{"g.json", R"({"tickbox": 1, "include": ["a.json", "b.json"]})"},
                               {"a.json", "{\n" + member + "}"},
                               {"b.json", "{\n\n" + member + "}"}}),
              "b.json:3: " + error + ", at a.json:2");
  }
}

TEST(Include, ErrorsNameTheFileWithItsOwnLinesAndIndices) {
  const Texts files = {
      {"g.json", R"({"tickbox": 1, "include": ["parts/a.json"], "entities": [{}, {"mass": 0}],
                     "prefabs": {"p": {}}, "scripts": ["g.lua"]})"},
      {"g.lua", ""},
      {"parts/a.json", R"({"entities": [{},
        {"angle": "x", "scale": 1, "scale": 1},
        {"machine": {"enter": "if"}}],
        "prefabs": {"q": {"prefab": "pp"}},
        "scripts": ["g.lua"],
        "tickbox": 2,
        "gravty": 1})"}};
  EXPECT_EQ(errors_of_split(files), R"(g.json:1: entities[1].mass: must be greater than 0, not 0
parts/a.json:2: entities[1].scale: the key "scale" is repeated
parts/a.json:2: entities[1].angle: must be a number, not "x"
parts/a.json:3: entities[2].machine.enter: unexpected symbol near <eof>
parts/a.json:4: prefabs.q.prefab: unknown prefab "pp"; did you mean "p"?
parts/a.json:5: scripts[0]: "g.lua" cannot be read: it is not among the game's files
parts/a.json:6: tickbox: must be 1
parts/a.json:7: gravty: unknown key "gravty"; did you mean "gravity"?)");
}

TEST(Include, APathIsRelativeToTheFileThatNamesIt) {
  const auto game =
      load_split(
          {
              {"g.json", R"({"tickbox": 1, "include": ["x\\a.json"], "scripts": ["s.lua"]})"},
              {"x/a.json", R"({"include": ["../y/b.json"], "scripts": ["s.lua"]})"},
              {"y/b.json", R"({"scripts": ["./s.lua"]})"},
              {"s.lua", "order = 'g'"},
              {"x/s.lua", "order = order .. 'x'"},
              {"y/s.lua", "assert(order == 'gx')"},
          })
          .game;
  EXPECT_EQ(game->scripts.at(2).file, "y/s.lua");
}

TEST(Include, AFileThatIsMissingOrBrokenIsTheOnlyError) {
  const std::string game = R"({"tickbox": 1, "players": {"prefab": "p"}, "include": ["a.json"]})";
  EXPECT_EQ(errors_of_split({{"g.json", game}}),
            R"(g.json:1: include[0]: "a.json" cannot be read: it is not among the game's files)");
  for (const char* text : {"{\n]", "{\"entities\": [\n{]}]}"}) {
    EXPECT_THAT(errors_of_split({{"g.json", game}, {"a.json", text}}),
                testing::MatchesRegex("a.json:2: not valid JSON[^\n]*"));
  }
  EXPECT_THAT(errors_of_split({{"g.json", game}, {"a.json", "[]"}}),
              testing::StartsWith("a.json:1: an included file is a JSON object"));
  EXPECT_EQ(errors_of_split({{"g.json", replaced(game, R"(["a.json"])", R"("a.json")")}}),
            R"(g.json:1: include: must be a list, not "a.json")");
}

TEST(Include, RefusesACircleAndAFileThatIsIncludedTwice) {
  Texts files = {{"g.json", R"({"tickbox": 1, "include": ["a.json", "./b.json"]})"},
                 {"a.json", "{\n\"include\": [\"b.json\"]}"},
                 {"b.json", "{}"}};
  EXPECT_EQ(errors_of_split(files),
            R"(g.json:1: include[1]: "./b.json" is already included, at a.json:2)");
  files["b.json"] = R"({"include": ["a.json"]})";
  EXPECT_THAT(errors_of_split(files),
              testing::HasSubstr("b.json:1: include[0]: these files include each other in a "
                                 "circle: a.json, b.json, a.json"));
}

TEST(Include, LimitsTheDepthAndTheNumberOfFiles) {
  const auto quoted = [](int file) { return '"' + std::to_string(file) + '"'; };
  const auto chain = [&](int length) {
    Texts files = {{"g.json", R"({"tickbox": 1, "include": ["1"]})"}};
    for (int i = 1; i <= length; ++i) {
      files[std::to_string(i)] = "{\"include\": [" + (i < length ? quoted(i + 1) : "") + "]}";
    }
    return errors_of_split(files);
  };
  EXPECT_EQ(chain(16), "no error");
  EXPECT_EQ(chain(17), "16:1: include[0]: passes the limit of 16 includes within each other");

  const auto fan = [&](int count) {
    Texts files;
    std::string names;
    for (int i = 0; i < count; ++i) files[std::to_string(i)] = "{}", names += quoted(i) + ',';
    files["g.json"] = R"({"tickbox": 1, "include": [)" + names + "]}";
    return errors_of_split(files);
  };
  EXPECT_EQ(fan(1000), "no error");
  EXPECT_EQ(fan(1001), "g.json:1: include[1000]: passes the limit of 1000 included files");
}

TEST(Include, ASplitGamePlaysAsTheWholeOneDoes) {
  GameFiles files{"g.json", {{"g.json", R"({"tickbox": 1, "include": ["in/court.json"]})"}}};
  for (const auto& [name, text] : court().files->contents) files.contents["in/" + name] = text;
  EXPECT_EQ(record_court(30, load_game_files(files)).hashes, record_court(30).hashes);
}

TEST(Suggestion, IsMadeOnlyWhenANameIsClose) {
  constexpr std::string_view kKnown[] = {"max",  "seat", "position", "max_speed", "x",
                                         "Door", "tags", "velocity", "lifetime"};
  const std::pair<const char*, const char*> near[] = {{"maks", "max"},
                                                      {"postion", "position"},
                                                      {"speed", "max_speed"},
                                                      {"door", "Door"},
                                                      {"tgas", "tags"}};
  for (const auto& [slip, meant] : near) EXPECT_EQ(closest_name(slip, kKnown), meant) << slip;
  for (const char* far : {"team", "health", "y", "color", "tables", ""}) {
    EXPECT_EQ(unknown_name("key", far, kKnown), "unknown key " + in_quotes(far));
  }
}

}  // namespace
}  // namespace tickbox
