#pragma once

#include <random>
#include <utility>

#include "sim/navigation/navigator.h"

namespace tickbox::nav {

inline std::vector<Obstacle> obstacles_of(ColliderDef collider, Vec2 position, float angle = 0) {
  std::vector<Obstacle> obstacles;
  if (prepare_shape(collider)) return obstacles;
  const auto colliders = std::make_shared<const std::vector<ColliderDef>>(1, collider);
  for (const Piece& piece : make_compound_shape(colliders, 1).pieces) {
    obstacles.push_back(Obstacle::of(piece, {position, Rotation::of(angle)}, collider.filter));
  }
  return obstacles;
}

inline std::vector<Obstacle> obstacles_of(const Aabb& box) {
  ColliderDef collider;
  collider.size = box.high - box.low;
  return obstacles_of(collider, (box.low + box.high) / 2);
}

/// A navigator with no world.
struct Scene {
  explicit Scene(unsigned seed = 0) : random(seed) { navigator.set_payer({&budget}); }

  void add(const std::vector<Obstacle>& obstacles) {
    entities.push_back(obstacles);
    navigator.obstacles().set(static_cast<EntityId>(entities.size()), obstacles);
  }
  std::vector<Obstacle> all() const {
    std::vector<Obstacle> all;
    for (const auto& each : entities) all.insert(all.end(), each.begin(), each.end());
    return all;
  }
  std::vector<Vec2> path(Vec2 from, Vec2 to, float radius) {
    return navigator.find_path({from, to, radius, {}}).corners;
  }

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(random() >> 8) / (1 << 24);
  }
  Vec2 point_within(float reach) { return {between(-reach, reach), between(-reach, reach)}; }

  /// Of any kind, at any angle.
  std::vector<Obstacle> random_shape(Vec2 position, float size) {
    ColliderDef collider;
    collider.shape = static_cast<ShapeKind>(random() % 5);
    collider.size = {between(0.1F, 2) * size, between(0.1F, 2) * size};
    collider.radius = between(0.05F, 0.7F) * size;
    const int points = collider.shape == ShapeKind::kChain ? 4 : 7;
    for (int i = 0; i < points && collider.shape >= ShapeKind::kPolygon; ++i) {
      const Rotation turn = Rotation::of(2 * kPi * static_cast<float>(i) / 7);
      collider.points.push_back(rotate(turn, {between(0.2F, 1.3F) * size, 0}));
    }
    return obstacles_of(collider, position, between(-kPi, kPi));
  }

  std::mt19937 random;
  PhysicsBudget budget;
  Navigator navigator{1};
  std::vector<std::vector<Obstacle>> entities;
};

inline double length_of(Vec2 from, const std::vector<Vec2>& corners) {
  double total = 0;
  for (const Vec2 corner : corners) total += length(std::exchange(from, corner) - corner);
  return total;
}

}  // namespace tickbox::nav
