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

}  // namespace

void carry_attached(PhysicsState& state) {
  const Tuning& tuning = state.tuning;
  for (const auto& [entity, attachment] : state.attachments) {
    const auto [placement, turn] = destination_of(state, attachment.child);
    BodyMotion& motion = state.bodies.motion[attachment.child];
    motion.translation = bounded(placement.position, 2 * tuning.world_edge) - motion.centre;
    motion.delta_angle = turn + wrap_angle(placement.angle - motion.angle - turn);
    motion.velocity = bounded(motion.translation / tuning.dt, tuning.max_speed) + Vec2{};
    motion.angular_velocity = bounded(turn / tuning.dt, tuning.max_angular_speed);
    motion.still_steps = 0;  // it never sleeps, since its parent may wake at any point of a step
    state.budget.spend(Work::kMotion, price::kAwakePiece * state.serials(attachment.child).count);
    state.fit(attachment.child);
  }
}

void wake_around_attached(PhysicsState& state) {
  for (const auto& [entity, attachment] : state.attachments) {
    if (state.bodies.motion[attachment.child].moves()) wake(state, attachment.child);
  }
}

}  // namespace tickbox
