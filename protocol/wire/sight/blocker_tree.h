#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/world/world.h"

namespace tickbox::vision {

/// How far shapes near this point may miss each other and still count as touching: a millimetre,
/// or more where floats are coarser than that.
inline float skin_at(const Game& game, Vec2 point) {
  return 1e-3F * game.units_per_meter + 5e-7F * (std::abs(point.x) + std::abs(point.y));
}

/// Whether a piece of a living entity is on a layer that blocks sight.
inline bool blocks_sight(const World& world, const Entity& entity, const Piece& piece) {
  const LayerBits layer = world.physics().filter(entity.body, piece.collider).layer;
  return (layer & world.game().players.sight_blockers) != 0;
}
bool blocks_sight(const World& world, const Entity& entity);

/// A convex piece that blocks sight.
struct Blocker {
  Aabb box;
  Pose pose;
  const Piece* piece = nullptr;  // null once it is struck out
  EntityId entity = 0;
};

/// The blockers of some entities, in a tree of boxes. The physics' own grids would do, but a search
/// of those spends its budget, and may refit them.
class BlockerTree {
 public:
  /// Strikes out the blockers of those that are no longer among `entities`, which are in id order,
  /// or have changed. Returns the entities that it lacks, for a smaller tree to hold. If those are
  /// more than `most_left`, or half of it is struck out, it is built again and lacks none.
  std::vector<const Entity*> update(const World& world, std::span<const Entity* const> entities,
                                    std::size_t most_left);

  std::span<const Blocker> blockers() const { return blockers_; }
  /// Counts the changes to its blockers.
  std::uint64_t revision() const { return revision_; }

  /// Offers `stop` the index of each blocker whose box the segment crosses, roughly in order from
  /// its start, until that returns true. Each box, or batch of four, costs a step, and it ends when
  /// none is left.
  template <class Stop>
  bool search(Vec2 from, Vec2 translation, std::int64_t& steps, Stop stop) const;

 private:
  /// What an entity's blockers were made from.
  struct Source {
    EntityId entity = 0;
    Tick description_changed = 0;
    Vec2 position;
    float angle = 0;
    std::shared_ptr<const CompoundShape> shape;  // which keeps the pieces alive; null if struck out
  };

  static constexpr std::uint32_t kLeafBlockers = 16;

  /// A node's first child follows it.
  struct Node {
    Aabb box;
    std::uint32_t index = 0;   // of a leaf's first batch, or else of the second child
    std::uint8_t batches = 0;  // of a leaf
    bool split_in_y = false;
  };

  /// The boxes of four blockers in a row. A lane with no blocker has a negative size.
  struct Batch {
    Float4 x{};
    Float4 y{};
    Float4 half_width{-1e30F, -1e30F, -1e30F, -1e30F};
    Float4 half_height{};
  };

  void strike_out(std::span<const EntityId> entities);
  void rebuild(const World& world, std::span<const Entity* const> entities);
  Aabb build_leaf(std::uint32_t first, std::uint32_t last);
  Aabb build(std::uint32_t first, std::uint32_t last);

  std::vector<Source> sources_;
  std::vector<Blocker> blockers_;
  std::vector<Batch> batches_;
  std::vector<Node> nodes_;
  std::size_t struck_out_ = 0;  // of the sources
  std::uint64_t revision_ = 0;
};

template <class Stop>
bool BlockerTree::search(Vec2 from, Vec2 translation, std::int64_t& steps, Stop stop) const {
  if (nodes_.empty()) return false;
  const Aabb reach = swept({from, from}, translation);
  const Vec2 spread{std::abs(translation.y), std::abs(translation.x)};
  const auto crosses = [&](const Aabb& box) {
    const float aside = cross(translation, (box.low - from) + (box.high - from));
    return overlaps(box, reach) && std::abs(aside) <= dot(spread, box.high - box.low);
  };

  const Vec2 half = translation / 2;
  const Vec2 middle = from + half;
  const auto crossed_lanes = [&](const Batch& batch) {
    const Float4 x = batch.x - middle.x;
    const Float4 y = batch.y - middle.y;
    const auto within = [](Float4 offset, Float4 most) {
      return (offset <= most) & (-offset <= most);
    };
    return static_cast<std::uint32_t>(move_mask(
        within(x, batch.half_width + spread.y / 2) & within(y, batch.half_height + spread.x / 2) &
        within(translation.x * y - translation.y * x,
               spread.x * batch.half_width + spread.y * batch.half_height)));
  };

  std::array<std::uint32_t, 32> waiting;  // NOLINT(*-member-init): the tree is balanced
  std::size_t count = 0;
  for (std::uint32_t at = 0; --steps >= 0;) {
    const Node& node = nodes_[at];
    if (crosses(node.box)) {
      if (node.batches == 0) {
        const bool backward = (node.split_in_y ? translation.y : translation.x) < 0;
        waiting[count++] = backward ? at + 1 : node.index;
        at = backward ? node.index : at + 1;
        continue;
      }
      std::uint32_t lanes = 0;
      for (std::uint32_t i = 0; i < node.batches; ++i) {
        lanes |= crossed_lanes(batches_[node.index + i]) << (4 * i);
      }
      steps -= node.batches;
      for (; lanes != 0; lanes &= lanes - 1) {
        if (stop(4 * node.index + static_cast<std::uint32_t>(std::countr_zero(lanes)))) return true;
      }
    }
    if (count == 0) break;
    at = waiting[--count];
  }
  return false;
}

}  // namespace tickbox::vision
