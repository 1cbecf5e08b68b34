#include "sim/physics/step/curved_contact.h"

namespace tickbox {
namespace {

// A free body is left out, because the contact itself may be about to stop its turn.
bool turns_face(const PhysicsState& state, const Proxy& proxy, Vec2 outward) {
  constexpr float kLeastTurn = 0.005F;
  const BodyMotion& motion = state.bodies.motion[proxy.body];
  const Convex& shape = proxy.piece->shape;
  if (std::abs(motion.delta_angle) < kLeastTurn || shape.count == 1) return false;
  const bool steady = proxy.kind == BodyKind::kKinematic || state.pass == Pass::kSlice ||
                      !state.joints.of(proxy.body).empty();
  return steady && has_face(shape, unrotate(motion.rotation, outward));
}

}  // namespace

bool aim_at_mid_turn(const PhysicsState& state, const Proxy& a, const Proxy& b,
                     Constraint& constraint) {
  const Vec2 normal = {constraint.axis[0], constraint.axis[1]};
  const bool of_a = turns_face(state, a, normal);
  const bool of_b = turns_face(state, b, -normal);
  if (!of_a && !of_b) return false;

  // Of two faces that lie on each other, the heavier body's leads.
  const Bodies& bodies = state.bodies;
  const bool a_leads =
      of_a && (!of_b || bodies.sims[a.body].inverse_mass <= bodies.sims[b.body].inverse_mass);
  const BodyMotion& face = bodies.motion[(a_leads ? a : b).body];
  const BodyMotion& rider = bodies.motion[(a_leads ? b : a).body];
  const Vec2 aimed = rotate(Rotation::of(face.delta_angle / 2), normal);
  const Vec2 offset = rider.centre - face.centre;
  const Vec2 halfway = offset + (rider.translation - face.translation) / 2;

  // The rider's own arms turn with the normal, so they stay as they are.
  const std::size_t side = a_leads ? 0 : 1;
  const float slid = cross(halfway, aimed) - cross(offset, normal);
  constraint.axis = Float4{aimed.x, aimed.y, constraint.axis[2], constraint.axis[3]};
  constraint.arms[side] += slid;
  constraint.arms[side + 2] += slid;
  return true;
}

// Each side touches either with a face, or with a corner that is rounded by the shape's radius.
void aim_at_mid_roll(const PhysicsState& state, const Proxy& a, const Proxy& b, Vec2 arm,
                     Constraint& constraint) {
  constexpr float kMaxRoll = 0.1F;  // in radians; a faster turn is over too soon to be steady
  const BodyMotion& motion_a = state.bodies.motion[a.body];
  const BodyMotion& motion_b = state.bodies.motion[b.body];
  const Convex& shape_a = a.piece->shape;
  const Convex& shape_b = b.piece->shape;
  const float half = state.tuning.dt / 2;
  const float turn_a = motion_a.angular_velocity * half;
  const float turn_b = motion_b.angular_velocity * half;
  const Vec2 moved = (motion_b.velocity - motion_a.velocity) * half;
  const Vec2 normal = {constraint.axis[0], constraint.axis[1]};
  const Vec2 offset = motion_b.centre - motion_a.centre;

  const Vec2 corner_a = arm - normal * shape_a.radius;
  const Vec2 corner_b = arm - offset + normal * shape_b.radius;
  const Vec2 swing_a = perpendicular(corner_a) * turn_a;
  const Vec2 swing_b = perpendicular(corner_b) * turn_b;
  const bool face_a = has_face(shape_a, unrotate(motion_a.rotation, normal));
  const bool face_b = !face_a && has_face(shape_b, unrotate(motion_b.rotation, -normal));
  const float radii = shape_a.radius + shape_b.radius;
  if (!face_a && !face_b && radii == 0) return;
  const float roll = face_a   ? turn_a
                     : face_b ? turn_b
                              : cross(normal, moved + swing_b - swing_a) / radii;
  const float corner_turn = face_a ? turn_b : turn_a;
  const bool centred = (face_a ? shape_b : shape_a).count == 1;
  if (std::abs(roll) > kMaxRoll || (!centred && std::abs(corner_turn) > kMaxRoll)) return;

  const Vec2 aimed = normalized(normal + perpendicular(normal) * roll);
  const Vec2 arm_a = face_a ? corner_b + swing_b - aimed * shape_b.radius + (offset + moved)
                            : corner_a + swing_a + aimed * shape_a.radius;
  const Vec2 arm_b = arm_a - (offset + moved);
  const float more_a = cross(arm_a, aimed) - cross(arm, normal);
  const float more_b = cross(arm_b, aimed) - cross(arm - offset, normal);
  constraint.axis = Float4{aimed.x, aimed.y, constraint.axis[2], constraint.axis[3]};
  constraint.arms += Float4{more_a, more_b, more_a, more_b};
  constraint.tangent[0] = dot(arm_a, aimed);
  constraint.tangent[1] = dot(arm_b, aimed);
}

void leave_room_to_pass(const SweptPair& swept_pair, const Tuning& tuning, Manifold& start) {
  const float opening = dot(swept_pair.translation(), start.normal);
  const Vec2 centre_b = swept_pair.centre_of(swept_pair.b, 0);
  // The solver looks one substep past the end of the step.
  const float horizon = 1 + 1 / static_cast<float>(tuning.substeps);
  for (std::uint32_t i = 0; i < start.count; ++i) {
    const Vec2 point = start.points[i];
    const float turning = swept_pair.b.sweep.delta_angle * cross(point - centre_b, start.normal) -
                          swept_pair.a.sweep.delta_angle * cross(point, start.normal);
    const float needed = tuning.touch_gap + tuning.precision - (opening + turning) * horizon;
    start.separations[i] = std::max(start.separations[i], needed);
  }
}

}  // namespace tickbox
