#include "sim/physics/character/mover.h"

#include "sim/physics/character/depenetration.h"

namespace tickbox {
namespace {

constexpr float kSlopMeters = 0.0005F;
constexpr float kStepPerHeight = 0.05F;
constexpr float kMaxExitSpeed = 3;  // in m/s; a faster way out would fling whatever it meets

Vec2 without(Vec2 v, Vec2 axis) { return perpendicular(axis) * cross(axis, v); }

bool overlaps_character(MoveQuery& query) {
  const std::span<const Blocker> blockers = query.blockers();
  return std::any_of(blockers.begin(), blockers.end(), [](const Blocker& blocker) {
    return blocker.passable && blocker.obstacle().kind == BodyKind::kCharacter;
  });
}

}  // namespace

MoverParams Mover::params_of(const MoverInput& input, const Character& character) const {
  const Vec2 position = input.pose.position;
  const float rounding = 2.4e-7F * std::max(std::abs(position.x), std::abs(position.y));
  return {input.body,
          input.pose,
          std::max(kSlopMeters * units_per_meter_, rounding),
          input.up,
          character.min_ground_cos(),
          character.dropping,
          character.may_overlap,
          character.ground,
          input.ride_translation,
          input.seeks_far,
          character.grown_from};
}

Mover::Ride Mover::ride(ObstacleSource& source, const MoverInput& input,
                        const Character& character) {
  Ride ride;
  std::optional<GroundHit> ground_hit;
  if (input.up != Vec2{} && (character.grounded || dot(input.velocity, input.up) <= 0)) {
    query_.begin(source, params_of(input, character), true);
    ground_hit = find_ground(query_);
  }
  query_.begin(source, params_of(input, character));
  if (ground_hit) {
    for (const Blocker& blocker : query_.blockers()) {
      if (blocker.obstacle().body != ground_hit->ground.body) continue;
      ride.ground_translation = blocker.obstacle().carry(input.pose.position, ground_hit->point);
    }
    query_.slide(ride.ground_translation, MoveMode::kCarried);
  }
  const Vec2 carried = query_.offset();
  yield_to_pushers();
  ride.translation = query_.offset();
  ride.pushed = ride.translation - carried;
  return ride;
}

bool Mover::finish_slice(Ride& ride) {
  const bool clear = depenetrate(query_);
  ride.pushed += query_.offset() - ride.translation;
  ride.translation = query_.offset();
  return clear;
}

// In a pusher's frame, the character moves from where the pusher would have carried it to where it
// is. The part of that move that is past the pusher's surface is the push.
void Mover::yield_to_pushers() {
  pushers_.clear();
  shoves_.clear();
  for (const Blocker& blocker : query_.blockers()) {
    const Obstacle& obstacle = blocker.obstacle();
    if (obstacle.moves() && obstacle.kind != BodyKind::kDynamic && !blocker.passable) {
      pushers_.push_back(blocker);
    }
  }
  for (const Blocker& pusher : pushers_) {
    const Vec2 from = pusher.obstacle().carry(query_.params().start.position, {});
    const float distance = length(query_.offset() - from);
    if (distance < query_.params().slop / 4) continue;
    const Vec2 direction = (query_.offset() - from) / distance;
    if (const auto hit = pusher.cast(from, direction, distance)) {
      const float depth = (hit->distance - distance) * dot(direction, hit->normal);
      query_.slide(hit->normal * depth, MoveMode::kCarried);
      const Obstacle& obstacle = pusher.obstacle();
      const Vec2 point = pusher.point(pusher.nearest(query_.offset()));
      shoves_.push_back({obstacle.own, obstacle.piece, obstacle.body,
                         query_.params().start.position + point, hit->normal});
    }
  }
}

bool Mover::is_jump(Vec2 exit) const {
  return length(exit) > kMaxExitSpeed * units_per_meter_ * dt_;
}

Mover::Move Mover::move(ObstacleSource& source, MoverInput input, Vec2 acceleration,
                        Character& character) {
  query_.begin(source, params_of(input, character));
  step_height_ = kStepPerHeight * input.height;
  blocked_ = false;

  // The mean of the old and the new velocity makes a jump's height the same at every tick rate.
  const Vec2 gain = (input.gravity + acceleration) * dt_;
  Vec2 motion = (input.velocity + gain * 0.5F) * dt_;
  // A push does not speed up a character that was already moving that way.
  const Vec2 push = normalized(input.pushed);
  motion -= push * std::clamp(dot(motion, push), 0.F, length(input.pushed));
  Move move{{}, {}, input.velocity + gain, std::nullopt};
  query_.blockers(motion);
  if (depenetrate(query_) && is_jump(query_.offset())) {
    move.exit = query_.offset();
    input.pose.position += move.exit;
    query_.begin(source, params_of(input, character));
  }
  query_.back_off_from_jammed();
  if (input.gravity != Vec2{}) {
    move_under_gravity(motion, character.grounded, move);
  } else {
    if (const std::optional<Vec2> direction = query_.slide(motion, MoveMode::kPushDynamic)) {
      blocked_ = true;
      move.velocity = *direction * dot(*direction, move.velocity);
    }
    if (input.up != Vec2{}) move.ground_hit = find_ground(query_);
  }
  const Vec2 walked = query_.offset();
  character.crushed = !depenetrate(query_);
  if (!character.crushed) character.grown_from.reset();
  character.blocked = blocked_ || character.crushed;
  character.grounded = move.ground_hit.has_value();
  character.dropping = query_.starts_to_drop() && !character.grounded;
  character.may_overlap = overlaps_character(query_);
  if (is_jump(query_.offset() - walked)) {
    move.exit += query_.offset() - walked;
    query_.set_offset(walked);
  }
  move.translation = query_.offset();
  return move;
}

Mover::Move Mover::follow(ObstacleSource& source, const MoverInput& input,
                          const Character& character) {
  const Vec2 translation = ride(source, input, character).translation;
  depenetrate(query_);
  const float reach = kStepPerHeight * input.height + length(translation);
  const std::optional<GroundHit> ground_hit = snap_to_ground(query_, reach);
  return {{}, query_.offset(), input.velocity, ground_hit};
}

void Mover::move_under_gravity(Vec2 motion, bool was_grounded, Move& move) {
  const Vec2 up = query_.params().up;
  const bool rising = dot(motion, up) > 0;
  if (!rising) {
    const bool leaving = !was_grounded || query_.starts_to_drop();
    move.ground_hit = leaving ? find_ground(query_) : snap_to_ground(query_, step_height_);
  }
  if (move.ground_hit) {
    walk(cross(up, motion), move);
  } else {
    fall(motion, move);
  }
}

// `distance` is along the ground, toward perpendicular(up).
void Mover::walk(float distance, Move& move) {
  const MoverParams& params = query_.params();
  move.velocity = without(move.velocity, params.up);
  if (distance == 0) return;

  const Vec2 from = query_.offset();
  const float left = follow_slope(distance);
  if (left != 0 && !step_up(left)) {
    blocked_ = true;
    move.velocity = {};
  }
  // The ground may drop away at the steepest walkable slope, from a crest that was just overshot.
  const float cos = std::max(params.min_ground_cos, 0.25F);
  const float climbed = std::max(dot(query_.offset() - from, params.up), 0.F);
  const float fall_away = std::abs(distance) * std::sqrt(1 - cos * cos) / cos;
  move.ground_hit = snap_to_ground(query_, step_height_ + climbed + fall_away);
}

// Walks along the lowest ground available. Returns the distance that is left.
float Mover::follow_slope(float distance) {
  const MoverParams& params = query_.params();
  const Vec2 side = perpendicular(params.up);
  for (int i = 0; i < MoveQuery::kMaxSlides && distance != 0; ++i) {
    const auto candidate = query_.best_slide(
        MoveMode::kPushDynamic, [&](Vec2 normal) -> std::optional<MoveQuery::Slide> {
          if (!params.walks_on(normal)) return std::nullopt;
          const Vec2 motion = perpendicular(normal) * distance;
          return MoveQuery::Slide{motion, -dot(motion, params.up), normal};
        });
    const float fraction =
        query_.advance(candidate ? candidate->motion : side * distance, MoveMode::kPushDynamic);
    distance *= 1 - fraction;
    if (!candidate && fraction == 0) break;
  }
  return distance;
}

// Steps over the small lips where hand-drawn tiles or the planks of a bridge meet.
bool Mover::step_up(float distance) {
  const MoverParams& params = query_.params();
  const Vec2 from = query_.offset();
  const float min_advance = 3 * params.slop;
  const float whole = std::copysign(std::max(std::abs(distance), min_advance), distance);
  const float risen =
      step_height_ * query_.advance(params.up * step_height_, MoveMode::kBlockedByAll);
  follow_slope(whole);
  const Vec2 moved = query_.offset() - from;
  if (std::abs(cross(params.up, moved)) > min_advance / 2 &&
      snap_to_ground(query_, std::max(risen, dot(moved, params.up)) + min_advance)) {
    return true;
  }
  query_.set_offset(from);
  return false;
}

void Mover::fall(Vec2 motion, Move& move) {
  const MoverParams& params = query_.params();
  const Vec2 up = params.up;
  const bool rising = dot(motion, up) > 0;
  const auto is_ceiling = [&](Vec2 normal) { return dot(normal, up) < -0.01F; };
  // A wall or steep slope never changes how fast it rises or falls, so it cannot be climbed.
  const auto along = [&](Vec2 normal) -> std::optional<MoveQuery::Slide> {
    const Vec2 tangent = perpendicular(normal);
    float distance = dot(motion, tangent);
    if (dot(motion, normal) >= 0 || (params.walks_on(normal) && !rising)) return std::nullopt;
    if (!params.walks_on(normal) && !is_ceiling(normal)) {
      const float climb = dot(tangent, up);
      distance = dot(motion, up) / std::copysign(std::max(std::abs(climb), 0.25F), climb);
    }
    return MoveQuery::Slide{tangent * distance, -length_squared(tangent * distance - motion),
                            normal};
  };

  Vec2 segment = motion;
  for (int i = 0; i < MoveQuery::kMaxSlides; ++i) {
    const float fraction = query_.advance(segment, MoveMode::kPushDynamic);
    motion *= 1 - fraction;
    if (!rising) move.ground_hit = find_ground(query_);
    if (move.ground_hit) return walk(cross(up, motion), move);
    if (fraction == 1) return;

    const std::optional<MoveQuery::Slide> candidate =
        query_.best_slide(MoveMode::kPushDynamic, along);
    if (!candidate) {
      blocked_ = true;
      move.velocity = {};
      return;
    }
    segment = candidate->motion;
    if (params.walks_on(candidate->normal)) continue;
    blocked_ = true;
    if (is_ceiling(candidate->normal)) {
      move.velocity -= candidate->normal * std::min(dot(move.velocity, candidate->normal), 0.F);
    } else if (cross(up, move.velocity) * cross(up, candidate->normal) < 0) {
      move.velocity = up * dot(move.velocity, up);
    }
  }
}

}  // namespace tickbox
