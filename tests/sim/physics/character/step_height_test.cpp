// Characters with a step height, over shapes, stairs, speeds, tick rates, units and directions.

#include "tests/sim/physics/random_frame.h"
#include "tests/sim/seeds.h"

namespace tickbox::shapes {
namespace {

enum class Build : std::uint8_t { kSlabs, kTiles, kPolygon, kChain, kOneWay, kPlanks };
constexpr std::uint32_t kBuilds = 6;

/// A flight that begins at x = 0 on a floor at y = 0, and rises toward `side` to a long landing.
struct Stairs {
  Build build = Build::kSlabs;
  int count = 1;
  float rise = 0;
  float run = 0.3F;
  float side = 1;
  float slant = 0;  // how far each riser of a polygon or a chain leans back

  float height() const { return static_cast<float>(count) * rise; }
  float length() const { return static_cast<float>(count) * run; }

  std::vector<ColliderDef> colliders() const {
    std::vector<ColliderDef> all;
    const auto add_box = [&](float from, float to, float bottom, float top) {
      all.push_back(box(to - from, top - bottom));
      all.back().offset = {side * (from + to) / 2, (bottom + top) / 2};
    };
    std::vector<Vec2> outline = {{-30 * side, 0}};
    if (build != Build::kPolygon && build != Build::kChain) add_box(-30, 30, -1, 0);
    for (int i = 0; i < count; ++i) {
      const float x = static_cast<float>(i) * run;
      const float end = i + 1 < count ? x + run : 30;
      const float y = static_cast<float>(i) * rise;
      outline.insert(outline.end(), {{side * x, y}, {side * (x + slant), y + rise}});
      if (build == Build::kSlabs || build == Build::kOneWay) add_box(x, 30, y, y + rise);
      if (build == Build::kPlanks) add_box(x, end, y + rise - 0.02F, y + rise);
      for (int j = 0; build == Build::kTiles && j < 2 * (i + 1); ++j) {
        add_box(x, end, static_cast<float>(j) * rise / 2, static_cast<float>(j + 1) * rise / 2);
      }
      if (build == Build::kOneWay) all.back().one_way = {0, 1};
    }
    outline.push_back({30 * side, height()});
    if (build == Build::kChain) return {chain(outline)};
    outline.insert(outline.end(), {{30 * side, -1}, {-30 * side, -1}});
    return build == Build::kPolygon ? std::vector{polygon(outline)} : all;
  }
};

/// A character that starts 1 m before the stairs, under any gravity.
struct Climb {
  explicit Climb(std::uint32_t seed)
      : dice(seed), trial(random_frame(dice), {0, -dice.between(5, 40)}) {
    step_height = dice.between(0.15F, 0.5F);
    radius = dice.between(0.2F, 0.45F);
    speed = spread(dice, 0.5F, 12);
    form = seed % 3;
    half_height = form == 2 ? radius : dice.between(0.5F, 0.9F);
    stairs.build = static_cast<Build>(seed / 3 % kBuilds);
    stairs.side = dice.one_in(2) ? 1 : -1;
  }

  void start(Vec2 drift = {}) {
    BodyDef def = body(drift == Vec2{} ? BodyKind::kStatic : BodyKind::kKinematic, {}, {}, drift);
    def.colliders = listed(stairs.colliders());
    ground = trial.add(def);
    const std::array shapes{box(2 * radius, 2 * half_height),
                            capsule(2 * (half_height - radius), radius), circle(radius)};
    def = body(BodyKind::kCharacter, shapes[form], {-stairs.side, half_height});
    def.step_height = step_height * trial.settings.units_per_meter;
    hero = trial.add(def);
    trial.step();
  }

  /// Its lowest point, with x toward the stairs.
  Vec2 feet() const {
    const Vec2 place = trial.position(hero) - trial.position(ground);
    return {place.x * stairs.side, place.y - half_height};
  }
  Character& state() { return trial.state(hero); }

  template <class After>
  void walk(float distance, After after) {
    const float ticks = std::ceil(std::abs(distance) / (speed * trial.dt()));
    const float velocity = stairs.side * distance / (ticks * trial.dt());
    trial.run(
        ticks * trial.dt(), [&] { trial.run_at(hero, velocity); }, after);
    trial.run_at(hero, 0);
  }
  void walk_freely(float distance) {
    const float from = feet().x;
    walk(distance, [&] { EXPECT_TRUE(state().grounded && !state().blocked) << feet(); });
    EXPECT_NEAR(feet().x - from, distance, 0.01F * std::abs(distance) + 0.005F);
  }

  testing::Message describe() const {
    return testing::Message() << "form " << form << ", radius " << radius << ", step height "
                              << step_height << ", speed " << speed << ", dt " << trial.dt()
                              << ", build " << static_cast<int>(stairs.build) << ", rise "
                              << stairs.rise << ", run " << stairs.run << ", slant "
                              << stairs.slant;
  }

  Dice dice;
  Trial trial;
  Stairs stairs;
  float step_height = 0;
  float radius = 0;
  float half_height = 0;
  float speed = 0;
  std::uint32_t form = 0;  // a box, a capsule or a circle
  BodyHandle ground;
  BodyHandle hero;
};

TEST(StepHeight, WalksUpAndDownStairsOnTheGroundAtFullSpeed) {
  for_seeds(90, [](std::uint32_t seed) {
    Climb climb(seed);
    Dice& dice = climb.dice;
    Stairs& stairs = climb.stairs;
    stairs.count = 1 + static_cast<int>(dice.below(6));
    stairs.rise = climb.step_height * (dice.one_in(3) ? 1 : dice.between(0.3F, 1));
    // A circle would pass under a plank that is above its middle.
    if (stairs.build == Build::kPlanks && climb.form == 2) {
      stairs.rise = std::min(stairs.rise, climb.radius);
    }
    stairs.run = climb.step_height * dice.between(0.6F, 3);
    if (dice.one_in(3)) stairs.slant = stairs.rise * dice.between(0, 0.55F);
    SCOPED_TRACE(climb.describe());
    climb.start(dice.one_in(3) ? dice.within(3) : Vec2{});

    // It stops partway, wherever on a step that is.
    const float whole = stairs.length() + 2;
    const float part = whole * dice.between(0.2F, 0.7F);
    climb.walk_freely(part);
    const Vec2 rest = climb.feet();
    climb.trial.run(0.2F, [&] { EXPECT_TRUE(climb.state().grounded); });
    EXPECT_TRUE(near(climb.feet(), rest, 0.004F));
    climb.walk_freely(whole - part);
    EXPECT_NEAR(climb.feet().y, stairs.height(), 0.002F);
    climb.walk_freely(-whole);
    EXPECT_NEAR(climb.feet().y, 0, 0.002F);
  });
}

// Some stride leaves its widest point just over a riser that leans by a hair.
TEST(StepHeight, GoesDownARiserThatIsAllButSheer) {
  for_seeds(90, [](std::uint32_t seed) {
    Climb climb(seed);
    Stairs& stairs = climb.stairs;
    stairs.build = seed % 2 == 0 ? Build::kChain : Build::kPolygon;
    stairs.rise = climb.step_height;
    stairs.slant = stairs.rise * climb.dice.between(0.002F, 0.03F);
    climb.speed = climb.dice.between(0.003F, 0.02F) / climb.trial.dt();
    SCOPED_TRACE(climb.describe());
    climb.start();
    climb.walk_freely(1.2F);
    climb.walk_freely(-1.2F);
    EXPECT_NEAR(climb.feet().y, 0, 0.002F);
  });
}

TEST(StepHeight, AnIdleCharacterStaysAtTheFootOfAStep) {
  for (int turn = 0; turn < 63; ++turn) {
    const Frame frame{60, 1, 0.1F * static_cast<float>(turn), {}};
    SCOPED_TRACE(testing::Message() << frame);
    for (const float side : {-1.F, 1.F}) {
      Trial trial(frame, {0, -10});
      trial.floor();
      trial.wall(box(20, 0.18F), {side * 10.4F, 0.09F});
      BodyDef def = body(BodyKind::kCharacter, box(0.8F, 1.6F), {0, 0.8F});
      def.step_height = 0.2F;
      const BodyHandle hero = trial.add(def);
      trial.run(0.5F, [&] { EXPECT_TRUE(near(trial.position(hero), {0, 0.8F}, 0.001F)); });
    }
  }
}

// Its strides put its tip exactly on each corner, with the tread below ending exactly under it.
TEST(StepHeight, APointedCharacterStandsOnTheVeryCornerOfAStep) {
  Trial trial(Frame{}, {0, -10});
  BodyDef def = body(BodyKind::kStatic, {}, {});
  def.colliders = listed(Stairs{Build::kChain, 4, 0.4F, 0.3F}.colliders());
  trial.add(def);
  def =
      body(BodyKind::kCharacter,
           polygon({{0, 0}, {0.4F, 0.6F}, {0.4F, 1.6F}, {-0.4F, 1.6F}, {-0.4F, 0.6F}}), {-0.6F, 0});
  def.step_height = 0.4F;
  const BodyHandle hero = trial.add(def);
  for (const float speed : {3.F, -3.F}) {
    trial.run(
        0.7F, [&] { trial.run_at(hero, speed); },
        [&] { EXPECT_TRUE(trial.state(hero).grounded && !trial.state(hero).blocked); });
    EXPECT_NEAR(trial.position(hero).y, speed > 0 ? 1.6F : 0, 0.002F);
  }
}

TEST(StepHeight, AHigherStepBlocksItAndItFallsOffOne) {
  for_seeds(90, [](std::uint32_t seed) {
    Climb climb(seed);
    Stairs& stairs = climb.stairs;
    if (stairs.build >= Build::kOneWay) stairs.build = Build::kTiles;
    // With no step height at all, it passes a lip and rolls over a low edge.
    const float unaided = 0.1F * climb.half_height + (climb.form > 0 ? 0.37F * climb.radius : 0);
    stairs.rise = std::max(climb.step_height, unaided) + spread(climb.dice, 0.005F, 1);
    SCOPED_TRACE(climb.describe());
    climb.start();
    climb.walk(1.5F, [&] {
      EXPECT_TRUE(climb.state().grounded);
      EXPECT_NEAR(climb.feet().y, 0, 0.002F);
    });
    EXPECT_TRUE(climb.state().blocked);

    Trial& trial = climb.trial;
    climb.speed = std::min(climb.speed, 0.02F / trial.dt());
    if (stairs.rise < unaided + 0.06F || trial.dt() > 0.04F) return;  // too short a fall to see
    trial.physics.teleport(climb.hero,
                           trial.point_in({stairs.side * 0.1F, stairs.rise + climb.half_height}));
    bool fell = false;
    climb.walk(-0.7F, [&] { fell |= !climb.state().grounded; });
    EXPECT_TRUE(fell);
  });
}

TEST(StepHeight, NeedsOnlyItsOwnHeightAboveTheStep) {
  for_seeds(72, [](std::uint32_t seed) {
    Climb climb(seed);
    Stairs& stairs = climb.stairs;
    stairs.rise = std::min(climb.step_height * climb.dice.between(0.4F, 0.9F), climb.radius);
    const bool fits = climb.dice.one_in(2);
    const float roof = stairs.rise + 2 * climb.half_height + (fits ? 0.002F : -0.02F);
    SCOPED_TRACE(climb.describe() << ", fits " << fits);
    climb.trial.wall(box(60, 1), {0, roof + 0.5F});
    climb.start();
    if (fits) {
      climb.walk_freely(2);
      EXPECT_NEAR(climb.feet().y, stairs.rise, 0.002F);
      return;
    }
    climb.walk(2, [&] { EXPECT_FALSE(climb.state().crushed); });
    EXPECT_LT(climb.feet().y, stairs.rise - 0.015F);
    EXPECT_TRUE(climb.state().grounded);
    if (stairs.build == Build::kOneWay && climb.form > 0) return;  // its corner may be solid
    EXPECT_EQ(climb.feet().x > 0, stairs.build == Build::kOneWay) << climb.feet();
  });
}

TEST(StepHeight, DoesNotClimbASteepSlopeOfShortLinks) {
  for_seeds(30, [](std::uint32_t seed) {
    Climb climb(seed);
    climb.stairs = {Build::kSlabs, 0, 0, 0, climb.stairs.side};
    const Vec2 link = heading(climb.dice.between(0.95F, 1.5F)) * climb.dice.between(0.03F, 0.3F);
    std::vector<Vec2> cliff;
    for (int i = 0; i < 40; ++i) {
      cliff.push_back(Vec2{link.x * climb.stairs.side, link.y} * static_cast<float>(i));
    }
    if (seed % 2 == 0) std::reverse(cliff.begin(), cliff.end());
    climb.trial.wall(chain(cliff));
    climb.start();
    climb.walk(2, [&] { EXPECT_NEAR(climb.feet().y, 0, 0.002F); });
    EXPECT_TRUE(climb.state().blocked);
  });
}

TEST(StepHeight, ChangesNothingInTheAir) {
  for_seeds(36, [](std::uint32_t seed) {
    Climb climb(seed);
    Stairs& stairs = climb.stairs;
    stairs.build = static_cast<Build>(seed / 3 % 4);
    stairs.rise = 2;
    SCOPED_TRACE(climb.describe());
    climb.start();
    climb.walk(1.2F, [] {});

    // It jumps along the wall until its feet are within a step of the top, or barely leaves the
    // floor.
    Trial& trial = climb.trial;
    const float gravity = length(trial.settings.gravity) / trial.settings.units_per_meter;
    const float low = std::max(0.9F * climb.step_height, 2 * gravity * trial.dt() * trial.dt());
    const float short_by = std::max(0.9F * climb.step_height, climb.form > 0 ? climb.radius : 0);
    for (const float peak : {2 - short_by, std::min(low, 1.5F)}) {
      const float launch = std::sqrt(2 * gravity * peak);
      trial.set_velocity(climb.hero, {0, launch});
      float time = 0;
      trial.run(
          2 * launch / gravity + 2 * trial.dt(), [&] { trial.run_at(climb.hero, stairs.side * 3); },
          [&] {
            time += trial.dt();
            const float height = std::max(launch * time - gravity * time * time / 2, 0.F);
            EXPECT_NEAR(climb.feet().y, height, 0.005F);
          });
    }
  });
}

TEST(StepHeight, DropsThroughAOneWayStepAndWalksUnderAHighOne) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, {0, -20});
    trial.floor();
    ColliderDef plank = box(2, 0.1F);
    plank.one_way = {0, 1};
    trial.wall(plank, {2, 0.2F});
    trial.wall(plank, {5, 0.4F});
    BodyDef def = body(BodyKind::kCharacter, capsule(0.8F, 0.4F), {0, 0.8F});
    def.step_height = 0.3F * frame.unit;
    const BodyHandle hero = trial.add(def);
    trial.set_velocity(hero, {2, 0});
    trial.run(1);
    EXPECT_TRUE(near(trial.position(hero), {2, 1.05F}, 0.02F));
    trial.state(hero).dropping = true;
    trial.run(1.5F);
    EXPECT_TRUE(near(trial.position(hero), {5, 0.8F}, 0.05F));
  });
}

TEST(StepHeight, PushesALowCrateAndStepsOntoItOnceItJams) {
  in_every_frame([](const Frame& frame) {
    Trial trial(frame, {0, -20});
    trial.floor();
    trial.wall(box(1, 9), {4.5F, 0});
    const BodyHandle crate = trial.dynamic(box(1.5F, 0.25F), {1.5F, 0.125F});
    BodyDef def = body(BodyKind::kCharacter, box(1, 1), {0, 0.5F});
    def.step_height = 0.3F * frame.unit;
    const BodyHandle hero = trial.add(def);
    trial.run(
        2.5F, [&] { trial.run_at(hero, 2); }, [] {});
    EXPECT_TRUE(near(trial.position(crate), {3.25F, 0.125F}, 0.02F));
    EXPECT_TRUE(near(trial.position(hero), {3.5F, 0.75F}, 0.02F));
  });
}

}  // namespace
}  // namespace tickbox::shapes
