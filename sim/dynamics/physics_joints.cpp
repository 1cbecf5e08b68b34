#include "sim/dynamics/physics_parts.h"

namespace tickbox {

JointId Physics::create_joint(BodyHandle /*a*/, BodyHandle /*b*/, const JointDef& /*def*/) {
  return 0;
}
const JointDef* Physics::joint(JointId /*joint*/) const { return nullptr; }
void Physics::tune_joint(JointId /*joint*/, const JointDef& /*def*/) {}
void Physics::destroy_joint(JointId /*joint*/) {}
std::vector<JointId> Physics::joints_of(BodyHandle /*body*/) const { return {}; }

}  // namespace tickbox
