#include <map>

#include "tests/sim/physics/churn.h"
#include "tests/sim/seeds.h"

namespace tickbox::shapes {
namespace {

template <class Change>
void edit_collider(Physics& physics, BodyHandle body, std::uint32_t index, Change change) {
  ColliderDef def = (*physics.colliders(body))[index];
  change(def);
  physics.set_collider(body, index, def);
}

ColliderDef moved_by(ColliderDef collider, Vec2 offset) {
  collider.offset = offset;
  return collider;
}

ColliderDef made_sensor(ColliderDef collider) {
  collider.sensor = true;
  return collider;
}

/// Events as "+A.COLLIDER B.COLLIDER", with "-" for an end and "s" after a sensor's.
std::string take_events(Trial& trial) {
  std::string text;
  for (const CollisionEvent& event : std::exchange(trial.events, {})) {
    text += std::string(text.empty() ? "" : ", ") + (event.begins ? "+" : "-") +
            std::to_string(event.a) + '.' + std::to_string(event.a_collider) + ' ' +
            std::to_string(event.b) + '.' + std::to_string(event.b_collider) +
            (event.sensor ? "s" : "");
  }
  return text;
}

// The floor comes last, so a body that gains pieces has serials out of turn.
TEST(ColliderEdits, AnyShapeThatStaysOnTheFloorKeepsItsCollision) {
  for (const BodyKind kind : {BodyKind::kCharacter, BodyKind::kDynamic}) {
    in_every_frame([&](const Frame& frame) {
      Trial trial(frame, {0, -10});
      BodyDef def = body(kind, box(1, 1), {0, 0.5F});
      def.fixed_rotation = true;
      const BodyHandle hero = trial.add(def);
      trial.floor();
      trial.run(1);
      EXPECT_EQ(take_events(trial), "+1.0 2.0");
      std::vector<ColliderDef> forms = metre_shapes();
      forms.insert(forms.end(), {moved_by(box(1, 0.5F), {0, -0.25F}), forms[3], forms[1]});
      for (const ColliderDef& form : forms) {
        trial.physics.set_collider(hero, 0, form);
        trial.run(0.3F,
                  [&] { EXPECT_TRUE(kind == BodyKind::kDynamic || trial.state(hero).grounded); });
        EXPECT_EQ(take_events(trial), "");
        EXPECT_TRUE(near(trial.position(hero), {0, 0.5F}, 0.02F));
      }
      trial.set_velocity(hero, {0, 5});
      trial.run(1.5F);
      ASSERT_EQ(trial.events.size(), 2U);
      EXPECT_TRUE(near(trial.events[1].normal, trial.vector_in({0, -1}) / frame.unit, 0.01F));
      EXPECT_EQ(take_events(trial), "-1.0 2.0, +1.0 2.0");
    });
  }
}

TEST(ColliderEdits, EndAndBeginOnlyTheEditedCollidersCollisions) {
  Trial trial({}, {0, -10});
  trial.floor();
  BodyDef def = body(BodyKind::kDynamic, {}, {0, 0.5F});
  def.colliders = listed({made_sensor(moved_by(circle(0.4F), {2, 0})), box(1, 1)});
  const BodyHandle hero = trial.add(def);
  const BodyHandle post = trial.wall(box(0.5F, 0.5F), {2, 0.5F});
  const auto after = [&](const auto& change) {
    edit_collider(trial.physics, hero, 0, change);
    trial.run(1);
    EXPECT_TRUE(trial.physics.asleep(hero));
    return take_events(trial);
  };
  after([](ColliderDef&) {});
  EXPECT_EQ(after([](ColliderDef& c) { c.enabled = false; }), "-2.0 3.0s");
  EXPECT_EQ(after([](ColliderDef& c) { c.enabled = true; }), "+2.0 3.0s");
  EXPECT_EQ(after([](ColliderDef& c) { c.radius = 0.3F; }), "");
  EXPECT_EQ(after([](ColliderDef& c) { c.filter.mask = 0; }), "-2.0 3.0s");
  EXPECT_EQ(after([](ColliderDef& c) { c.filter.mask = 1; }), "+2.0 3.0s");
  const ColliderDef hook = polygon({{-0.3F, -0.3F}, {0, 0}, {0.3F, -0.3F}, {0, 0.3F}});
  EXPECT_EQ(after([&](ColliderDef& c) { c = made_sensor(moved_by(hook, {2, 0})); }), "");

  trial.physics.set_mirrored(hero, true);
  EXPECT_EQ(after([](ColliderDef&) {}), "-2.0 3.0s");
  trial.physics.set_collider(post, 0, moved_by(box(0.5F, 0.5F), {-4, 0}));
  EXPECT_EQ(after([](ColliderDef&) {}), "+2.0 3.0s");
}

TEST(ColliderEdits, ASolidThatBecomesASensorEndsItsCollisionAndBeginsAnother) {
  for (const BodyKind kind : {BodyKind::kCharacter, BodyKind::kDynamic}) {
    for (const ColliderDef& shape : metre_shapes()) {
      Trial trial({}, {0, -10});
      const BodyHandle floor = trial.floor();
      BodyDef def = body(kind, shape, {0, 0.5F});
      def.fixed_rotation = true;
      trial.add(def);
      trial.run(2);
      take_events(trial);
      const auto set_sensor = [&](bool sensor) {
        edit_collider(trial.physics, floor, 0, [&](ColliderDef& c) { c.sensor = sensor; });
      };
      set_sensor(true);
      set_sensor(false);
      trial.run(1);
      EXPECT_EQ(take_events(trial), "");
      set_sensor(true);
      trial.run(0.1F);
      EXPECT_EQ(take_events(trial), "-1.0 2.0, +1.0 2.0s");
      set_sensor(false);
      trial.run(1);
      EXPECT_EQ(take_events(trial), "-1.0 2.0s, +1.0 2.0");
    }
  }
}

TEST(ColliderEdits, WakeWhatRestsOnTheCollider) {
  for (const BodyKind kind : {BodyKind::kStatic, BodyKind::kKinematic}) {
    for (const bool slippery : {false, true}) {
      Trial trial({}, {3, -10});
      BodyDef def = body(kind, {}, {0, -1});
      def.colliders = listed({box(40, 2), made_sensor(moved_by(circle(1), {0, -9}))});
      const BodyHandle floor = trial.add(def);
      const BodyHandle crate = trial.dynamic(box(1, 1), {0, 0.5F});
      // These keep a kinematic floor awake under the sleeping crate.
      trial.run(2, [&] {
        if (kind == BodyKind::kStatic) return;
        edit_collider(trial.physics, floor, 1, [](ColliderDef& c) { c.enabled = !c.enabled; });
      });
      edit_collider(trial.physics, floor, 0, [&](ColliderDef& c) {
        c.enabled = slippery;
        c.friction = 0;
      });
      trial.run(1);
      EXPECT_GT(length(trial.velocity(crate)), 2.5F);
    }
  }
}

TEST(ColliderEdits, UpdateTheMassAndKeepThePose) {
  Trial trial({});
  BodyDef def = body(BodyKind::kDynamic, {}, {3, 4});
  def.colliders = listed({box(1, 1), moved_by(box(1, 1), {2, 0})});
  def.angular_velocity = 1;
  const BodyHandle pair = trial.physics.create(1, def);
  EXPECT_FLOAT_EQ(trial.physics.mass(pair), 2);
  edit_collider(trial.physics, pair, 0, [](ColliderDef& c) { c.density = 3; });
  EXPECT_FLOAT_EQ(trial.physics.mass(pair), 4);
  edit_collider(trial.physics, pair, 1, [](ColliderDef& c) { c.enabled = false; });
  EXPECT_FLOAT_EQ(trial.physics.mass(pair), 3);
  EXPECT_TRUE(near(trial.position(pair), {3, 4}, 1e-6F));
  // What is left flies on as it was swinging.
  EXPECT_TRUE(near(trial.velocity(pair), {0, -1}, 1e-6F));
}

TEST(ColliderEdits, StandingUpUnderARoofLeavesACharacterWhereItIs) {
  const std::vector<Vec2> line = {{-20, 0}, {20, 0}};
  for (const float gap : {0.55F, 0.7F, 0.9F, 1.5F}) {
    for (const float roof : {0.05F, 2.F, 9.F}) {
      for (const ColliderDef& ground : {moved_by(box(40, 0.2F), {0, -0.1F}), chain(line)}) {
        for (const ColliderDef& tall : {box(0.8F, 1.6F), capsule(0.8F, 0.4F)}) {
          SCOPED_TRACE(testing::Message() << "gap " << gap << ", roof " << roof);
          Trial trial({}, {0, -10});
          trial.wall(ground);
          trial.wall(box(5, roof), {0, gap + roof / 2});
          const ColliderDef low = moved_by(box(0.8F, 0.5F), {0, -0.55F});
          const BodyHandle hero = trial.character(low, {0, 0.8F});
          trial.run(0.1F);
          trial.physics.set_collider(hero, 0, tall);
          trial.run(0.3F, [&] {
            EXPECT_TRUE(near(trial.position(hero), {0, 0.8F}, 0.01F));
            EXPECT_TRUE(trial.state(hero).crushed);
          });
          trial.set_velocity(hero, {0, 8});
          trial.run(1, [&] { EXPECT_LT(trial.position(hero).y - 0.55F, gap); });
          trial.physics.set_collider(hero, 0, low);
          trial.run(1);
          EXPECT_TRUE(near(trial.position(hero), {0, 0.8F}, 0.01F));
          EXPECT_FALSE(trial.state(hero).crushed);
        }
      }
    }
  }
}

TEST(ColliderEdits, ACharacterThatGrowsIsLiftedOutOfTheFloorAndNudgedOffAnEdge) {
  Trial trial({}, {0, -10});
  for (int i = -3; i < 3; ++i) trial.wall(box(1, 1), {static_cast<float>(i) + 0.5F, -0.5F});
  trial.wall(box(4, 2), {-2.2F, 2});
  const BodyHandle hero = trial.character(box(0.8F, 0.8F), {0.1F, 0.4F});
  trial.run(0.1F);
  trial.physics.set_collider(hero, 0, box(0.8F, 1.6F));
  trial.run(0.1F);
  EXPECT_TRUE(near(trial.position(hero), {0.2F, 0.8F}, 0.01F));
  EXPECT_FALSE(trial.state(hero).crushed);
}

TEST(Mirroring, GivesTheMirrorImageOfEveryPiece) {
  for_seeds(100, [](std::uint32_t seed) {
    Dice dice(seed);
    ColliderDef collider = dice.one_in(2) ? dice.convex(2) : polygon(dice.star(11, 0.4F, 2));
    if (dice.one_in(5)) collider = chain(dice.star(5, 1, 2));
    collider.offset = dice.within(2);
    collider.angle = dice.angle();
    collider.one_way = heading(dice.angle());
    collider.surface_velocity = dice.within(3);
    const CompoundShape plain = make_compound_shape(listed({collider}), 2);
    const CompoundShape flipped = make_compound_shape(listed({collider}), 2, true);
    const auto flip = [](Vec2 v) { return Vec2{-v.x, v.y}; };
    ASSERT_EQ(flipped.pieces.size(), plain.pieces.size());
    EXPECT_NEAR(flipped.mass, plain.mass, 1e-4F);
    EXPECT_TRUE(near(flipped.centre_of_mass, flip(plain.centre_of_mass), 1e-4F));
    for (std::size_t i = 0; i < plain.pieces.size(); ++i) {
      const Vec2 point = dice.within(5);
      EXPECT_NEAR(point_distance(flipped.pieces[i].shape, {}, flip(point)).distance,
                  point_distance(plain.pieces[i].shape, {}, point).distance, 1e-4F);
      EXPECT_EQ(flipped.pieces[i].one_way, flip(collider.one_way));
      EXPECT_EQ(flipped.pieces[i].surface_velocity, flip(collider.surface_velocity));
    }
  });
}

using ColliderSides = std::tuple<EntityId, std::uint32_t, EntityId, std::uint32_t>;

void edit_at_random(Churn& churn, Physics& physics) {
  Dice& dice = churn.dice;
  const std::vector<Physics::Listed> bodies = physics.bodies();
  const BodyHandle victim = bodies[dice.below(bodies.size())].body;
  for (std::uint32_t left = 1 + dice.below(3); left > 0; --left) {
    if (dice.one_in(6)) physics.set_mirrored(victim, !physics.compound(victim)->mirrored);
    edit_collider(physics, victim, dice.below(physics.colliders(victim)->size()),
                  [&](ColliderDef& c) {
                    const ColliderDef old = c;
                    switch (dice.below(6)) {
                      case 0: c.enabled = !c.enabled; return;
                      case 1: c.sensor = !c.sensor; return;
                      case 2: c.offset = dice.within(0.7F); return;
                      case 3: c.filter = {churn.some_layers(), churn.some_layers()}; return;
                      case 4: c = dice.convex(2); break;
                      default: c = polygon(dice.star(5 + dice.below(9), 0.4F, 1.3F));
                    }
                    c.sensor = old.sensor;
                    c.enabled = old.enabled;
                    c.filter = old.filter;
                  });
  }
}

/// Holds the open collisions of two bodies, with whether each is a sensor's, to their pieces.
void expect_open_collisions(const Physics& physics, Physics::Listed a, Physics::Listed b,
                            const std::map<ColliderSides, bool>& open, float unit) {
  const auto pose = [&](BodyHandle body) {
    return Pose{physics.position(body), Rotation::of(physics.angle(body))};
  };
  std::map<ColliderSides, std::pair<float, bool>> gaps;
  for (const Piece& own : physics.compound(a.body)->pieces) {
    for (const Piece& other : physics.compound(b.body)->pieces) {
      if (!meets(physics.filter(a.body, own.collider), physics.filter(b.body, other.collider)))
        continue;
      const float gap = shape_distance(own.shape, pose(a.body), other.shape, pose(b.body)).distance;
      auto& least = gaps.try_emplace({a.entity, own.collider, b.entity, other.collider}, gap,
                                     own.sensor || other.sensor)
                        .first->second;
      least.first = std::min(least.first, gap);
    }
  }
  for (const auto& [sides, sensor] : open) {
    if (std::get<0>(sides) != a.entity || std::get<2>(sides) != b.entity) continue;
    ASSERT_TRUE(gaps.contains(sides)) << a.entity << " and " << b.entity << " cannot meet";
    EXPECT_EQ(sensor, gaps.at(sides).second);
  }
  const bool fixed =
      physics.kind(a.body) == BodyKind::kStatic && physics.kind(b.body) == BodyKind::kStatic;
  for (const auto& [sides, least] : gaps) {
    if (fixed || !least.second || std::abs(least.first) < 0.01F * unit) continue;
    EXPECT_EQ(open.contains(sides), least.first < 0) << a.entity << " and " << b.entity;
  }
}

TEST(ColliderEdits, EventsAgreeWithBruteForceThroughRandomEdits) {
  for_seeds(16, [](std::uint32_t seed) {
    Churn churn(seed);
    churn.plain = true;
    Physics physics(churn.settings);
    churn.populate(physics);
    std::map<ColliderSides, bool> open;
    std::size_t begins = 0;
    for (int tick = 0; tick < 120 && !testing::Test::HasFailure(); ++tick) {
      SCOPED_TRACE(testing::Message() << "tick " << tick);
      for (std::uint32_t left = churn.dice.below(4); left > 0; --left)
        edit_at_random(churn, physics);
      if (churn.dice.one_in(3)) churn.meddle(physics);
      for (const CollisionEvent& event : physics.step()) {
        const ColliderSides sides{event.a, event.a_collider, event.b, event.b_collider};
        ASSERT_LT(event.a, event.b);
        ASSERT_NE(open.contains(sides), event.begins);
        ASSERT_EQ(open.try_emplace(sides, event.sensor).first->second, event.sensor);
        event.begins ? ++begins : open.erase(sides);
      }
      const std::vector<Physics::Listed> bodies = physics.bodies();
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
          expect_open_collisions(physics, bodies[j], bodies[i], open, churn.unit());
        }
      }
    }
    EXPECT_GT(begins, 5U);
  });
}

}  // namespace
}  // namespace tickbox::shapes
