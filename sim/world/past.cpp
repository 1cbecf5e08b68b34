#include "sim/world/past.h"

namespace tickbox {

std::vector<PosedBody> bodies_in_past(const World& world, Tick age) {
  const std::span<const PoseHistory::Sample> samples = world.history().poses(age);
  std::vector<PosedBody> bodies;
  bodies.reserve(samples.size());
  for (const PoseHistory::Sample& sample : samples) {
    const Entity* entity = world.entity(sample.entity);
    if (entity == nullptr || !entity->alive()) continue;
    bodies.push_back({entity->body, {sample.position, Rotation::of(sample.angle)}});
  }
  return bodies;
}

}  // namespace tickbox
