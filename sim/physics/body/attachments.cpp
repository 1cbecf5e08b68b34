#include "sim/physics/body/attachments.h"

#include "sim/model/reading/field.h"

namespace tickbox {
namespace {

template <class Walker>
void walk_fields(Walker& walker, Attachment& attachment) {
  walker.field("attached.offset", attachment.offset);
  walker.field("attached.angle", attachment.angle);
  walker.field("attached.body", attachment.kind);
  walker.field("attached.bullet", attachment.bullet);
  if (attachment.kind == BodyKind::kCharacter) walk(walker, attachment.character);
}

std::uint64_t digest_of(const Bodies& bodies, Attachment attachment) {
  Digest digest(bodies.sims[attachment.child].entity);
  digest.field("parent", std::as_const(bodies).sims[attachment.parent].entity);
  walk_fields(digest, attachment);
  return digest.value();
}

bool is_valid(const Bodies& bodies, const Attachment& attachment) {
  const Vec2 offset = attachment.offset;
  return attachment.child != 0 && attachment.parent != 0 &&
         bodies.sims[attachment.child].kind == BodyKind::kKinematic &&
         bodies.sims[attachment.child].awake() && attachment.kind != BodyKind::kStatic &&
         attachment.kind <= BodyKind::kCharacter &&
         (attachment.kind == BodyKind::kDynamic || !attachment.bullet) &&
         std::max(std::abs(offset.x), std::abs(offset.y)) <= kMaxMagnitude;
}

}  // namespace

const Attachment* Attachments::find(const Bodies& bodies, Slot child) const {
  const BodySim& sim = bodies.sims[child];
  if (sim.kind != BodyKind::kKinematic) return nullptr;
  const auto found = by_child_.find(sim.entity);
  return found != by_child_.end() ? &found->second : nullptr;
}

std::vector<EntityId> Attachments::children_of(EntityId parent) const {
  std::vector<EntityId> children;
  for (auto link = links_.lower_bound({parent, 0}); link != links_.end() && link->first == parent;
       ++link) {
    children.push_back(link->second);
  }
  return children;
}

Slot Attachments::root_of(const Bodies& bodies, Slot body) const {
  while (const Attachment* attachment = find(bodies, body)) body = attachment->parent;
  return body;
}

void Attachments::insert(const Bodies& bodies, const Attachment& attachment) {
  const EntityId child = bodies.sims[attachment.child].entity;
  by_child_.emplace(child, attachment);
  links_.emplace(bodies.sims[attachment.parent].entity, child);
  hash_ += digest_of(bodies, attachment);
}

void Attachments::erase(const Bodies& bodies, const Attachment& attachment) {
  const EntityId child = bodies.sims[attachment.child].entity;
  hash_ -= digest_of(bodies, attachment);
  links_.erase({bodies.sims[attachment.parent].entity, child});
  by_child_.erase(child);
}

void Attachments::walk(Archive& archive, const Bodies& bodies,
                       const std::function<Slot(EntityId)>& slot_of) {
  if (archive.version() < 2) return;
  const std::size_t count = archive.count("attachments", size());
  auto next = by_child_.begin();
  for (std::size_t i = 0; i < count; ++i) {
    Attachment attachment = archive.restoring() ? Attachment{} : (next++)->second;
    EntityId child = bodies.sims[attachment.child].entity;
    EntityId parent = bodies.sims[attachment.parent].entity;
    archive.subject("entity", child);
    archive.field("", child);
    archive.field("attached.parent", parent);
    walk_fields(archive, attachment);
    if (!archive.restoring()) continue;

    attachment.child = slot_of(child);
    attachment.parent = slot_of(parent);
    archive.require(is_valid(bodies, attachment) && !by_child_.contains(child),
                    "an attachment is not valid");
    insert(bodies, attachment);
  }
  if (!archive.restoring()) return;
  for (const auto& [child, attachment] : by_child_) {
    int depth = 0;
    for (const Attachment* link = &attachment; link != nullptr; link = find(bodies, link->parent)) {
      archive.require(++depth <= kMaxDepth, "attachments form a loop, or too long a chain");
    }
  }
}

Placement placement_of(const Bodies& bodies, const Attachment& attachment, Placement parent) {
  const float side = bodies.configs[attachment.parent].shape->compound->mirrored ? -1 : 1;
  const Vec2 offset{attachment.offset.x * side, attachment.offset.y};
  return {parent.position + rotate(Rotation::of(parent.angle), offset),
          wrap_angle(parent.angle + attachment.angle * side)};
}

}  // namespace tickbox
