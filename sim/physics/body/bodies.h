#pragma once

#include <optional>
#include <vector>

#include "sim/collision/proxy.h"
#include "sim/physics/body/character.h"
#include "sim/physics/body/shape_cache.h"
#include "sim/state/node_pool.h"

namespace tickbox {

/// The part of a body that changes in every step. It fills one cache line.
struct alignas(64) BodyMotion : Sweep {
  Vec2 velocity;
  float angular_velocity = 0;
  Vec2 acceleration;  // from gravity and forces
  std::uint32_t still_steps = 0;

  bool moves() const { return translation != Vec2{} || delta_angle != 0; }
};

/// The part of a body that a step reads. The mass and extents are derived from the BodyConfig.
struct BodySim {
  EntityId entity = 0;  // 0 in a free slot
  ProxyId first_proxy = 0;
  std::uint32_t awake_index = 0;   // in `Bodies::awake`, counting from 1; 0 if not awake
  std::uint32_t solver_index = 0;  // in SolverBodies during a step; 0 if unconstrained
  BodyKind kind = BodyKind::kStatic;
  bool bullet = false;
  bool damped = false;
  bool sliced = false;     // during a step: it belongs to the group that takes it in slices
  float inverse_mass = 0;  // 0 unless dynamic
  float inverse_inertia = 0;
  float min_extent = 0;  // the smallest inner radius of its solid pieces
  float max_extent = 0;  // the largest of its proxies' extents
  std::uint64_t config_digest = 0;

  bool awake() const { return awake_index != 0; }
  bool dynamic() const { return kind == BodyKind::kDynamic; }
};

/// The properties that a body was defined with or has been given since.
struct BodyConfig {
  const SharedShape* shape = nullptr;
  std::uint32_t first_serial = 0;  // of its proxies
  std::uint32_t generation = 0;
  Slot next_free = 0;  // in a free slot
  bool fixed_rotation = false;
  bool own_colliders = false;      // one has been edited, so the list is no longer shared
  std::optional<LayerBits> layer;  // replaces that of every collider
  std::optional<LayerBits> mask;
  float mass_override = 0;
  float linear_damping = 0;
  float angular_damping = 0;
  float gravity_scale = 1;
  Vec2 force;

  const std::vector<Piece>& pieces() const { return shape->compound->pieces; }
  /// The piece that has this serial, which must be enabled.
  const Piece& piece(std::uint32_t serial) const {
    return *shape->compound->find_piece(serial - first_serial);
  }
  /// What its colliders count for in memory, in pieces.
  std::size_t weight() const {
    const CompoundShape& compound = *shape->compound;
    return compound.numbered_pieces + (own_colliders ? points_in(compound.colliders) : 0);
  }
  float mass() const {
    if (mass_override > 0) return mass_override;
    return shape->compound->mass > 0 ? shape->compound->mass : 1;
  }
  Filter filter(std::uint32_t collider) const {
    const Filter own = (*shape->compound->colliders)[collider].filter;
    return {layer.value_or(own.layer), mask.value_or(own.mask)};
  }
};

struct CharacterBody {
  Slot slot = 0;
  Character state;
  Vec2 desired_velocity;  // in this step, before any collision
};

/// Every body, in arrays indexed by Slot.
struct Bodies {
  std::vector<BodyMotion> motion{1};
  std::vector<BodySim> sims{1};
  std::vector<BodyConfig> configs{1};
  Slot first_free = 0;  // heads a list that is linked by `BodyConfig::next_free`

  /// The awake set, in no defined order. A static body is never awake, and a character always is.
  std::vector<Slot> awake;
  PooledMap<EntityId, CharacterBody> characters;
};

template <class Walker>
void walk(Walker& walker, BodyMotion& motion) {
  walker.field("position", motion.centre);
  walker.field("angle", motion.angle);
  walker.field("velocity", motion.velocity);
  walker.field("angular_velocity", motion.angular_velocity);
  walker.field("still_steps", motion.still_steps);
}

/// Walks everything but the shape, which bodies share.
template <class Walker>
void walk(Walker& walker, BodySim& sim, BodyConfig& config) {
  walker.field("body", sim.kind);
  walker.field("bullet", sim.bullet);
  walker.field("first_serial", config.first_serial);
  walker.field("fixed_rotation", config.fixed_rotation);
  walk_optional(walker, "has_layer", config.layer,
                [&](auto& bits) { walker.field("layer", bits); });
  walk_optional(walker, "has_mask", config.mask, [&](auto& bits) { walker.field("mask", bits); });
  walker.field("mass", config.mass_override);
  walker.field("linear_damping", config.linear_damping);
  walker.field("angular_damping", config.angular_damping);
  walker.field("gravity_scale", config.gravity_scale);
  walker.field("force", config.force);
  if (walker.version() >= 2) walker.field("own_colliders", config.own_colliders);
}

}  // namespace tickbox
