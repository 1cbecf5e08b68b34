#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sim/navigation/obstacle.h"

namespace tickbox::nav {

/// Every obstacle, in a loose quadtree. The tree's shape depends on history, and no answer does.
class ObstacleIndex {
 public:
  explicit ObstacleIndex(const Square& world) : world_(world) {}

  /// Replaces an entity's obstacles.
  void set(EntityId entity, std::span<const Obstacle> obstacles);

  const Square& world() const { return world_; }
  std::size_t size() const { return root_.count; }
  /// Of all the obstacles.
  std::uint64_t digest() const { return digest_; }

  /// Whether any obstacle collides with this. It takes a test for each of `filter_count`.
  bool any_meets(Filter filter) const;
  std::size_t filter_count() const { return filters_.size(); }

  /// The obstacles whose boxes overlap `box`, in no defined order.
  std::vector<const Obstacle*> near(const Aabb& box) const;
  /// Whether more than `most` vertices are in the box.
  bool is_crowded(const Aabb& box, int most) const;

  /// A few boxes that hold all changes since the call that last set `seen`. If that is too
  /// long ago, the whole world.
  std::vector<Aabb> changes_since(std::uint64_t& seen) const;

 private:
  struct Entry {
    Obstacle obstacle;
    std::size_t slot = 0;  // in its branch
  };
  /// It holds the entries that have their centre in its square, and are too large for a child.
  struct Branch {
    std::vector<Entry*> entries;
    std::unique_ptr<std::array<Branch, 4>> children;
    std::size_t count = 0;  // with its children's
  };

  static void insert(Branch& branch, const Square& square, Entry& entry);
  static void remove(Branch& branch, const Square& square, const Entry& entry);
  /// Stops, and returns true, once `visit` does.
  template <class Visit>
  static bool search(const Branch& branch, const Square& square, const Aabb& box, Visit& visit);
  void note_change(const Aabb& box);

  Square world_;
  std::map<EntityId, std::vector<Entry>> entities_;
  std::map<std::pair<LayerBits, LayerBits>, std::size_t> filters_;  // how many have each
  Branch root_;
  std::uint64_t digest_ = 0;
  std::vector<Aabb> changes_;
  std::uint64_t forgotten_changes_ = 0;
};

}  // namespace tickbox::nav
