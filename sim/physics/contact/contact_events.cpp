#include "sim/physics/contact/contact_events.h"

#include <algorithm>

namespace tickbox {

CollisionEvent& ContactEvents::add_event(const Contact& contact, bool begins, float fraction) {
  CollisionEvent& event =
      contact.single_piece ? events_.emplace_back() : piece_events_.emplace_back();
  event.a = contact.a.entity;
  event.b = contact.b.entity;
  event.a_collider = contact.a.collider;
  event.b_collider = contact.b.collider;
  event.begins = begins;
  event.sensor = contact.sensor;
  event.solid = contact.solid;
  event.fraction = (slice_ + fraction) / slices_;
  return event;
}

void ContactEvents::count_piece(const Contact& contact, int change) {
  const auto count = touching_pieces_.try_emplace(colliders_of(contact)).first;
  count->second += change;
  if (count->second == 0) touching_pieces_.erase(count);
}

void ContactEvents::merge_pieces() {
  std::stable_sort(piece_events_.begin(), piece_events_.end(), [](const auto& x, const auto& y) {
    return std::tuple(colliders_of(x), x.fraction, x.from_afar) <
           std::tuple(colliders_of(y), y.fraction, y.from_afar);
  });
  for (auto first = piece_events_.begin(); first != piece_events_.end();) {
    const ColliderPair colliders = colliders_of(*first);
    const auto last = std::find_if(first, piece_events_.end(), [&](const CollisionEvent& event) {
      return colliders_of(event) != colliders;
    });
    merge_pair({first, last});
    first = last;
  }
  piece_events_.clear();
}

void ContactEvents::merge_pair(std::span<const PieceEvent> pieces) {
  constexpr float kInstant = 1e-6F;  // keeps an end ahead of the begin that follows it
  const ColliderPair colliders = colliders_of(pieces.front());
  int& touching = touching_pieces_[colliders];
  bool colliding = touching > 0;
  const PieceEvent* previous = nullptr;
  float earliest = 0;
  const auto report = [&](const CollisionEvent& event, bool begins) {
    CollisionEvent& merged = events_.emplace_back(event);
    merged.begins = begins;
    merged.fraction = std::max(merged.fraction, earliest);
    colliding = begins;
  };
  for (const PieceEvent& event : pieces) {
    if (colliding && touching == 0 &&
        (event.from_afar || event.fraction - previous->fraction > event.shortest_break)) {
      report(*previous, false);
      earliest = events_.back().fraction + kInstant;
    }
    if (event.begins && !colliding) report(event, true);
    touching += event.begins ? 1 : -1;
    previous = &event;
  }
  if (touching == 0) {
    report(pieces.back(), false);
    touching_pieces_.erase(colliders);
  }
}

void ContactEvents::finish_step(int step, int steps_per_tick) {
  merge_pieces();
  const std::span of_step = std::span(events_).subspan(finished_);
  std::sort(of_step.begin(), of_step.end(), [](const auto& x, const auto& y) {
    if (x.fraction != y.fraction) return x.fraction < y.fraction;
    return std::pair(colliders_of(x), !x.begins) < std::pair(colliders_of(y), !y.begins);
  });
  for (CollisionEvent& event : of_step) {
    event.fraction =
        (static_cast<float>(step) + event.fraction) / static_cast<float>(steps_per_tick);
  }
  finished_ = events_.size();
}

}  // namespace tickbox
