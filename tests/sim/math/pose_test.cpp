#include "sim/math/pose.h"

#include <gtest/gtest.h>

#include <cmath>

namespace tickbox {
namespace {

TEST(Rotation, IsWithinAFewRoundingsOfTheTrueOne) {
  for (int i = -20000; i <= 20000; ++i) {
    const float angle = static_cast<float>(i) * 0.00123F;
    const Rotation rotation = Rotation::of(angle);
    ASSERT_NEAR(rotation.cos, std::cos(double{angle}), 4e-7) << angle;
    ASSERT_NEAR(rotation.sin, std::sin(double{angle}), 4e-7) << angle;
  }
}

TEST(Rotation, GivesExactAxesForQuarterTurns) {
  EXPECT_EQ(rotate(Rotation::of(0), {1, 0}), (Vec2{1, 0}));
  EXPECT_EQ(rotate(Rotation::of(kPi / 2), {1, 0}), (Vec2{0, 1}));
  EXPECT_EQ(rotate(Rotation::of(kPi), {1, 0}), (Vec2{-1, 0}));
  EXPECT_EQ(rotate(Rotation::of(-kPi / 2), {1, 0}), (Vec2{0, -1}));
}

TEST(Rotation, WrapsAnyAngleIntoAHalfTurnEachWay) {
  EXPECT_EQ(wrap_angle(3), 3);
  EXPECT_NEAR(wrap_angle(4), 4 - 2 * kPi, 1e-6);
  EXPECT_NEAR(wrap_angle(-1000), -0.9735362, 1e-6);
  EXPECT_EQ(wrap_angle(1e30F), 0);
}

}  // namespace
}  // namespace tickbox
