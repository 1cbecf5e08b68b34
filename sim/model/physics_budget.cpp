#include "sim/model/physics_budget.h"

#include "sim/model/limit_exceeded.h"

namespace tickbox {

std::string PhysicsBudget::message() const {
  // In the order of Work.
  constexpr std::array kCauses = {
      "moving bodies: too many colliders are awake",
      "contacts: too many colliders overlap",
      "joints: too many are awake",
      "characters: too many colliders are near them",
      "fast bodies: they sweep past too many colliders",
      "queries: raycast, overlap and touching look at too many colliders",
      "spawns, teleports and other changes of bodies: too many, too large, or all in one place",
      "shapes: they have too many points",
      "vars: they are measured again and again, being close to the memory budget",
      "navigation: too many paths, too many radii, or too many changes of static colliders",
      "machines: too many rules are tried",
  };
  static_assert(kCauses.size() == std::tuple_size_v<decltype(spent_)>);
  const auto most = std::max_element(spent_.begin(), spent_.end()) - spent_.begin();
  return "the physics budget of " + std::to_string(units_) + " units is spent, mostly on " +
         kCauses[static_cast<std::size_t>(most)];
}

void PhysicsBudget::fail() const { throw LimitExceeded(message()); }

}  // namespace tickbox
