#include "sim/physics/step/carry.h"

#include "sim/physics/step/sleep.h"

namespace tickbox {
namespace {

struct Destination {
  Placement placement;
  float turn = 0;  // on the way there, which may be more than half a turn
};

Destination destination_of(const PhysicsState& state, Slot slot) {
  state.budget.spend(Work::kMotion, price::kAwakePiece);
  const Attachment* attachment = state.attachments.find(state.bodies, slot);
  if (attachment == nullptr) {
    const BodyMotion& motion = state.bodies.motion[slot];
    return {{motion.end_pose().position, wrap_angle(motion.angle + motion.delta_angle)},
            motion.delta_angle};
  }
  const Destination parent = destination_of(state, attachment->parent);
  return {placement_of(state.bodies, *attachment, parent.placement), parent.turn};
}

/// Where a dynamic root will go is not known before the solver has run. What it carries keeps the
/// last step's velocity, and looks so short a way ahead that it cannot reach through a wall that
/// is about to stop the root.
void coast(PhysicsState& state, Slot slot) {
  constexpr float kReachMeters = 0.1F;
  BodyMotion& motion = state.bodies.motion[slot];
  const float reach = kReachMeters * state.tuning.meter;
  if (const float way = length(motion.translation); way > reach) motion.translation *= reach / way;
  state.fit(slot);
}

}  // namespace

void carry_attached(PhysicsState& state, bool solved) {
  const Tuning& tuning = state.tuning;
  for (const auto& [entity, attachment] : state.attachments) {
    state.budget.spend(Work::kMotion, price::kAwakePiece * state.serials(attachment.child).count);
    const Slot root = state.attachments.root_of(state.bodies, attachment.child);
    if (!solved && state.bodies.sims[root].dynamic()) {
      coast(state, attachment.child);
      continue;
    }
    const auto [placement, turn] = destination_of(state, attachment.child);
    BodyMotion& motion = state.bodies.motion[attachment.child];
    motion.translation = bounded(placement.position, 2 * tuning.world_edge) - motion.centre;
    motion.delta_angle = turn + wrap_angle(placement.angle - motion.angle - turn);
    motion.velocity = bounded(motion.translation / tuning.dt, tuning.max_speed) + Vec2{};
    motion.angular_velocity = bounded(turn / tuning.dt, tuning.max_angular_speed);
    motion.still_steps = 0;  // it never sleeps, since its parent may wake at any point of a step
    state.fit(attachment.child);
  }
}

void wake_around_attached(PhysicsState& state) {
  for (const auto& [entity, attachment] : state.attachments) {
    if (state.bodies.motion[attachment.child].moves()) wake(state, attachment.child);
  }
}

}  // namespace tickbox
