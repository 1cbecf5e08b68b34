#include "sim/navigation/obstacle_index.h"

#include <utility>

namespace tickbox::nav {
namespace {

constexpr std::size_t kBranchEntries = 16;
constexpr double kLeastBranchSize = 1e-3;
constexpr std::size_t kMaxChanges = 1024;
constexpr std::size_t kMaxBoxes = 16;

Point centre_of(const Aabb& box) { return (widen(box.low) + widen(box.high)) * 0.5; }

bool fits_a_quadrant(const Square& square, const Aabb& box) {
  const Point size = widen(box.high) - widen(box.low);
  return std::max(size.x, size.y) <= square.size / 4 && square.contains(centre_of(box));
}

}  // namespace

void ObstacleIndex::insert(Branch& branch, const Square& square, Entry& entry) {
  ++branch.count;
  if (branch.children && fits_a_quadrant(square, entry.obstacle.box)) {
    const unsigned quadrant = square.quadrant_of(centre_of(entry.obstacle.box));
    return insert((*branch.children)[quadrant], square.quadrant(quadrant), entry);
  }
  entry.slot = branch.entries.size();
  branch.entries.push_back(&entry);
  if (branch.children || branch.count <= kBranchEntries || square.size < kLeastBranchSize) return;
  branch.children = std::make_unique<std::array<Branch, 4>>();
  branch.count = 0;
  for (Entry* each : std::exchange(branch.entries, {})) insert(branch, square, *each);
}

void ObstacleIndex::remove(Branch& branch, const Square& square, const Entry& entry) {
  if (--branch.count == 0) {
    branch = {};
  } else if (branch.children && fits_a_quadrant(square, entry.obstacle.box)) {
    const unsigned quadrant = square.quadrant_of(centre_of(entry.obstacle.box));
    remove((*branch.children)[quadrant], square.quadrant(quadrant), entry);
  } else {
    branch.entries.back()->slot = entry.slot;
    branch.entries[entry.slot] = branch.entries.back();
    branch.entries.pop_back();
  }
}

void ObstacleIndex::set(EntityId entity, std::span<const Obstacle> obstacles) {
  std::vector<Entry>& entries = entities_[entity];

  // When one tile of a chunk goes, the obstacles before it and after it stay as they are.
  std::size_t first = 0;
  std::size_t old_end = entries.size();
  std::size_t new_end = obstacles.size();
  while (first < std::min(old_end, new_end) && entries[first].obstacle == obstacles[first]) ++first;
  while (first < std::min(old_end, new_end) &&
         entries[old_end - 1].obstacle == obstacles[new_end - 1]) {
    --old_end;
    --new_end;
  }
  if (first == old_end && first == new_end && !entries.empty()) return;
  for (std::size_t i = first; i < old_end; ++i) {
    digest_ -= entries[i].obstacle.digest();
    note_change(entries[i].obstacle.box);
    const Filter filter = entries[i].obstacle.filter;
    if (--filters_[{filter.layer, filter.mask}] == 0) filters_.erase({filter.layer, filter.mask});
  }
  for (std::size_t i = first; i < new_end; ++i) {
    digest_ += obstacles[i].digest();
    note_change(obstacles[i].box);
    ++filters_[{obstacles[i].filter.layer, obstacles[i].filter.mask}];
  }

  for (const Entry& entry : entries) remove(root_, world_, entry);
  entries = std::vector<Entry>(obstacles.size());
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    entries[i].obstacle = obstacles[i];
    insert(root_, world_, entries[i]);
  }
  if (entries.empty()) entities_.erase(entity);
}

bool ObstacleIndex::any_meets(Filter filter) const {
  return std::ranges::any_of(filters_, [filter](const auto& each) {
    return meets(filter, {each.first.first, each.first.second});
  });
}

void ObstacleIndex::note_change(const Aabb& box) {
  if (changes_.size() == kMaxChanges) {
    forgotten_changes_ += kMaxChanges / 2;
    changes_.erase(changes_.begin(), changes_.begin() + kMaxChanges / 2);
  }
  changes_.push_back(box);
}

std::vector<Aabb> ObstacleIndex::changes_since(std::uint64_t& seen) const {
  const std::uint64_t first = std::exchange(seen, forgotten_changes_ + changes_.size());
  if (first < forgotten_changes_) return {world_.bounds(0)};
  // Changes that follow each other tend to be near each other.
  const auto count = static_cast<std::size_t>(seen - first);
  const std::size_t run = count / kMaxBoxes + 1;
  std::vector<Aabb> boxes;
  for (std::size_t i = 0; i < count; ++i) {
    const Aabb& box = changes_[changes_.size() - count + i];
    if (i % run == 0) boxes.push_back(box);
    boxes.back() = merged(boxes.back(), box);
  }
  return boxes;
}

template <class Visit>
bool ObstacleIndex::search(const Branch& branch, const Square& square, const Aabb& box,
                           Visit& visit) {
  for (const Entry* entry : branch.entries) {
    if (overlaps(entry->obstacle.box, box) && visit(entry->obstacle)) return true;
  }
  for (unsigned i = 0; branch.children && i < 4; ++i) {
    const Square quadrant = square.quadrant(i);
    if (overlaps(quadrant.bounds(quadrant.size / 4), box) &&
        search((*branch.children)[i], quadrant, box, visit)) {
      return true;
    }
  }
  return false;
}

std::vector<const Obstacle*> ObstacleIndex::near(const Aabb& box) const {
  std::vector<const Obstacle*> found;
  const auto keep = [&](const Obstacle& obstacle) { return found.push_back(&obstacle), false; };
  search(root_, world_, box, keep);
  return found;
}

bool ObstacleIndex::is_crowded(const Aabb& box, int most) const {
  const auto count = [&](const Obstacle& obstacle) {
    const int weight = obstacle.radius > 0 ? 4 : 1;  // a round end makes many corners
    for (std::uint32_t i = 0; i < obstacle.count; ++i) {
      if (contains(box, around(obstacle.vertices[i], 0))) most -= weight;
    }
    return most < 0;
  };
  return search(root_, world_, box, count);
}

}  // namespace tickbox::nav
