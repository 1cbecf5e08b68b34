#pragma once

#include <memory>
#include <vector>

#include "sim/navigation/ledger.h"
#include "sim/world/entity/entity.h"

namespace tickbox {

class World;

namespace nav {
class Navigator;
}

/// Keeps a navigator in step with a world's static colliders, and steers entities to their goals.
/// Until the first query it holds nothing, and its hooks do nothing.
class Navigation {
 public:
  Navigation();
  Navigation(Navigation&& other) noexcept;
  Navigation& operator=(Navigation&& other) noexcept;
  ~Navigation();

  /// The corners of a way, the last being `to`. Empty if there is none.
  std::vector<Vec2> find_path(World& world, Vec2 from, Vec2 to, float radius, LayerBits mask);
  /// The `move` input that takes an entity along its route. It must have one.
  Vec2 steer(World& world, const Entity& entity);

  /// Call when an entity may be about to change or has just appeared, with the body that it has
  /// now, if any. `reshaped` if the change may be to more of the body than its pose.
  void touch(const Physics& physics, EntityId entity, BodyHandle body, bool reshaped) {
    if (!cache_) return;
    // A reshaped body may have stopped being static, or be about to be static again.
    if (reshaped || !body || physics.kind(body) == BodyKind::kStatic) note(entity, reshaped);
  }
  void begin_tick(const World& world);

  /// All of navigation's state, apart from the entities' routes.
  const nav::Ledger& ledger() const;
  void walk(Archive& archive);
  /// Call once the entities and their bodies have been rewound.
  void rewind(const World& world, const nav::Ledger& ledger);

 private:
  struct Cache;

  void note(EntityId entity, bool reshaped);
  nav::Navigator& navigator(World& world, bool for_goal);

  std::unique_ptr<Cache> cache_;
  nav::Ledger ledger_;               // until the navigator has it
  std::int64_t steering_units_ = 0;  // spent in this tick
};

/// Gives an entity with a controller a goal: `target`, or if that is 0 the point.
void set_goal(World& world, const Entity& entity, EntityId target, Vec2 point);
void clear_goal(World& world, const Entity& entity);
/// Null if it has no goal, or the goal has despawned, or a person has come to own the entity.
const Route* route_of(const World& world, const Entity& entity);

}  // namespace tickbox
