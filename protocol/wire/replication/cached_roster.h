#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/json/writer.h"
#include "sim/world/world.h"

namespace tickbox {

/// A snapshot's `players`: when they last changed, and their JSON.
class CachedRoster {
 public:
  /// The last refresh was at the tick `since`, or is −1.
  void refresh(const World& world, Tick since);

  /// The tick of the refresh that last found a change.
  Tick changed() const { return changed_; }
  /// The players' entities, in id order.
  std::span<const EntityId> entities() const { return entities_; }
  /// A player whose entity is among `hidden`, which is sorted, is written as if it had none.
  void write(JsonWriter& json, std::span<const EntityId> hidden) const;

 private:
  /// Where a player's `entity` is in the text.
  struct Mention {
    EntityId entity = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::string text_;
  Tick changed_ = 0;
  std::size_t player_count_ = 0;
  std::vector<Mention> mentions_;
  std::vector<EntityId> entities_;
};

}  // namespace tickbox
