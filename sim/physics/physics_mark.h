#pragma once

#include "sim/physics/step/physics_state.h"

namespace tickbox {

/// What `Physics::mark` keeps. What changes in every step is copied, and the rest is shared with
/// other marks. The broad phase only finds work, so it is refitted and not kept.
struct PhysicsMark {
  PhysicsCounters counters;
  ImageTree<BodyImage>::Version slots;
  std::size_t slot_count = 0;
  Slot first_free = 0;
  std::vector<Slot> awake;
  std::vector<BodyMotion> awake_motion;  // parallel to `awake`
  decltype(Bodies::characters) characters;
  std::vector<Slot> forced;
  ContactStore::Mark contacts;
  Joints::Mark joints;
  Attachments attachments;
};

}  // namespace tickbox
