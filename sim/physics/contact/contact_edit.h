#pragma once

// Keeps contacts true to colliders that are edited between steps. The edited body must have been
// woken.

#include <functional>
#include <vector>

#include "sim/physics/contact/contact_store.h"

namespace tickbox {

/// Gives the entity's side of each of its contacts the serial that `serial_of` returns. Contacts
/// that then have the same two pieces become one.
void renumber_contacts(ContactStore& contacts, ContactEvents& events, EntityId entity,
                       const std::function<std::uint32_t(Contact&)>& serial_of);

/// Removes the contacts for which `is_void` holds, and appends the ends of their collisions to
/// `ends`.
void end_contacts(ContactStore& contacts, ContactEvents& events,
                  const std::function<bool(const Contact&)>& is_void,
                  std::vector<CollisionEvent>& ends);

/// A contact's first side has the lower serial, and a body whose colliders have gained pieces has
/// serials out of turn. This makes `a` the lower id again, and sorts the events.
void put_in_id_order(std::vector<CollisionEvent>& events);

}  // namespace tickbox
