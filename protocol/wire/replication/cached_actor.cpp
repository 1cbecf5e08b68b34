#include "protocol/wire/replication/cached_actor.h"

#include <utility>

#include "protocol/stream/description.h"
#include "protocol/stream/snapshot.h"
#include "protocol/sync/exact_state.h"

namespace tickbox {
namespace {

// Motion is updated field by field: gathering a whole one on the stack stalls on store forwarding,
// and the cache misses of successive bodies then cannot overlap.
template <class T>
bool update_field(T& field, T value) {
  return !(std::exchange(field, value) == value);
}

}  // namespace

void CachedActor::refresh(const World& world, const Entity& entity, Tick since) {
  entity_ = &entity;
  const Physics& physics = world.physics();
  const BodyHandle body = entity_->body;
  const bool fresh = changed_ < 0;
  if (fresh || entity_->description_changed > since) {
    kind_ = physics.kind(body);
    description_.clear();
    description_changed_ = status_changed_ = world.tick();
  }

  bool written = fresh || entity_->changed > since;
  if (kind_ == BodyKind::kCharacter) {
    const Character& character = *physics.character(body);
    written = written || character.blocked != blocked_ || character.grounded != grounded_;
    blocked_ = character.blocked;
    grounded_ = character.grounded;
  }
  if (written) refresh_status(world);
  if (!written && !has_velocity() && status_changed_ != world.tick()) return;

  bool moved = update_field(motion_.position, physics.position(body));
  moved |= update_field(motion_.angle, physics.angle(body));
  moved |= update_field(motion_.velocity, physics.velocity(body));
  moved |= update_field(motion_.angular_velocity, physics.angular_velocity(body));
  if (!moved && status_changed_ != world.tick()) return;
  changed_ = world.tick();
  state_.clear();
}

void CachedActor::refresh_status(const World& world) {
  std::string status;
  JsonWriter json(status);
  write_identity_members(json.field("id", id_), *entity_);
  write_status_members(json, world, *entity_, std::nullopt);
  const bool vars_changed = vars_.refresh(entity_->vars, world.tick());
  const bool reattached = update_field(parent_, parent_id(*entity_));
  if (status == status_ && !vars_changed && !reattached) return;
  status_ = std::move(status);
  status_changed_ = world.tick();
}

const std::string& CachedActor::state(const World& world) {
  if (state_.empty()) {
    state_ = status_;
    JsonWriter json(state_);
    write_motion_members(json, world, *entity_);
  }
  return state_;
}

const std::string& CachedActor::description(const World& world) {
  if (description_.empty()) {
    JsonWriter json(description_);
    write_description(json, world, *entity_);
  }
  return description_;
}

const SentExact& CachedActor::exact(const World& world) {
  const Tick since = std::exchange(exact_checked_, world.tick());
  // A step changes a character, and stamps nothing.
  if (since != world.tick() && (entity_->changed > since || kind_ == BodyKind::kCharacter)) {
    pack_entity(world, *entity_, exact_);
  }
  return exact_;
}

const MotionRow& CachedActor::present_row(const RowFormat& format, Tick tick) {
  if (present_row_.tick != tick) present_row_ = format.round(motion_, tick);
  return present_row_;
}

void CachedActor::write_row(JsonWriter& json, const RowFormat& format, const MotionRow& row,
                            Tick tick) {
  if (row_written_ != tick || written_row_ != row.tick) {
    row_text_.clear();
    JsonWriter row_json(row_text_);
    format.write(row_json, id_, row, tick);
    row_written_ = tick;
    written_row_ = row.tick;
  }
  json.raw(row_text_);
}

}  // namespace tickbox
