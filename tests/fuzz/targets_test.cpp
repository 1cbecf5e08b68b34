#include "tests/fuzz/targets.h"

#include <gtest/gtest.h>

#include "tests/protocol/court.h"
#include "tests/protocol/texts.h"

namespace tickbox {
namespace {

// A seed that is refused would leave the fuzzer at the parser's door.
TEST(FuzzTargets, AcceptTheirSeedsAndRefuseRubbish) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : fuzz_seeds(target.name))
      EXPECT_TRUE(target.run(seed)) << target.name << ": " << seed;
    EXPECT_FALSE(target.run("{\"rubbish")) << target.name;
  }
}

TEST(FuzzFindings, ACheckpointWithAnEnormousColliderIsRefused) {
  const std::string radius_of_ball = "\xcd\xcc\xcc\x3e";
  const std::string saved = Simulation(court().game, 0).save();
  const std::string enormous = replaced(saved, radius_of_ball, "\x63\x6f\x6e\x6e");  // 1.8e28
  EXPECT_THROW(Simulation::restore(court().game, enormous), BadSave);
}

}  // namespace
}  // namespace tickbox
