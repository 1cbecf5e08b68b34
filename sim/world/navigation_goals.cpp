// Connects an entity's route to the steering.

#include "sim/navigation/steering.h"
#include "sim/world/navigation.h"
#include "sim/world/navigation_bodies.h"
#include "sim/world/world.h"

namespace tickbox {
namespace {

constexpr int kChecksPerSecond = 4;
/// Once steering has spent the first of these in a tick, an agent searches only when it is due a
/// check. After the second, none does, and routes are followed blindly.
constexpr std::int64_t kUnitsForPromptSearches = 400'000;
constexpr std::int64_t kUnitsForSteering = 8'000'000;
constexpr std::int64_t kUnitsPerAgent = 30;
constexpr std::int64_t kUnitsPerNeighbour = 20;
constexpr float kPrecisionMeters = 0.001F;
/// A goal that moves no faster than this is taken for the same goal.
constexpr float kBriskMetersPerSecond = 15;

nav::Agent agent_of(const World& world, const Entity& entity, const Disc& disc) {
  const Physics& physics = world.physics();
  return {entity.id,
          physics.position(entity.body) + disc.offset,
          physics.velocity(entity.body),
          disc.radius,
          disc.filter,
          route_of(world, entity)};
}

/// Where the disc must go for the body's position to be on `point`, or as near as a wall allows.
Vec2 place_for(Vec2 point, const Disc& disc, nav::Navigator& paths) {
  Vec2 offset = disc.offset;
  const auto shifted = [&] {
    return nav::Navigator::Query{point, point + offset, disc.radius, disc.filter};
  };
  if (offset == Vec2{} || paths.has_room(shifted(), 1) ||
      !paths.has_room({point, point, disc.radius, disc.filter}, 0)) {
    return point + offset;
  }
  // A goal inside a wall, or behind it, would have no way to it.
  for (int tries = 0; tries < 4; ++tries, offset = offset / 2) {
    if (paths.has_room(shifted(), 0) && paths.is_clear(shifted(), 0)) return point + offset;
  }
  return point;
}

/// Whether a new point is only the old one, moved on by a tick.
bool is_drift(const World& world, const Entity& entity, Vec2 old, Vec2 point) {
  const Game& game = world.game();
  const float speed = std::max(kBriskMetersPerSecond * game.units_per_meter,
                               2 * entity.controller()->speed.value_or(0));
  return length(point - old) <= std::max(speed / static_cast<float>(game.tick_rate),
                                         length(point - world.position(entity)) / 10);
}

class EntitySteering final : public nav::Steering {
 public:
  EntitySteering(const Setting& setting, nav::Navigator& navigator, World& world,
                 const Entity& entity, const Disc& disc, const Quarry* quarry)
      : Steering(setting, navigator),
        world_(world),
        entity_(entity),
        disc_(disc),
        quarry_(quarry),
        obstacles_(navigator.obstacles()) {}

 private:
  Route& edit_route() override { return *world_.edit(entity_).control->route; }

  std::vector<nav::Agent> agents_within(float distance) override {
    std::vector<nav::Agent> agents;
    if (!disc_.solid) return agents;
    const Physics& physics = world_.physics();
    for (const EntityId id :
         physics.overlap(world_.position(entity_) + disc_.offset, distance, disc_.filter.mask)) {
      const Entity& other = *world_.entity(id);
      const BodyKind kind = physics.kind(other.body);
      const bool willed = kind == BodyKind::kCharacter ||
                          (kind != BodyKind::kStatic && other.controller() != nullptr);
      if (id == entity_.id || !willed) continue;
      physics.budget().charge(Work::kNavigation, kUnitsPerNeighbour);
      const Disc disc = disc_of(physics, other.body, obstacles_);
      if (disc.solid && meets(disc.filter, disc_.filter)) {
        agents.push_back(agent_of(world_, other, disc));
      }
    }
    return agents;
  }

  std::vector<nav::Obstacle> pieces_of_goal() override {
    return quarry_ != nullptr ? quarry_->obstacles() : std::vector<nav::Obstacle>();
  }

  World& world_;
  const Entity& entity_;
  Disc disc_;
  const Quarry* quarry_;
  const nav::ObstacleIndex& obstacles_;
};

}  // namespace

void set_goal(World& world, const Entity& entity, EntityId target, Vec2 point) {
  const Route* old = route_of(world, entity);
  if (old != nullptr && old->target == target && old->point == point) return;
  // The steering looks again once a second at a goal that drifts where there is no way.
  const bool still_no_way = old != nullptr && old->status == Route::Status::kNoWay &&
                            old->target == target && is_drift(world, entity, old->point, point);
  // The plan stays, since a rule may move the goal a little in every tick.
  std::unique_ptr<Route>& route = world.edit(entity).control->route;
  if (old == nullptr) route = std::make_unique<Route>();
  route->target = target;
  route->point = point;
  if (still_no_way) return;
  if (route->status == Route::Status::kNoWay) route->stale = true;
  route->status = Route::Status::kMoving;
}

void clear_goal(World& world, const Entity& entity) {
  if (entity.control->route) world.edit(entity).control->route.reset();
}

const Route* route_of(const World& world, const Entity& entity) {
  const Route* route = entity.control ? entity.control->route.get() : nullptr;
  if (route == nullptr) return nullptr;
  if (const Player* owner = world.player(entity.owner); owner != nullptr && !owner->bot) {
    return nullptr;
  }
  const Entity* target = route->target != 0 ? world.entity(route->target) : &entity;
  return target != nullptr && target->alive() ? route : nullptr;
}

Vec2 Navigation::steer(World& world, const Entity& entity) {
  const Route* route = route_of(world, entity);
  if (route == nullptr) clear_goal(world, entity);
  const ControllerDef& controller = *entity.controller();
  if (route == nullptr || !controller.enabled) return {};

  const Physics& physics = world.physics();
  nav::Navigator& paths = navigator(world, /*for_goal=*/true);
  const auto units = [&] { return physics.budget().spent() + paths.ledger().debt(world.tick()); };
  const std::int64_t units_before = units();
  physics.budget().charge(Work::kNavigation, kUnitsPerAgent);

  const Disc disc = disc_of(physics, entity.body, paths.obstacles());
  const Character* character = physics.character(entity.body);
  nav::Steering::Setting setting{.agent = agent_of(world, entity, disc),
                                 .inner_radius = disc.inner_radius,
                                 .speed = controller.speed.value_or(0),
                                 .acceleration = controller.acceleration,
                                 .blocked = character != nullptr && character->blocked,
                                 .goal = route->point,
                                 .gap = {},
                                 .dt = 1 / static_cast<float>(world.game().tick_rate),
                                 .check = {}};
  std::optional<Quarry> quarry;
  if (const Entity* target = world.entity(route->target)) {
    quarry.emplace(physics, target->body, entity.body, disc);
    setting.goal = quarry->empty() ? physics.position(target->body) : quarry->middle();
    setting.gap = quarry->gap();
  }
  // Far from the origin, a float is coarser than a millimetre.
  setting.precision =
      kPrecisionMeters * world.game().units_per_meter + 2e-7F * length(setting.agent.position);

  const Tick period = std::max<Tick>(1, world.game().tick_rate / kChecksPerSecond);
  const Tick phase = world.clock() + entity.id;
  if (phase % period == 0) setting.check = phase / period;
  setting.seconds_per_check = static_cast<float>(period) * setting.dt;
  setting.may_look = steering_units_ < kUnitsForSteering && !paths.is_low_on_credit();
  setting.may_search =
      setting.may_look && (setting.check || steering_units_ < kUnitsForPromptSearches);

  Vec2 velocity;
  try {
    // The position of a body that spins goes round its disc, and would never come to rest.
    if (!setting.gap && physics.angular_velocity(entity.body) == 0) {
      setting.goal =
          setting.may_look ? place_for(setting.goal, disc, paths) : setting.goal + disc.offset;
    }
    velocity =
        EntitySteering(setting, paths, world, entity, disc, quarry ? &*quarry : nullptr).run();
  } catch (const nav::OutOfCredit&) {
    velocity = {};  // it stands for this tick
  }
  steering_units_ += units() - units_before;
  return setting.speed > 0 ? velocity / setting.speed : Vec2{};
}

}  // namespace tickbox
