#include "tests/server/core/core_test.h"

namespace tickbox {
namespace {

class ScriptLogging : public CoreTest {
 protected:
  /// Returns what a player hears of it.
  Lines print_and_fail() {
    VirtualConnection& ann = join();
    run_lua("print('ace of spades') local function deal() error('no') end deal()");
    server().wait(100ms);
    return hear(ann);
  }
};

TEST_F(ScriptLogging, AProductionServerShowsNoPrintAndSendsNoStack) {
  const Lines lines = print_and_fail();
  EXPECT_THAT(lines, Contains(HasSubstr("script_error")));
  EXPECT_THAT(lines, Not(Contains(testing::ContainsRegex("spades|deal"))));
  EXPECT_THAT(server().log(), Not(HasSubstr("spades")));
  EXPECT_THAT(server().log(), HasSubstr(R"("do: no" stack: ["do: in deal","do"])"));
}

TEST_F(ScriptLogging, AWatchingServerLogsPrints) {
  setup.settings.watch = true;
  EXPECT_THAT(print_and_fail(), Not(Contains(HasSubstr("spades"))));
  EXPECT_THAT(server().log(), testing::ContainsRegex("print in tick .*: \"do: ace of spades\""));
}

}  // namespace
}  // namespace tickbox
