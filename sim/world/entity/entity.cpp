#include "sim/world/entity/entity.h"

namespace tickbox {

BodyProperties properties_of(const Physics& physics, BodyHandle body) {
  BodyProperties facts{.position = physics.position(body),
                       .angle = physics.angle(body),
                       .velocity = physics.velocity(body),
                       .angular_velocity = physics.angular_velocity(body),
                       .mass = physics.mass(body),
                       .filter = {0, 0}};
  if (const auto& compound = physics.compound(body)) {
    facts.scale = compound->scale;
    facts.mirrored = compound->mirrored;
    for (std::uint32_t i = 0; compound->colliders && i < compound->colliders->size(); ++i) {
      const Filter filter = physics.filter(body, i);
      facts.filter.layer |= filter.layer;
      facts.filter.mask |= filter.mask;
    }
  }
  if (const Character* character = physics.character(body)) {
    facts.blocked = character->blocked;
    facts.grounded = character->grounded;
    facts.crushed = character->crushed;
  }
  return facts;
}

}  // namespace tickbox
