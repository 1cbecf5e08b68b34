#include "protocol/wire/sight/eye.h"

#include <algorithm>
#include <bit>

#include "sim/collision/convex_view.h"

namespace tickbox::vision {
namespace {

// A round outline is followed to within half a percent of its radius.
constexpr int kRimPoints = 32;
constexpr float kSinkingMeters = 0.04F;

/// A point on a rounded shape, in its own frame.
Vec2 rim_point(const Convex& shape, int index) {
  const Rotation turn = Rotation::of(2 * kPi * static_cast<float>(index) / kRimPoints);
  const Vec2 outward{turn.cos, turn.sin};
  const bool second = shape.count > 1 && dot(shape.vertices[1] - shape.vertices[0], outward) > 0;
  return shape.vertices[second ? 1 : 0] + outward * shape.radius;
}

}  // namespace

/// One look at one target. Its points are relative to the eye.
class Eye::Look {
 public:
  Look(Eye& eye, const Target& target)
      : eye_(eye),
        target_(target),
        occluders_(eye.occluders_[target.id & (eye.occluders_.size() - 1)]),
        pose_{target.pose.position - eye.at_, target.pose.rotation} {}

  bool finds_target() {
    if (target_.pieces.empty()) return finds_point(pose_.position);
    for (const Piece& piece : target_.pieces) {
      if (--eye_.steps_ < 0) break;
      if (target_.shows(piece) && finds_piece(piece.shape)) return true;
      if (eye_.covers(occluders_[0], target_)) break;
    }
    return false;
  }

 private:
  bool finds_point(Vec2 point) {
    if (length_squared(point) <= 16 * eye_.skin_ * eye_.skin_) return true;
    const Vec2 aside = perpendicular(normalized(point)) * eye_.skin_;
    box_ = around(eye_.at_ + point, 0);
    centre_ = point;
    return finds_part_of({point - aside, point + aside});
  }

  bool finds_piece(const Convex& shape) {
    const std::optional<Segment> chord = silhouette(shape, pose_);
    if (!chord) return true;
    if (chord->from == chord->to) return finds_point(chord->from);
    box_ = bounds(shape, target_.pose);
    centre_ = to_world(pose_, shape.centroid);
    buried_ = false;
    if (finds_part_of(*chord)) return true;
    // Only a blocker that reaches into a shape can hide its chord and leave its face in view.
    return buried_ && finds_face(shape);
  }

  bool finds_face(const Convex& shape) {
    const bool round = shape.radius > 0;
    const int corners = round ? kRimPoints : static_cast<int>(shape.count);
    const auto corner = [&](int index) {
      return to_world(pose_, round ? rim_point(shape, index) : shape.vertices[std::size_t(index)]);
    };
    Vec2 last = corner(corners - 1);
    for (int i = 0; i < corners; ++i) {
      const Vec2 next = corner(i);
      if (cross(next, last) > 0 && finds_part_of({next, last})) return true;
      last = next;
    }
    return false;
  }

  /// Aims at the middle of each gap, and takes away the whole shadow of whatever is in the way.
  bool finds_part_of(const Segment& surface) {
    constexpr float kLeastGap = 1e-4F;
    const Segment segment{lifted(surface.from), lifted(surface.to)};
    std::vector<Stretch>& gaps = eye_.gaps_;
    gaps.clear();
    for (Stretch gap;;) {
      const Stretch shade = shade_at(segment, (gap.low + gap.high) / 2);
      if (eye_.steps_ < 0) return false;
      if (shade.empty()) return true;
      if (shade.low - gap.low > kLeastGap) gaps.push_back({gap.low, shade.low});
      if (gap.high - shade.high > kLeastGap) gaps.push_back({shade.high, gap.high});
      if (gaps.empty()) return false;
      gap = gaps.back();
      gaps.pop_back();
    }
  }

  /// A face that is flush with a wall's is in front of it.
  Vec2 lifted(Vec2 point) const {
    const float lift = 2 * eye_.skin_;
    return point * (1 - lift / std::max(length(point), 2 * lift));
  }

  /// What one blocker hides of the segment, about that point. It is empty if the point is in view.
  Stretch shade_at(const Segment& segment, float fraction) {
    Stretch shade;
    const auto hides = [&](Blockers::Key key) {
      const Blocker* blocker = eye_.blockers_->find(key);
      if (blocker == nullptr || blocker->entity == target_.id) return false;
      --eye_.steps_;
      shade = shade_of(key, *blocker, segment);
      if (!(shade.low <= fraction && fraction <= shade.high)) return false;
      if (key != occluders_[0]) occluders_ = {key, occluders_[0]};
      return true;
    };
    if (hides(occluders_[0]) || hides(occluders_[1])) return shade;
    const Vec2 point = lerp(segment.from, segment.to, fraction);
    if (eye_.blockers_->search(eye_.at_, point, eye_.steps_, hides)) return shade;
    occluders_ = {Blockers::kNone, Blockers::kNone};
    return {1, 0};
  }

  Stretch shade_of(Blockers::Key key, const Blocker& blocker, const Segment& segment) {
    const Shadow& shadow = eye_.shadow_of(key, blocker);
    if (shadow.empty() || !overlaps(blocker.box, box_)) return shadow.clip(segment, 0);
    buried_ = true;
    // A body that leans on a thin wall sinks a little way through it.
    const bool leans =
        blocker.piece->shape.inner_radius < eye_.sinking_ && shadow.is_beyond_chord(centre_);
    const Stretch behind = shadow.clip(segment, leans ? eye_.sinking_ : 0);

    const Pose pose{blocker.pose.position - eye_.at_, blocker.pose.rotation};
    const Vec2 translation = unrotate(pose.rotation, segment.to - segment.from);
    if (length_squared(translation) == 0) return behind;
    const std::optional<LineClip> clip =
        clip_line(view_of(blocker.piece->shape), to_local(pose, segment.from), translation);
    if (!clip) return behind;
    const float skin = eye_.skin_ / length(translation);
    const Stretch inside{std::max(clip->enter - skin, 0.F), std::min(clip->exit + skin, 1.F)};
    if (inside.empty()) return behind;
    if (behind.empty()) return inside;
    return {std::min(behind.low, inside.low), std::max(behind.high, inside.high)};
  }

  Eye& eye_;
  const Target& target_;
  Occluders& occluders_;
  Pose pose_;
  // Of the piece that it is looking at.
  Aabb box_;  // in the world's frame
  Vec2 centre_;
  bool buried_ = false;  // a blocker that has been tried may overlap it
};

void Eye::open(const World& world, Vec2 at, EntityId body) {
  at_ = at;
  body_ = body;
  skin_ = skin_at(world.game(), at);
  sinking_ = kSinkingMeters * world.game().units_per_meter;
  steps_ = kStepsPerTick;
  ++openings_;
  few_ = blockers_->few();
  if (few_) panorama_.cast(blockers_->quads(), at, body, skin_);
  const std::size_t slots = std::max(occluders_.size(), slots_for_actors(world));
  occluders_.resize(slots, {Blockers::kNone, Blockers::kNone});
  hints_.resize(slots);
}

bool Eye::finds(const Target& target) {
  using enum Panorama::Sighting;
  steps_ += kStepsPerTarget;
  const std::size_t slot = target.id & (hints_.size() - 1);
  const Panorama::Sighting sighting =
      few_ ? panorama_.sight(heart_of(target), halo_of(target), hints_[slot]) : kUnknown;
  if (sighting == kHidden || sighting == kClear) return sighting == kClear;
  const bool found = sighting == kShaded ? Look(*this, target).finds_target()
                                         : !covers(occluders_[slot][0], target) && look_at(target);
  steps_ = std::max<std::int64_t>(steps_, 0);
  return found;
}

Shadow Eye::cast_shadow(const Blocker& blocker) {
  if (blocker.entity == body_) return {};
  const Piece& piece = *blocker.piece;
  const Pose pose{blocker.pose.position - at_, blocker.pose.rotation};
  if (piece.outline != nullptr) {
    PhysicsBudget work;
    const bool inside = piece.outline->contains(to_local(pose, {}), {work, Work::kQueries});
    steps_ -= work.spent();
    if (inside) return {};
  }
  const std::optional<Segment> chord = silhouette(piece.shape, pose);
  return chord ? Shadow(*chord, skin_) : Shadow();
}

bool Eye::look_at(const Target& target) {
  // Most targets are in plain view, or wholly behind one blocker on the way to their middle.
  Occluders& occluders = occluders_[target.id & (occluders_.size() - 1)];
  bool clear = true;
  const auto hides_all = [&](Blockers::Key key) {
    clear = false;
    if (!covers(key, target)) return false;
    occluders = {key, occluders[0]};
    return true;
  };
  if (blockers_->search(at_, heart_of(target), steps_, hides_all)) return false;
  if (!clear || steps_ < 0) return Look(*this, target).finds_target();
  occluders[0] = Blockers::kNone;
  return true;
}

std::size_t slots_for_actors(const World& world) {
  constexpr std::size_t kFewest = 64;
  constexpr std::size_t kMost = 16'384;
  return std::bit_ceil(std::clamp(world.actors().size(), kFewest, kMost));
}

}  // namespace tickbox::vision
