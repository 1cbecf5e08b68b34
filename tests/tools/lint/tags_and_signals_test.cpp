#include <gmock/gmock.h>

#include "protocol/json/writer.h"
#include "tools/lint/lint.h"

namespace tickbox {
namespace {

std::string messages_for(const std::string& members) {
  std::string text;
  const std::string game = R"({"tickbox": 1, )" + members + '}';
  for (const Diagnostic& warning : warnings_of(load_game_files({"g.json", {{"g.json", game}}}))) {
    text += warning.message;
  }
  return text;
}

std::string machine_that(const std::string& does, const std::string& hears = "") {
  const std::string rule =
      hears.empty() ? "" : R"({"on": "signal", "name": )" + to_json(hears) + '}';
  return R"({"enter": )" + to_json(does) + R"(, "rules": [)" + rule + "]}";
}

std::string messages_for_machines(const std::string& entity, const std::string& match) {
  return messages_for(R"("entities": [{"machine": )" + entity + R"(}], "match": {"machine": )" +
                      match + '}');
}

TEST(LintTags, AReadSilencesThemOnlyIfItMayBeOfAListThatIsKept) {
  const auto said = [](const std::string& lua, const std::string& vars = "{}") {
    return messages_for(R"("entities": [{"vars": )" + vars + R"(, "machine": )" +
                        machine_that(lua + " world.count('nope')") + "}]");
  };
  const std::string warning = R"(nothing has the tag "nope")";
  EXPECT_EQ(said("local x = self.vars.tags"), warning);
  EXPECT_EQ(said("world.spawn(nil, {tags = {'a'}}) local x = self.vars.tags"), warning);
  EXPECT_EQ(said("local f = {tags = {'a'}} world.spawn(nil, f)"), warning);
  EXPECT_EQ(said("local f = {tags = {}} f.tags[1] = 'nope' world.spawn(nil, f)"), "");
  EXPECT_EQ(said("local f = self.vars.wave f.tags[1] = 'nope'", R"({"wave": {"tags": []}})"), "");
}

TEST(LintSignals, ASignalMustBeHeardByItsKindOfReceiver) {
  const std::string idle = machine_that("local x");
  const std::string listens = machine_that("local x", "go");
  for (const char* send : {"self:send('go')", "other:send('go')", "player.entity:send('go')"}) {
    EXPECT_EQ(messages_for_machines(machine_that(send), listens),
              R"(no rule of an entity hears the signal "go")");
    EXPECT_EQ(messages_for_machines(machine_that(send, "go"), idle), "");
  }
  EXPECT_EQ(messages_for_machines(listens, machine_that("self:send('go')")),
            R"(no rule of the match hears the signal "go")");
  EXPECT_EQ(messages_for_machines(idle, machine_that("self:send('go')", "go")), "");
  EXPECT_EQ(messages_for_machines(machine_that("(self.parent or match):send('go')"), listens), "");
}

TEST(LintSignals, ASpawnMayGiveAnEntityTheMachineOfTheMatch) {
  const auto said = [](const std::string& lua) {
    return messages_for(R"("match": {"machine": "m"}, "machines": {"m": )" +
                        machine_that(lua + " player.entity:send('go')", "go") + '}');
  };
  EXPECT_EQ(said(""), R"(no rule of an entity hears the signal "go")");
  EXPECT_EQ(said("player:spawn(nil, {machine = 'm'})"), "");
}

}  // namespace
}  // namespace tickbox
