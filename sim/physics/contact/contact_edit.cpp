#include "sim/physics/contact/contact_edit.h"

#include <algorithm>
#include <utility>

namespace tickbox {
namespace {

constexpr PairKind kPairKinds[] = {PairKind::kSolved, PairKind::kReportOnly};

bool has_lower_key(const Contact& a, const Contact& b) { return a.key < b.key; }

auto sides_of(const CollisionEvent& event) {
  return std::tuple(event.a, event.b, event.a_collider, event.b_collider);
}

bool comes_first(const CollisionEvent& x, const CollisionEvent& y) {
  return x.fraction != y.fraction ? x.fraction < y.fraction : sides_of(x) < sides_of(y);
}

}  // namespace

void renumber_contacts(ContactStore& contacts, ContactEvents& events, EntityId entity,
                       const std::function<std::uint32_t(Contact&)>& serial_of) {
  contacts.flush_wakes();
  for (const PairKind kind : kPairKinds) {
    std::vector<Contact>& list = contacts.active(kind);
    PooledMap<std::uint64_t, Contact> renumbered;
    std::erase_if(list, [&](Contact contact) {
      const bool first = contact.a.entity == entity;
      if (!first && contact.b.entity != entity) return false;
      events.forget(contact);
      const std::uint32_t own = serial_of(contact);
      const std::uint32_t other = first ? contact.serial_b() : contact.serial_a();
      if (first != (own < other)) std::swap(contact.a, contact.b);
      contact.key = pair_key(std::min(own, other), std::max(own, other));
      Contact& kept = renumbered[contact.key];
      if (!kept.touching) kept = contact;
      return true;
    });
    const std::ptrdiff_t others = std::ssize(list);
    for (const auto& [key, contact] : renumbered) events.restore(list.emplace_back(contact));
    std::inplace_merge(list.begin(), list.begin() + others, list.end(), has_lower_key);
  }
}

void end_contacts(ContactStore& contacts, ContactEvents& events,
                  const std::function<bool(const Contact&)>& is_void,
                  std::vector<CollisionEvent>& ends) {
  contacts.flush_wakes();
  events.start_tick();
  for (const PairKind kind : kPairKinds) {
    std::erase_if(contacts.active(kind), [&](const Contact& contact) {
      if (!is_void(contact)) return false;
      if (contact.touching) events.end(contact);
      return true;
    });
  }
  events.finish_step(0, 1);
  ends.insert(ends.end(), events.all().begin(), events.all().end());
}

void put_in_id_order(std::vector<CollisionEvent>& events) {
  for (CollisionEvent& event : events) {
    if (event.a < event.b) continue;
    std::swap(event.a, event.b);
    std::swap(event.a_collider, event.b_collider);
    event.normal = Vec2{} - event.normal;
  }
  std::stable_sort(events.begin(), events.end(), comes_first);
}

}  // namespace tickbox
