#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "protocol/wire/sight/blocker_tree.h"
#include "protocol/wire/sight/panorama.h"

namespace tickbox::vision {

/// All that blocks sight in one world. Scenery, other static bodies and the rest have a tree each,
/// so that a door that slides does not cost a map's worth of work. Nor does a wall that is added or
/// changed: a tree leaves a few such entities to the next.
class Blockers {
 public:
  /// After an update it may be another blocker's, or none's.
  using Key = std::uint32_t;
  static constexpr Key kNone = ~Key{0};

  void update(const World& world);

  /// Whether a Panorama can hold them all.
  bool few() const { return few_; }
  /// All of them, if they are `few`.
  std::span<const Quads> quads() const { return quads_; }

  /// Null if there is none.
  const Blocker* find(Key key) const {
    if (key == kNone) return nullptr;
    const std::span<const Blocker> blockers = trees_[key % kKeysPerIndex].blockers();
    const std::size_t index = key / kKeysPerIndex;
    return index < blockers.size() && blockers[index].piece != nullptr ? &blockers[index] : nullptr;
  }

  /// As `BlockerTree::search`, with keys.
  template <class Stop>
  bool search(Vec2 from, Vec2 translation, std::int64_t& steps, Stop stop) const {
    for (Key tree = 0; tree < trees_.size(); ++tree) {
      const auto by_key = [&](std::uint32_t index) { return stop(index * kKeysPerIndex + tree); };
      if (trees_[tree].search(from, translation, steps, by_key)) return true;
    }
    return false;
  }

 private:
  enum Tree : std::uint8_t { kScenery, kStatic, kMoving };
  static constexpr Key kKeysPerIndex = 4;

  void update_scenery(const World& world);
  void list_actors(const World& world);
  void update_quads();

  Tick tick_ = -1;  // of the last update
  std::array<BlockerTree, 3> trees_;
  std::uint64_t revision_ = 0;  // the sum of the trees', when the quads were made
  bool few_ = true;
  std::vector<Quads> quads_;
  std::vector<EntityId> late_scenery_;  // which its own tree lacks
  std::vector<EntityId> blocking_actors_;
  // These keep their memory between updates.
  std::vector<EntityId> were_blocking_;
  std::vector<const Entity*> static_;
  std::vector<const Entity*> moving_;
};

}  // namespace tickbox::vision
