#include <map>

#include "tests/sim/seeds.h"
#include "tests/sim/trial.h"

namespace tickbox::shapes {
namespace {

/// Casts in the trial's frame, and gives the hit in metres.
std::optional<BodyHit> cast_in(const Trial& trial, const Frame& frame, const ColliderDef& shape,
                               Vec2 from, Vec2 to) {
  const Rotation turn = Rotation::of(frame.angle);
  const CompoundShape compound = make_compound_shape(listed({shape}), frame.unit);
  std::optional<BodyHit> hit = trial.physics.cast(
      compound.pieces[0].shape, {trial.point_in(from), turn}, trial.point_in(to), kAllLayers);
  if (!hit) return hit;
  hit->point = unrotate(turn, hit->point / frame.unit - frame.origin_m);
  hit->normal = unrotate(turn, hit->normal);
  hit->distance /= frame.unit;
  return hit;
}

/// The ground is y = 0 from x = -15 to 15, where a wall rises.
void lay_seamed_floor(Trial& trial, int kind) {
  std::vector<Vec2> outline;
  for (int i = 15; i >= -15; --i) outline.push_back({static_cast<float>(i), 0});
  if (kind == 0) {
    for (int i = -15; i < 15; ++i) trial.wall(box(1, 1), {static_cast<float>(i) + 0.5F, -0.5F});
  } else if (kind == 1) {
    trial.wall(chain(outline));
  } else {
    outline = {{15, 0}, {-15, 0}};
    for (int i = -15; i <= 15; ++i)
      outline.push_back({static_cast<float>(i), i % 2 == 0 ? -1.F : -2.F});
    trial.wall(polygon(outline));
  }
  trial.wall(box(2, 9), {16, 0});
}

TEST(ShapeCasts, SeamsDoNotCatchAShapeThatSlidesAlongAFloorOrLandsOnIt) {
  in_every_frame([](const Frame& frame) {
    for (int kind = 0; kind < 3; ++kind) {
      Trial trial(frame);
      lay_seamed_floor(trial, kind);
      for (const ColliderDef& shape : {box(1, 1), circle(0.5F), capsule(0.4F, 0.3F)}) {
        const float half_width = shape.shape == ShapeKind::kCapsule ? 0.3F : 0.5F;
        for (const float x : {-12.F, -11.5F, -11.48F, -11.52F, -11.2F}) {
          SCOPED_TRACE(testing::Message()
                       << "floor " << kind << ", shape " << int(shape.shape) << ", x " << x);
          for (const float sunk : {0.F, 0.0004F, 0.0006F, 0.008F, 0.1F}) {
            const Vec2 from{x, 0.5F - sunk};
            const auto wall = cast_in(trial, frame, shape, from, from + Vec2{40, 0});
            ASSERT_TRUE(wall) << sunk;
            EXPECT_NEAR(wall->distance, 15 - half_width - x, 0.002F) << sunk;
            EXPECT_FALSE(cast_in(trial, frame, shape, from, from + Vec2{1, 1})) << sunk;
            const auto floor = cast_in(trial, frame, shape, from, from + Vec2{3, -1});
            ASSERT_TRUE(floor) << sunk;
            EXPECT_NEAR(floor->distance, 0, 0.002F) << sunk;
            EXPECT_TRUE(near(floor->normal, {0, 1}, 0.03F)) << sunk;
          }
          for (const Vec2 path : {Vec2{2, -2}, Vec2{-2, -2}, Vec2{0, -2}, Vec2{20, -2}}) {
            const auto hit = cast_in(trial, frame, shape, {x, 1.5F}, Vec2{x, 1.5F} + path);
            ASSERT_TRUE(hit);
            EXPECT_NEAR(hit->distance, length(path) / 2, 0.005F);
            EXPECT_TRUE(near(hit->normal, {0, 1}, 0.03F)) << path;
            EXPECT_NEAR(hit->point.y, 0, 0.002F);
          }
        }
      }
    }
  });
}

TEST(ShapeCasts, SlidingAlongOneThingDoesNotHideAnotherBeyondAGap) {
  Trial trial({});
  trial.wall(box(2, 2), {0, -1});
  trial.wall(box(2, 2), {2.5F, -1});
  const auto hit = cast_in(trial, {}, box(1, 1), {0, 0.4F}, {9, 0.4F});
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->entity, 2U);
  EXPECT_TRUE(near(hit->point, {1.5F, -0.05F}, 1e-4F));
}

TEST(ShapeCasts, IgnoreAllOfTheColliderThatTheirCentreStartsIn) {
  Trial trial({});
  trial.wall(polygon({{0, 0}, {9, 0}, {9, 6}, {7, 6}, {7, 2}, {2, 2}, {2, 6}, {0, 6}}));
  EXPECT_FALSE(cast_in(trial, {}, circle(0.5F), {1, 4}, {20, 4}));
  // This one only leans on one arm.
  const auto hit = cast_in(trial, {}, circle(0.5F), {2.2F, 4}, {20, 4});
  ASSERT_TRUE(hit);
  EXPECT_NEAR(hit->distance, 4.3F, 1e-4F);
}

class Clutter {
 public:
  explicit Clutter(Dice& dice) : trial({}) {
    for (int i = 0; i < 25; ++i) {
      BodyDef def = body(static_cast<BodyKind>(dice.below(4)), {}, dice.within(14));
      std::vector<ColliderDef> colliders(1 + dice.below(2));
      for (ColliderDef& collider : colliders) {
        collider = any_shape(dice);
        collider.offset = dice.within(1);
        collider.enabled = !dice.one_in(5);
        collider.filter.layer = 1 + dice.below(3);
      }
      def.colliders = listed(colliders);
      def.angle = dice.angle();
      def.mirrored = dice.one_in(2);
      trial.add(def);
    }
  }

  static ColliderDef any_shape(Dice& dice) {
    if (dice.one_in(6)) return chain(dice.star(4, 0.5F, 2));
    return dice.one_in(4) ? polygon(dice.star(9, 0.5F, 2)) : dice.convex(3);
  }

  /// The least distance from a shape to each collider that a scope sees.
  std::map<std::pair<EntityId, std::uint32_t>, float> gaps(const CompoundShape& shape,
                                                           const Pose& pose,
                                                           const QueryScope& scope) const {
    std::map<std::pair<EntityId, std::uint32_t>, float> found;
    const Physics& physics = trial.physics;
    for (const auto [entity, body] : physics.bodies()) {
      const Pose at{physics.position(body), Rotation::of(physics.angle(body))};
      for (const Piece& piece : physics.compound(body)->pieces) {
        if ((physics.filter(body, piece.collider).layer & scope.mask) == 0 ||
            std::ranges::count(scope.except, entity) > 0) {
          continue;
        }
        float& least = found.try_emplace({entity, piece.collider}, 1e9F).first->second;
        for (const Piece& own : shape.pieces) {
          least = std::min(least, shape_distance(piece.shape, at, own.shape, pose).distance);
        }
      }
    }
    return found;
  }

  float clearance(const CompoundShape& shape, const Pose& pose, const QueryScope& scope) const {
    float least = 1e9F;
    for (const auto& [collider, gap] : gaps(shape, pose, scope)) least = std::min(least, gap);
    return least;
  }

  /// All the non-static bodies where they are, as a query of the past would be given them.
  std::vector<PosedBody> posed() const {
    std::vector<PosedBody> bodies;
    const Physics& physics = trial.physics;
    for (const auto [entity, body] : physics.bodies()) {
      if (physics.kind(body) == BodyKind::kStatic) continue;
      bodies.push_back({body, {physics.position(body), Rotation::of(physics.angle(body))}});
    }
    return bodies;
  }

  Trial trial;
};

TEST(ShapeCasts, AgreeWithBruteForce) {
  int hits = 0;
  for_seeds(30, [&](std::uint32_t seed) {
    Dice dice(seed);
    const Clutter clutter(dice);
    const std::vector<PosedBody> posed = clutter.posed();
    for (int i = 0; i < 12; ++i) {
      const EntityId except[] = {1 + dice.below(12), 13 + dice.below(12)};
      QueryScope scope(1 + dice.below(3), except, std::nullopt);
      if (dice.one_in(2)) scope.moving = posed;
      const CompoundShape shape = make_compound_shape(listed({dice.convex(2)}), 1);
      const Pose from{dice.within(16), Rotation::of(dice.angle())};
      const Vec2 to = dice.within(16);
      if (clutter.clearance(shape, from, scope) <= 0) continue;
      const auto hit = clutter.trial.physics.cast(shape.pieces[0].shape, from, to, scope);
      const auto pose_at = [&](float distance) {
        return Pose{from.position + normalized(to - from.position) * distance, from.rotation};
      };
      const float free = hit ? hit->distance : length(to - from.position);
      for (float distance = 0; distance < free;) {
        const float clearance = clutter.clearance(shape, pose_at(distance), scope);
        ASSERT_GT(clearance, -0.002F) << "it passed through something";
        distance += std::max(clearance, 0.01F);
      }
      if (!hit) continue;
      ++hits;
      const std::pair collider(hit->entity, hit->collider);
      EXPECT_NEAR(clutter.gaps(shape, pose_at(free), scope).at(collider), 0, 0.001F);
      EXPECT_NEAR(point_distance(shape.pieces[0].shape, pose_at(free), hit->point).distance, 0,
                  0.002F);
      const CompoundShape dot_shape = make_compound_shape(listed({circle(1e-6F)}), 1);
      EXPECT_NEAR(clutter.gaps(dot_shape, {hit->point, {}}, scope).at(collider), 0, 0.002F);
      EXPECT_LT(dot(hit->normal, to - from.position), 0);
      const Pose backed{pose_at(free).position + hit->normal * 0.01F, from.rotation};
      EXPECT_NEAR(clutter.gaps(shape, backed, scope).at(collider), 0.01F, 0.002F);
    }
  });
  EXPECT_GT(hits, 50);
}

TEST(ShapeQueries, AgreeWithBruteForce) {
  std::size_t total = 0;
  for_seeds(30, [&](std::uint32_t seed) {
    Dice dice(seed);
    const Clutter clutter(dice);
    const std::vector<PosedBody> posed = clutter.posed();
    for (int i = 0; i < 20; ++i) {
      const EntityId except[] = {1 + dice.below(25)};
      QueryScope scope(1 + dice.below(3), except, std::nullopt);
      if (dice.one_in(2)) scope.moving = posed;
      const CompoundShape shape = make_compound_shape(listed({Clutter::any_shape(dice)}), 2);
      const Pose pose{dice.within(14), Rotation::of(dice.angle())};
      const std::vector<EntityId> found = clutter.trial.physics.overlap(shape, pose, scope);
      std::map<EntityId, float> least;
      for (EntityId entity = 1; entity <= 25; ++entity) least[entity] = 1;
      for (const auto& [collider, gap] : clutter.gaps(shape, pose, scope)) {
        least[collider.first] = std::min(least[collider.first], gap);
      }
      for (const auto& [entity, gap] : least) {
        if (std::abs(gap) < 0.001F) continue;
        EXPECT_EQ(std::ranges::count(found, entity), gap < 0 ? 1 : 0) << entity;
      }
      total += found.size();
    }
  });
  EXPECT_GT(total, 200U);
}

}  // namespace
}  // namespace tickbox::shapes
