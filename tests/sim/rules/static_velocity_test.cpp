#include "tests/sim/play.h"

namespace tickbox {
namespace {

std::string warning_after(const std::string& lua) {
  Play play(R"("entities": [{"name": "wall"}, {"name": "lift", "body": "kinematic"}])");
  play.run(lua);
  EXPECT_THAT(play.said(), testing::IsEmpty()) << lua;
  return play.simulation.log().empty() ? "" : play.simulation.log().front().message;
}

TEST(StaticBody, ARuleThatGivesItAVelocityIsWarnedAndGoesOn) {
  for (const char* lua :
       {"world.find('wall').velocity = vec(1, 0)", "world.find('wall').angular_velocity = 1",
        "world.spawn(nil, {velocity = {0, 1}})", "world.spawn(nil, {angular_velocity = 1})"}) {
    EXPECT_THAT(warning_after(lua), testing::HasSubstr("velocity is ignored")) << lua;
  }
  for (const char* lua : {"world.find('wall').velocity = vec(0, 0)", "world.find('wall').angle = 1",
                          "world.find('lift').velocity = vec(1, 0)",
                          "world.spawn(nil, {body = 'dynamic', velocity = {0, 1}})"}) {
    EXPECT_EQ(warning_after(lua), "") << lua;
  }
}

}  // namespace
}  // namespace tickbox
