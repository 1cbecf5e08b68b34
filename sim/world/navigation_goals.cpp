// Connects an entity's route to the steering.

#include "sim/navigation/steering.h"
#include "sim/world/navigation.h"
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

struct Disc {
  float radius = 0;
  Filter filter{0, 0};
  bool solid = false;
};

/// Of its solid colliders, or of its sensors if it has nothing else.
Disc disc_of(const Physics& physics, BodyHandle body) {
  // A character slides off corners and does not turn by itself, so a box fits where its sides do.
  const bool square = physics.kind(body) == BodyKind::kCharacter;
  const std::vector<Piece>& pieces = physics.compound(body)->pieces;
  physics.budget().charge(Work::kNavigation, 4 * pieces.size());
  Disc disc{.solid = !std::ranges::all_of(pieces, &Piece::sensor)};
  for (const Piece& piece : pieces) {
    if (piece.sensor && disc.solid) continue;
    const Filter filter = physics.filter(body, piece.collider);
    disc.filter = {disc.filter.layer | filter.layer, disc.filter.mask | filter.mask};
    for (const Vec2 vertex : std::span(piece.shape.vertices).first(piece.shape.count)) {
      const float reach =
          square ? std::max(std::abs(vertex.x), std::abs(vertex.y)) : length(vertex);
      disc.radius = std::max(disc.radius, reach + piece.shape.radius);
    }
  }
  if (pieces.empty()) disc.filter = {};
  return disc;
}

nav::Agent agent_of(const World& world, const Entity& entity, const Disc& disc) {
  const Physics& physics = world.physics();
  return {entity.id,   physics.position(entity.body), physics.velocity(entity.body), disc.radius,
          disc.filter, route_of(world, entity)};
}

class EntitySteering final : public nav::Steering {
 public:
  EntitySteering(const Setting& setting, nav::Navigator& navigator, World& world,
                 const Entity& entity, const Disc& disc)
      : Steering(setting, navigator), world_(world), entity_(entity), disc_(disc) {}

 private:
  Route& edit_route() override { return *world_.edit(entity_).control->route; }

  std::vector<nav::Agent> agents_within(float distance) override {
    std::vector<nav::Agent> agents;
    if (!disc_.solid) return agents;
    const Physics& physics = world_.physics();
    for (const EntityId id :
         physics.overlap(world_.position(entity_), distance, disc_.filter.mask)) {
      const Entity& other = *world_.entity(id);
      const BodyKind kind = physics.kind(other.body);
      const bool willed = kind == BodyKind::kCharacter ||
                          (kind != BodyKind::kStatic && other.controller() != nullptr);
      if (id == entity_.id || !willed) continue;
      physics.budget().charge(Work::kNavigation, kUnitsPerNeighbour);
      const Disc disc = disc_of(physics, other.body);
      if (disc.solid && meets(disc.filter, disc_.filter)) {
        agents.push_back(agent_of(world_, other, disc));
      }
    }
    return agents;
  }

  World& world_;
  const Entity& entity_;
  Disc disc_;
};

}  // namespace

void set_goal(World& world, const Entity& entity, EntityId target, Vec2 point) {
  const Route* old = route_of(world, entity);
  if (old != nullptr && old->target == target && old->point == point) return;
  // The plan stays, since a rule may move the goal a little in every tick.
  std::unique_ptr<Route>& route = world.edit(entity).control->route;
  if (old == nullptr) route = std::make_unique<Route>();
  route->target = target;
  route->point = point;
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

  const Disc disc = disc_of(physics, entity.body);
  const Character* character = physics.character(entity.body);
  nav::Steering::Setting setting{.agent = agent_of(world, entity, disc),
                                 .speed = controller.speed.value_or(0),
                                 .acceleration = controller.acceleration,
                                 .blocked = character != nullptr && character->blocked,
                                 .goal = route->point,
                                 .dt = 1 / static_cast<float>(world.game().tick_rate),
                                 .check = {}};
  if (const Entity* target = world.entity(route->target)) {
    setting.goal = physics.position(target->body);
    const Disc body = disc_of(physics, target->body);
    if (body.solid && meets(body.filter, disc.filter)) {
      if (physics.kind(target->body) == BodyKind::kStatic) {
        setting.enough = 1.1F * (disc.radius + body.radius);
      } else if (disc.solid) {
        setting.contact = disc.radius + body.radius;
      }
    }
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
    velocity = EntitySteering(setting, paths, world, entity, disc).run();
  } catch (const nav::OutOfCredit&) {
    velocity = {};  // it stands for this tick
  }
  steering_units_ += units() - units_before;
  return setting.speed > 0 ? velocity / setting.speed : Vec2{};
}

}  // namespace tickbox
