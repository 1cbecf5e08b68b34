// Changes a body's shape between steps. Its pieces keep their serials where they can, so the next
// step finds their contacts as it left them.

#include <utility>

#include "sim/physics/contact/contact_edit.h"
#include "sim/physics/physics_impl.h"
#include "sim/physics/step/body_edit.h"

namespace tickbox {
namespace {

bool is_solid(const ColliderDef& collider) { return collider.enabled && !collider.sensor; }

/// Call before a change of the body's solid pieces.
void note_growth(PhysicsState& state, Slot slot) {
  const BodySim& sim = state.bodies.sims[slot];
  if (sim.kind != BodyKind::kCharacter) return;
  std::optional<Vec2>& grown_from = state.bodies.characters.at(sim.entity).state.grown_from;
  if (grown_from) return;
  float thickest = 0;
  for (const Piece& piece : state.bodies.configs[slot].pieces()) {
    if (piece.sensor || piece.shape.inner_radius <= thickest) continue;
    thickest = piece.shape.inner_radius;
    grown_from = piece.shape.centroid;
  }
}

/// Pays for the shape and cuts it. Nothing has changed if it throws.
const SharedShape* make_shape(PhysicsState& state, const Colliders& colliders, float scale,
                              bool mirrored) {
  state.budget.charge(Work::kEdits, price::kShapePoint * points_in(colliders));
  return state.shapes.acquire(colliders, scale, mirrored);
}

/// Gives the body a shape that was acquired for it. `change` runs while it is out of the world.
template <class Change>
void reshape(PhysicsState& state, Slot slot, const SharedShape* shape, bool solid, Change change) {
  if (solid) note_growth(state, slot);
  extract_body(state, slot);
  change();
  state.shapes.release(std::exchange(state.bodies.configs[slot].shape, shape));
  insert_reshaped_body(state, slot);
  if (solid) wake_resting_on(state, slot);
}

/// For a collider that is about to have another number of pieces, in the shape `next`.
void renumber_pieces(PhysicsState& state, Slot slot, std::uint32_t collider,
                     const CompoundShape& next) {
  BodyConfig& config = state.bodies.configs[slot];
  const SerialRange old = state.serials(slot);
  if (next.numbered_pieces > old.count) {
    if (old.first + old.count != state.next_serial) config.first_serial = state.next_serial;
    state.next_serial = config.first_serial + next.numbered_pieces;
  }
  const std::uint32_t added = next.numbered_pieces - old.count;  // wraps around for fewer
  const PieceRange fresh = pieces_of_collider(*next.colliders, collider);

  state.budget.spend(Work::kEdits, state.contacts.size() / 4);
  const EntityId entity = state.bodies.sims[slot].entity;
  renumber_contacts(state.contacts, state.events, entity, [&](Contact& contact) {
    const bool first = contact.a.entity == entity;
    const std::uint32_t own = (first ? contact.a : contact.b).collider;
    const std::uint32_t number = (first ? contact.serial_a() : contact.serial_b()) - old.first;
    if (own != collider) return config.first_serial + number + (own > collider ? added : 0);
    // Any of the new pieces will do: if another touches instead, their events cancel out.
    const Piece* other = first ? state.piece_of(contact.b, contact.serial_b())
                               : state.piece_of(contact.a, contact.serial_a());
    contact.single_piece = fresh.count == 1 && other != nullptr && other->single_piece;
    return config.first_serial + fresh.first;
  });
}

}  // namespace

Colliders Physics::colliders(BodyHandle body) const {
  const BodyConfig& config = impl_->config(body);
  const Colliders& listed = config.shape->compound->colliders;
  if (!listed || (!config.layer && !config.mask)) return listed;
  std::vector<ColliderDef> list = *listed;
  for (std::uint32_t i = 0; i < list.size(); ++i) list[i].filter = config.filter(i);
  return std::make_shared<const std::vector<ColliderDef>>(std::move(list));
}

void Physics::set_collider(BodyHandle body, std::uint32_t index, ColliderDef def) {
  PhysicsState& state = impl_->state;
  BodyConfig& config = impl_->config(body);
  const std::shared_ptr<const CompoundShape> old = compound(body);
  std::vector<ColliderDef> list = *colliders(body);
  if (list[index] == def) return;
  const bool solid = is_solid(list[index]) || is_solid(def);
  const bool changes_sensor = list[index].sensor != def.sensor;
  list[index] = std::move(def);

  const SharedShape* shape =
      make_shape(state, std::make_shared<const std::vector<ColliderDef>>(std::move(list)),
                 old->scale, old->mirrored);
  check_serials(state, shape);
  reshape(state, body.slot, shape, solid, [&] {
    config.layer = config.mask = std::nullopt;  // the list has them now
    config.own_colliders = true;
    state.sensors_changed |= changes_sensor;
    if (shape->compound->numbered_pieces != old->numbered_pieces) {
      renumber_pieces(state, body.slot, index, *shape->compound);
    }
  });
}

void Physics::set_scale(BodyHandle body, float scale) {
  const CompoundShape& old = *compound(body);
  if (scale == old.scale) return;
  PhysicsState& state = impl_->state;
  reshape(state, body.slot, make_shape(state, old.colliders, scale, old.mirrored), true, [] {});
}

void Physics::set_mirrored(BodyHandle body, bool mirrored) {
  const CompoundShape& old = *compound(body);
  if (mirrored == old.mirrored) return;
  PhysicsState& state = impl_->state;
  reshape(state, body.slot, make_shape(state, old.colliders, old.scale, mirrored), true, [] {});
}

}  // namespace tickbox
