#include "protocol/wire/sight/blocker_tree.h"

#include <algorithm>

namespace tickbox::vision {

bool blocks_sight(const World& world, const Entity& entity) {
  const std::shared_ptr<const CompoundShape>& shape = world.physics().compound(entity.body);
  return shape && std::ranges::any_of(shape->pieces, [&](const Piece& piece) {
           return blocks_sight(world, entity, piece);
         });
}

std::vector<const Entity*> BlockerTree::update(const World& world,
                                               std::span<const Entity* const> entities,
                                               std::size_t most_left) {
  const Physics& physics = world.physics();
  const auto unchanged = [&](const Entity& entity, const Source& source) {
    return entity.description_changed == source.description_changed &&
           physics.position(entity.body) == source.position &&
           physics.angle(entity.body) == source.angle &&
           physics.compound(entity.body) == source.shape;
  };
  std::vector<const Entity*> left;
  std::vector<EntityId> gone;
  auto next = entities.begin();
  for (Source& source : sources_) {
    if (!source.shape) continue;
    while (next != entities.end() && (*next)->id < source.entity) left.push_back(*next++);
    if (next != entities.end() && (*next)->id == source.entity && unchanged(**next, source)) {
      ++next;
    } else {
      source.shape = nullptr;
      gone.push_back(source.entity);
    }
  }
  left.insert(left.end(), next, entities.end());
  struck_out_ += gone.size();
  if (left.size() > most_left || 2 * struck_out_ > sources_.size()) {
    rebuild(world, entities);
    return {};
  }
  if (!gone.empty()) strike_out(gone);
  return left;
}

void BlockerTree::strike_out(std::span<const EntityId> entities) {
  ++revision_;
  for (Blocker& blocker : blockers_) {
    if (std::ranges::binary_search(entities, blocker.entity)) blocker.piece = nullptr;
  }
}

void BlockerTree::rebuild(const World& world, std::span<const Entity* const> entities) {
  const Physics& physics = world.physics();
  ++revision_;
  struck_out_ = 0;
  sources_.clear();
  blockers_.clear();
  nodes_.clear();
  for (const Entity* entity : entities) {
    const Source& source = sources_.emplace_back(
        Source{entity->id, entity->description_changed, physics.position(entity->body),
               physics.angle(entity->body), physics.compound(entity->body)});
    const Pose pose{source.position, Rotation::of(source.angle)};
    for (const Piece& piece : source.shape->pieces) {
      if (!blocks_sight(world, *entity, piece)) continue;
      const Aabb box = bounds(piece.shape, pose);
      const float skin = skin_at(world.game(), max(box.high, -box.low));
      blockers_.push_back({grown(box, 2 * skin), pose, &piece, entity->id});
    }
  }
  batches_.assign((blockers_.size() + 3) / 4, {});
  if (!blockers_.empty()) build(0, static_cast<std::uint32_t>(blockers_.size()));
}

Aabb BlockerTree::build_leaf(std::uint32_t first, std::uint32_t last) {
  Aabb whole = blockers_[first].box;
  for (std::uint32_t i = first; i < last; ++i) {
    const Aabb& box = blockers_[i].box;
    Batch& batch = batches_[i / 4];
    batch.x[i % 4] = (box.low.x + box.high.x) / 2;
    batch.y[i % 4] = (box.low.y + box.high.y) / 2;
    batch.half_width[i % 4] = (box.high.x - box.low.x) / 2;
    batch.half_height[i % 4] = (box.high.y - box.low.y) / 2;
    whole = merged(whole, box);
  }
  nodes_.push_back({whole, first / 4, static_cast<std::uint8_t>((last - first + 3) / 4)});
  return whole;
}

Aabb BlockerTree::build(std::uint32_t first, std::uint32_t last) {
  if (last - first <= kLeafBlockers) return build_leaf(first, last);
  const auto twice_centre = [](const Blocker& blocker) {
    return blocker.box.low + blocker.box.high;
  };
  Aabb centres = around(twice_centre(blockers_[first]), 0);
  for (std::uint32_t i = first + 1; i < last; ++i) {
    centres = merged(centres, around(twice_centre(blockers_[i]), 0));
  }
  const bool in_y = centres.high.y - centres.low.y > centres.high.x - centres.low.x;
  const std::uint32_t middle = first + (last - first) / 8 * 4;  // between batches
  std::nth_element(blockers_.begin() + first, blockers_.begin() + middle, blockers_.begin() + last,
                   [&](const Blocker& a, const Blocker& b) {
                     return in_y ? twice_centre(a).y < twice_centre(b).y
                                 : twice_centre(a).x < twice_centre(b).x;
                   });

  const std::size_t at = nodes_.size();
  nodes_.emplace_back();
  const Aabb low = build(first, middle);
  const auto second = static_cast<std::uint32_t>(nodes_.size());
  const Aabb box = merged(low, build(middle, last));
  nodes_[at] = {box, second, 0, in_y};
  return box;
}

}  // namespace tickbox::vision
