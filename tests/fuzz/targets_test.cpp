#include "tests/fuzz/targets.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace tickbox
