#include "sim/world/navigation.h"

#include "sim/navigation/navigator.h"
#include "sim/world/world.h"

namespace tickbox {
namespace {

/// A list of touched entities that is this long is worked off without waiting for a query.
constexpr std::size_t kMaxTouched = 4096;

}  // namespace

struct Navigation::Cache {
  struct Touch {
    EntityId entity = 0;
    bool reshaped = false;
  };
  /// Where a static body was when its obstacles were made.
  struct Placement {
    Vec2 position;
    float angle = 0;
  };

  explicit Cache(float units_per_meter) : navigator(units_per_meter) {}

  void update(const World& world, Touch touch) {
    const Physics& physics = world.physics();
    const Entity* entity = world.entity(touch.entity);
    std::vector<nav::Obstacle> obstacles;
    if (entity == nullptr || !entity->alive() || physics.kind(entity->body) != BodyKind::kStatic) {
      if (placements.erase(touch.entity) == 0) return;
    } else {
      const BodyHandle body = entity->body;
      const Placement now{physics.position(body), physics.angle(body)};
      const auto bits = [](Placement p) { return std::bit_cast<std::array<std::uint32_t, 3>>(p); };
      if (bits(std::exchange(placements[touch.entity], now)) == bits(now) && !touch.reshaped)
        return;
      const Pose pose{now.position, Rotation::of(now.angle)};
      for (const Piece& piece : physics.compound(body)->pieces) {
        if (piece.sensor) continue;
        obstacles.push_back(nav::Obstacle::of(piece, pose, physics.filter(body, piece.collider)));
      }
    }
    navigator.obstacles().set(touch.entity, obstacles);
  }

  void catch_up(const World& world) {
    for (const Touch touch : touched) update(world, touch);
    touched.clear();
  }

  nav::Navigator navigator;
  std::map<EntityId, Placement> placements;
  std::vector<Touch> touched;
};

Navigation::Navigation() = default;
Navigation::Navigation(Navigation&& other) noexcept = default;
Navigation& Navigation::operator=(Navigation&& other) noexcept = default;
Navigation::~Navigation() = default;

void Navigation::note(EntityId entity, bool reshaped) {
  std::vector<Cache::Touch>& touched = cache_->touched;
  if (touched.empty() || touched.back().entity != entity) touched.push_back({entity});
  touched.back().reshaped |= reshaped;
}

void Navigation::begin_tick(const World& world) {
  steering_units_ = 0;
  if (!cache_) return;
  cache_->navigator.begin_tick();
  if (cache_->touched.size() > kMaxTouched) cache_->catch_up(world);
}

nav::Navigator& Navigation::navigator(World& world, bool for_goal) {
  if (!cache_) {
    auto cache = std::make_unique<Cache>(world.game().units_per_meter);
    for (const Entity* entity : world.all_entities()) cache->update(world, {entity->id, true});
    cache->navigator.set_ledger(std::exchange(ledger_, {}));
    cache_ = std::move(cache);
  }
  cache_->catch_up(world);
  const nav::Payer::Kind kind = for_goal                  ? nav::Payer::kGoal
                                : world.instigator() != 0 ? nav::Payer::kMessage
                                                          : nav::Payer::kRule;
  cache_->navigator.set_payer({&world.physics().budget(), world.tick(), kind});
  return cache_->navigator;
}

std::vector<Vec2> Navigation::find_path(World& world, Vec2 from, Vec2 to, float radius,
                                        LayerBits mask) {
  std::vector<Vec2> corners = navigator(world, /*for_goal=*/false)
                                  .find_path({from, to, radius, {kAllLayers, mask}})
                                  .corners;
  if (!corners.empty() && corners.back() != to) corners.push_back(to);
  return corners;
}

const nav::Ledger& Navigation::ledger() const {
  return cache_ ? cache_->navigator.ledger() : ledger_;
}

void Navigation::walk(Archive& archive) {
  // A restore is into a new world, which has no navigator yet.
  nav::Ledger walked = ledger();
  walked.walk(archive);
  if (archive.restoring()) ledger_ = walked;
}

void Navigation::rewind(const World& world, const nav::Ledger& ledger) {
  if (cache_) {
    cache_->navigator.set_ledger(ledger);
  } else {
    ledger_ = ledger;
  }
  begin_tick(world);
}

}  // namespace tickbox
