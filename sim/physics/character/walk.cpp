#include "sim/physics/character/walk.h"

#include "sim/physics/character/stairs.h"

namespace tickbox {
namespace {

// A stride is short enough to take stairs one at a time, so that each is measured alone.
constexpr float kStridePerStepHeight = 0.5F;
constexpr float kMaxStrides = 16;
// A riser that leans by less than this, as a sine, may give a character nothing to stand on.
constexpr float kMinBearingLean = 0.015F;

Foothold foothold_of(const GroundHit& ground) {
  return {ground.point, ground.on_face ? ground.normal : Vec2{}};
}

}  // namespace

bool Walk::go(float distance) {
  const float longest = kStridePerStepHeight * params_.step_height;
  const float strides =
      longest > 0 ? std::clamp(std::ceil(std::abs(distance) / longest), 1.F, kMaxStrides) : 1;
  for (int i = 0; i < static_cast<int>(strides); ++i) {
    if (!stride(distance / strides)) return false;
  }
  return true;
}

bool Walk::stride(float distance) {
  const Vec2 from = query_.offset();
  const bool takes_steps = params_.step_height > 0 && ground_;
  if (takes_steps) firm_up_one_way_steps(query_, std::abs(distance));
  float left = follow_slope(distance);
  if (takes_steps && left != 0) {
    left = climb_steps(left);
    // It walks through the side of a one-way step that it cannot climb.
    if (left != 0 && query_.unmake_steps()) left = follow_slope(left);
  }
  const bool free = left == 0 || step_over_lip(left);

  // The ground may drop away at the steepest walkable slope, from a crest that was just overshot.
  const float cos = std::max(params_.min_ground_cos, 0.25F);
  const float slope = std::sqrt(1 - cos * cos) / cos;
  const float climbed = std::max(dot(query_.offset() - from, params_.up), 0.F);
  const std::optional<GroundHit> before = ground_;
  if (takes_steps) firm_up_one_way_steps(query_, params_.step_height);
  ground_ = snap_to_ground(query_, lip_height_ + climbed + std::abs(distance) * slope);
  if (takes_steps && !ground_) {
    const float excess = std::abs(distance) - kStridePerStepHeight * params_.step_height;
    ground_ = step_down(*before, climbed + std::max(excess, 0.F) * slope);
  }
  return free;
}

// Walks along the lowest ground available. Returns the distance that is left.
float Walk::follow_slope(float distance) {
  const Vec2 side = perpendicular(params_.up);
  const auto along = [&](Vec2 normal, const Blocker& blocker) -> std::optional<MoveQuery::Slide> {
    if (!params_.walks_on(normal)) return std::nullopt;
    Vec2 motion = perpendicular(normal) * distance;
    // The edge of a step is no slope, so rolling over it takes none of its sideways speed.
    const bool on_edge = params_.step_height > 0 && blocker.obstacle().piece->shape.radius == 0 &&
                         !blocker.is_face(normal);
    if (on_edge) motion = motion / dot(normal, params_.up);
    return MoveQuery::Slide{motion, -dot(motion, params_.up), normal};
  };
  for (int i = 0; i < MoveQuery::kMaxSlides && distance != 0; ++i) {
    const auto candidate = query_.best_slide(MoveMode::kPushDynamic, along);
    const float fraction =
        query_.advance(candidate ? candidate->motion : side * distance, MoveMode::kPushDynamic);
    distance *= 1 - fraction;
    if (!candidate && fraction == 0) break;
  }
  return distance;
}

// Goes up to each step's lip, on, and down onto it. Returns the distance that is left.
float Walk::climb_steps(float distance) {
  for (int i = 0; i < MoveQuery::kMaxSlides && distance != 0; ++i) {
    const std::optional<Step> step = find_step(query_, distance);
    if (!step) break;
    const Vec2 from = query_.offset();
    float least = step->sheer ? min_advance() : 0;
    if (step->run < kMinBearingLean * step->lift) least += step->run;
    const float whole = std::copysign(std::max(std::abs(distance), least), distance);
    query_.advance(params_.up * step->lift, MoveMode::kBlockedByAll);
    firm_up_one_way_steps(query_, std::abs(whole));
    const float left = follow_slope(whole);
    const float drop = dot(query_.offset() - from, params_.up) + min_advance();
    const bool advanced = std::abs(whole - left) > std::min(std::abs(whole), min_advance()) / 2;
    const Vec2 raised = query_.offset();
    if (!advanced || !snap_to_ground(query_, drop)) {
      query_.set_offset(from);
      break;
    }
    // The next step's riser may touch it only up there.
    if (left != 0) query_.set_offset(raised);
    distance = left;
  }
  return distance;
}

// Steps over the small lips where hand-drawn tiles or the planks of a bridge meet.
bool Walk::step_over_lip(float distance) {
  const Vec2 from = query_.offset();
  const float whole = std::copysign(std::max(std::abs(distance), min_advance()), distance);
  const float risen =
      lip_height_ * query_.advance(params_.up * lip_height_, MoveMode::kBlockedByAll);
  const float left = follow_slope(whole);
  const Vec2 moved = query_.offset() - from;
  if (std::abs(cross(params_.up, moved)) > min_advance() / 2 &&
      snap_to_ground(query_, std::max(risen, dot(moved, params_.up)) + min_advance())) {
    if (left != 0 && params_.step_height > 0 && ground_) climb_steps(left);
    return true;
  }
  query_.set_offset(from);
  return false;
}

// A round character's lowest point is below the edge that it stands on, so it may have to drop by
// more than the step.
std::optional<GroundHit> Walk::step_down(const GroundHit& from, float leeway) {
  const Vec2 start = query_.offset();
  const float most = params_.step_height + params_.slop + leeway;
  const float reach = most + params_.step_height;
  std::optional<GroundHit> below = snap_to_ground(query_, reach);
  if (!below) below = slip_down_riser(reach);
  if (below && rise_between(foothold_of(*below), foothold_of(from), params_.up) <= most) {
    return below;
  }
  query_.set_offset(start);
  return std::nullopt;
}

// A riser that is all but sheer, or a corner that is barely grazed, stops a long drop and yet gives
// nothing to stand on.
std::optional<GroundHit> Walk::slip_down_riser(float reach) {
  const Vec2 down = -params_.up;
  const auto along = [&](Vec2 normal, const Blocker&) -> std::optional<MoveQuery::Slide> {
    const float lean = dot(normal, params_.up);
    if (lean <= 0 || lean > kMaxSheerLean) return std::nullopt;
    return MoveQuery::Slide{perpendicular(normal) * (cross(normal, down) * reach), lean, normal};
  };
  Vec2 motion = down * reach;
  for (int i = 0; i < MoveQuery::kMaxSlides; ++i) {
    reach *= 1 - query_.advance(motion, MoveMode::kBlockedByAll);
    if (reach == 0) break;
    if (std::optional<GroundHit> ground = find_ground(query_)) return ground;
    const auto slide = query_.best_slide(MoveMode::kBlockedByAll, along);
    if (!slide) break;
    motion = slide->motion;
  }
  return std::nullopt;
}

}  // namespace tickbox
