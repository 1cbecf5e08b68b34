#include "sim/collision/manifold.h"

#include <gtest/gtest.h>

#include "sim/collision/compound_shape.h"
#include "sim/collision/shape_query.h"
#include "tests/sim/shapes.h"

namespace tickbox::shapes {
namespace {

constexpr float kFaceBias = 0.0005F;

Convex convex_of(const ColliderDef& collider) {
  return make_compound_shape(listed({collider}), 1).pieces.front().shape;
}

Convex convex_or_segment(Dice& dice) {
  return convex_of(dice.one_in(5) ? chain({dice.within(1), dice.within(1)}) : dice.convex(2));
}

TEST(Manifold, OfABoxOnABoxSpansWhatTheyShareInOrder) {
  const Convex square = convex_of(box(1, 1));
  const Manifold manifold = collide(square, square, {{0.25F, 0.9F}, {}}, 0, kFaceBias);
  ASSERT_EQ(manifold.count, 2U);
  EXPECT_EQ(manifold.normal, (Vec2{0, 1}));
  EXPECT_NEAR(manifold.distance, -0.1, 1e-6);
  EXPECT_LT(length(manifold.points[0] - Vec2{0.5F, 0.45F}), 1e-6);
  EXPECT_LT(length(manifold.points[1] - Vec2{-0.25F, 0.45F}), 1e-6);
}

// Sweeps rely on this: they advance by the manifold's distance without looking.
TEST(Manifold, NeverOverstatesADistanceAndAgreesOnADepth) {
  Dice dice(2);
  int overlapping = 0;
  for (int round = 0; round < 20000; ++round) {
    const Convex a = convex_or_segment(dice);
    const Convex b = convex_or_segment(dice);
    const Pose pose = {dice.within(2), Rotation::of(dice.angle())};
    const float exact = shape_distance(a, {}, b, pose).distance;
    const Manifold manifold = collide(a, b, pose, 10, kFaceBias);

    ASSERT_GT(manifold.count, 0U) << round;
    ASSERT_NEAR(length(manifold.normal), 1, 1e-4) << round;
    ASSERT_LE(manifold.distance, exact + 2 * kFaceBias) << round;
    if (exact < 0 && exact > -0.05F) {
      ASSERT_NEAR(manifold.distance, exact, 3 * kFaceBias) << round;
      ++overlapping;
    }
    if (exact > 0.01F) {
      ASSERT_GT(manifold.distance, 0) << round;
    }
  }
  EXPECT_GT(overlapping, 300);
}

TEST(Faces, AreFoundByTheirNormalsAndACircleHasNone) {
  const auto shape_of = [](const ColliderDef& collider) {
    return make_compound_shape(listed({collider}), 1).pieces[0].shape;
  };
  EXPECT_TRUE(has_face(shape_of(box(2, 1)), {0, 1}));
  EXPECT_FALSE(has_face(shape_of(box(2, 1)), heading(0.01F)));
  EXPECT_FALSE(has_face(shape_of(circle(1)), {0, 1}));
  EXPECT_EQ(support_point(shape_of(box(2, 1)), heading(2)), (Vec2{-1, 0.5F}));
}

}  // namespace
}  // namespace tickbox::shapes
