#include "sim/navigation/steering.h"

#include <utility>

namespace tickbox::nav {
namespace {

using Status = Route::Status;

constexpr float kUnmeasured = std::numeric_limits<float>::max();
constexpr std::uint32_t kStuck = 2;  // stalls
constexpr std::uint32_t kMaxStalls = 6;
constexpr Tick kChecksPerYield = 32;
constexpr float kYieldRadii = 12;
constexpr float kLaneWidth = 1.45F;  // in both radii; enough for two boxes corner to corner

/// The part of one agent's route that is nearest to another.
struct Lane {
  Vec2 direction;
  float aside = 0;  // how far the other is from it, with a sign for the side
};

/// Empty if the agent is going nowhere, or has the other behind it.
std::optional<Lane> lane_of(const Agent& agent, const Agent& other) {
  if (agent.heading() == Vec2{}) return std::nullopt;
  const std::vector<Vec2>& corners = agent.route->corners;
  std::optional<Lane> nearest;
  float least = length(other.position - agent.position);
  float left = kYieldRadii * other.radius;
  Vec2 from = agent.position;
  for (auto to = corners.rbegin(); to != corners.rend() && left > 0; from = *to++) {
    const Vec2 direction = normalized(*to - from);
    const Vec2 offset = other.position - from;
    const float along = std::clamp(dot(offset, direction), 0.F, length(*to - from));
    left -= length(*to - from);
    if (length(offset - direction * along) >= least) continue;
    least = length(offset - direction * along);
    nearest = {direction, cross(direction, offset) > 0 ? least : -least};
  }
  return nearest;
}

}  // namespace

Vec2 Steering::run() {
  follow_goal();
  if (s_.check) check_progress();
  const bool touches = touches_goal();
  const bool closes_in = !touches && can_close_in();
  // A brush with a wall is no cause for a search: the body slides along it.
  const bool barred = s_.may_look && !closes_in && !route_.corners.empty() && !is_at_end() &&
                      !navigator_.is_clear(agent_.way_to(route_.corners.back()), 0.5F);
  if (barred && !route_.stale) edit_route().stale = true;
  if (route_.stale && s_.may_search) {
    plan();
  } else if (barred) {
    return {};
  }
  if (touches) {
    set_status(Status::kArrived);
    return {};
  }
  if (route_.corners.empty()) return {};
  if (!closes_in && is_at_end()) {
    rest_at_end();
    return {};
  }

  const bool yielding = route_.yields_to != 0;
  others_ = agents_within(yielding ? kYieldRadii * agent_.radius : agent_.radius + look_ahead());
  const bool held_off = is_held_off_by_crowd();
  set_status(!route_.complete ? Status::kNoWay : held_off ? Status::kArrived : Status::kMoving);
  if (held_off || !(s_.speed > 0)) return {};
  pass_corners();
  if (s_.check) consider_yielding();
  if (const std::optional<Vec2> back = shake_loose()) return *back;
  if (const std::optional<Vec2> aside = yield()) return *aside;

  // A route is for the disc, which may be wider than the body.
  const Vec2 wanted =
      closes_in && s_.gap ? s_.gap->normal * std::min(s_.speed, closing_speed(*s_.gap)) : cruise();
  std::erase_if(others_, [this](const Agent& other) { return other.id == route_.target; });
  // At the last, and when all else has failed, it shoves: bodies slide past where discs see no
  // room.
  const bool shoves = closes_in || route_.stalls == kMaxStalls;
  if (others_.empty() || !s_.may_look || wanted == Vec2{} || shoves) {
    return wanted;
  }
  const float to_end = std::min(length(route_.corners.front() - agent_.position),
                                s_.gap ? s_.gap->distance : kUnmeasured);
  return avoid(agent_, wanted, std::clamp(to_end, s_.precision, look_ahead()), others_, navigator_);
}

float Steering::look_ahead() const {
  return std::clamp(s_.speed * 0.4F, 3 * agent_.radius, 8 * agent_.radius) + s_.precision;
}

void Steering::set_status(Status status) {
  if (route_.status != status) edit_route().status = status;
}

void Steering::follow_goal() {
  if (route_.stale || s_.goal == route_.planned_goal) return;
  const Navigator::Query straight = agent_.way_to(s_.goal);
  if (s_.may_look && route_.corners.size() == 1 && route_.complete && !route_.cut_short &&
      navigator_.has_room(straight, 1) && navigator_.is_clear(straight, 1)) {
    Route& route = edit_route();
    route.corners[0] = route.planned_goal = s_.goal;
    return;
  }
  // The farther the goal is, the less it matters exactly where.
  const bool due = s_.check && (route_.complete || *s_.check % 4 == 0);
  const float distance = length(s_.goal - agent_.position);
  const float tolerance =
      due ? (route_.complete ? distance / 10 : 0) : distance / 2 + agent_.radius;
  if (length(s_.goal - route_.planned_goal) > tolerance) edit_route().stale = true;
}

void Steering::check_progress() {
  const Tick check = s_.check.value_or(0);
  float left = kUnmeasured;
  std::uint32_t stalls = 0;
  if (!route_.corners.empty() && !is_at_end()) {
    left = 0;
    Vec2 at = route_.corners.front();
    for (const Vec2 corner : route_.corners) left += length(std::exchange(at, corner) - corner);
    left += length(at - agent_.position);
    const bool advanced = left < route_.left - s_.speed * s_.seconds_per_check / 8;
    stalls = advanced ? route_.stalls / 3 : route_.stalls < kMaxStalls ? route_.stalls + 1 : kStuck;
  }
  const bool lost =
      route_.corners.empty() || (stalls >= kStuck && route_.status != Status::kArrived);
  const bool stale = route_.stale || (lost && check % 4 == 0) ||
                     (check % 2 == 0 && route_.obstacles != navigator_.obstacles().digest());
  const EntityId yields_to = check % kChecksPerYield == 0 ? 0 : route_.yields_to;
  if (left == route_.left && stalls == route_.stalls && stale == route_.stale &&
      yields_to == route_.yields_to) {
    return;
  }
  Route& route = edit_route();
  route.left = left;
  route.stalls = stalls;
  route.stale = stale;
  route.yields_to = yields_to;
}

void Steering::plan() {
  const Navigator::Path path = navigator_.approach(agent_.way_to(s_.goal), pieces_of_goal());
  const std::size_t count = std::min(path.corners.size(), Route::kMaxCorners);
  Route& route = edit_route();
  route.corners.resize(count);
  for (std::size_t i = 0; i < count; ++i) route.corners[count - 1 - i] = path.corners[i];
  route.stale = false;
  route.complete = path.complete;
  route.cut_short = count < path.corners.size();
  route.planned_goal = s_.goal;
  route.obstacles = navigator_.obstacles().digest();
  if (count == 0) route.status = Status::kNoWay;
}

void Steering::pass_corners() {
  while (route_.corners.size() > 1) {
    const Vec2 next = route_.corners[route_.corners.size() - 2];
    const Vec2 offset = agent_.position - route_.corners.back();
    if (length(offset) > agent_.radius / 8 + s_.precision) {
      const bool jostled = (s_.blocked || !others_.empty()) && length(offset) < 4 * agent_.radius;
      if (!jostled && dot(offset, next - route_.corners.back()) <= 0) return;
      if (!s_.may_look || !navigator_.is_clear(agent_.way_to(next), 1)) return;
    }
    edit_route().corners.pop_back();
  }
}

bool Steering::touches_goal() const {
  const float slack = route_.status == Status::kArrived ? agent_.radius / 16 : 0;
  return s_.gap && s_.gap->distance <= 1.5F * s_.precision + slack;
}

/// Whether the disc is at the goal's side, with no wall in what is left between the two bodies.
bool Steering::can_close_in() const {
  if (!s_.gap) return false;
  const Vec2 offset = s_.gap->point - agent_.position;
  const float near = agent_.radius / 4 + 4 * s_.precision;
  if (s_.gap->distance > near && length(offset) > agent_.radius + near) return false;
  if (!s_.may_look) return route_.complete && route_.corners.size() == 1;
  const float share = 0.9F * s_.inner_radius / (agent_.radius + s_.precision);
  return navigator_.is_clear(agent_.way_to(s_.gap->point - normalized(offset) * s_.precision), 0) &&
         navigator_.has_room(agent_.way_to(agent_.position + s_.gap->normal * s_.gap->distance),
                             share);
}

bool Steering::is_at_end() const {
  if (touches_goal()) return true;
  // Once it has stopped, it takes more than a nudge to start it again.
  const bool stopped = route_.status == Status::kArrived;
  const float tolerance = s_.precision + (stopped ? agent_.radius / 8 : 0);
  return route_.corners.size() == 1 && length(route_.corners[0] - agent_.position) <= tolerance &&
         (stopped || !s_.acceleration || length(agent_.velocity) <= 2 * *s_.acceleration * s_.dt);
}

/// It is at the end of its route, and touches no goal.
void Steering::rest_at_end() {
  const bool goal_left = length(s_.goal - route_.planned_goal) > agent_.radius / 8 + s_.precision;
  const bool done = !route_.cut_short && !(route_.complete && goal_left);
  const bool missed = route_.complete && s_.gap;  // the goal has turned, or changed its shape
  if ((!done || (missed && s_.check)) && !route_.stale) edit_route().stale = true;
  set_status(!done                        ? Status::kMoving
             : route_.complete && !missed ? Status::kArrived
                                          : Status::kNoWay);
}

/// Only one can stand on a goal. The others stop when they get no nearer.
bool Steering::is_held_off_by_crowd() const {
  if (route_.stalls < kStuck || route_.stale) return false;
  const Vec2 end = route_.corners.front();
  return std::ranges::any_of(others_, [&](const Agent& other) {
    const float distance = length(other.position - end);
    if (agent_.gap_to(other) > agent_.radius || distance >= length(agent_.position - end)) {
      return false;
    }
    if (other.velocity != Vec2{} && other.heading() != Vec2{}) return false;
    if (other.id == route_.target) return false;
    return distance < agent_.radius + other.radius ||
           (other.route != nullptr && other.route->status != Status::kMoving &&
            length(other.route->planned_goal - route_.planned_goal) <= agent_.radius);
  });
}

/// Of two that are stuck in each other's way, the one with the higher id gives way. Those that are
/// stuck beside it make room for the same winner, and where two winners meet the lower id prevails.
void Steering::consider_yielding() {
  if (route_.stalls == 0) return;
  const EntityId before = route_.yields_to != 0 ? route_.yields_to : agent_.id;
  EntityId winner = before;
  for (const Agent& other : others_) {
    if (other.route == nullptr || agent_.gap_to(other) > 2 * agent_.radius) continue;
    const bool blocks = route_.stalls >= kStuck && other.route->stalls > 0 &&
                        dot(agent_.position - other.position, other.heading()) > 0;
    if (other.route->yields_to != 0) {
      winner = std::min(winner, other.route->yields_to);
    } else if (blocks) {
      winner = std::min(winner, other.id);
    }
  }
  if (winner == before) return;
  edit_route().yields_to = winner;
  others_ = agents_within(kYieldRadii * agent_.radius);
}

/// Steps out of the winner's lane, backing away for as long as the walls leave no room.
std::optional<Vec2> Steering::yield() {
  if (route_.yields_to == 0) return std::nullopt;
  const auto winner = std::ranges::find(others_, route_.yields_to, &Agent::id);
  const std::optional<Lane> lane =
      winner != others_.end() && s_.may_look ? lane_of(*winner, agent_) : std::nullopt;
  if (!lane || winner->route->yields_to != 0) {
    edit_route().yields_to = 0;
    return std::nullopt;
  }
  Vec2 away;
  if (std::abs(lane->aside) < kLaneWidth * (agent_.radius + winner->radius)) {
    away = lane->direction + perpendicular(lane->direction) * (lane->aside > 0 ? 1.F : -1.F);
  }
  away += away_from_crowd() / 2;
  if (length_squared(away) < 0.04F) return Vec2{};
  const Vec2 velocity = sidestep(away, others_);
  return velocity != Vec2{} ? velocity : sidestep(away, {});
}

/// A jam that yielding has not cleared is shaken loose: everybody in it steps back a little, each
/// in a direction of its own.
std::optional<Vec2> Steering::shake_loose() const {
  const Vec2 away = route_.stalls == kMaxStalls - 1 && s_.may_look ? away_from_crowd() : Vec2{};
  if (away == Vec2{}) return std::nullopt;
  Digest chance(agent_.id);
  chance.field("", route_.left);
  const float angle = static_cast<float>(chance.value() % 256) / 128 - 1;
  return sidestep(rotate(Rotation::of(angle), away), {}) / 2;
}

Vec2 Steering::away_from_crowd() const {
  Vec2 away;
  for (const Agent& other : others_) {
    if (agent_.gap_to(other) < agent_.radius && other.heading() != Vec2{}) {
      away += normalized(agent_.position - other.position);
    }
  }
  return away;
}

Vec2 Steering::sidestep(Vec2 direction, std::span<const Agent> others) const {
  return avoid(agent_, normalized(direction) * s_.speed, agent_.radius + s_.precision, others,
               navigator_);
}

/// The speed at which it comes to the goal. It presses on for the last hair's breadth, so that the
/// two do touch. It only eases up to a loose one, which it would otherwise drive before it for
/// ever.
float Steering::closing_speed(const Gap& gap) const {
  const float left =
      gap.loose ? (gap.distance - s_.precision / 2) / 2 : gap.distance + agent_.radius / 50;
  const float speed =
      s_.acceleration ? std::min(left / s_.dt, braking_limit(left, 0)) : left / s_.dt;
  return speed + std::max(gap.opening, 0.F);
}

/// The speed from which it can slow to `final_speed` within the distance, with some to spare.
float Steering::braking_limit(float distance, float final_speed) const {
  const float braking = 0.8F * s_.acceleration.value_or(0);
  const float half_step = braking * s_.dt / 2;
  const float last = final_speed + half_step;
  return std::sqrt(last * last + 2 * braking * std::max(distance, 0.F)) - half_step;
}

/// The velocity along the route, as if it were alone.
Vec2 Steering::cruise() const {
  const std::vector<Vec2>& corners = route_.corners;
  Vec2 offset = corners.back() - agent_.position;
  float distance = length(offset);
  // A stride that reaches the corner goes on round it if it can, and else ends on it.
  if (const float beyond = s_.speed * s_.dt - distance; beyond > 0 && corners.size() > 1) {
    const Vec2 leg = corners[corners.size() - 2] - corners.back();
    const Vec2 aim = corners.back() + normalized(leg) * std::min(beyond, length(leg));
    if (s_.may_look && navigator_.is_clear(agent_.way_to(aim), 1)) offset = aim - agent_.position;
  }
  const Vec2 direction = normalized(offset);
  float speed = std::min(s_.speed, length(offset) / s_.dt);
  if (s_.gap) speed = std::min(speed, closing_speed(*s_.gap));

  if (s_.acceleration) {
    // A change of velocity of this much carries it a quarter of its radius off course.
    const float swerve = std::sqrt(*s_.acceleration * (agent_.radius + s_.precision) / 2);
    Vec2 last_direction = direction;
    float turn = 0;
    for (std::size_t i = corners.size() - 1; braking_limit(distance, 0) < speed; --i) {
      if (i == 0) {
        speed = braking_limit(distance, 0);
        break;
      }
      const Vec2 leg = corners[i - 1] - corners[i];
      turn += length(normalized(leg) - last_direction);
      if (turn * speed > swerve) speed = std::min(speed, braking_limit(distance, swerve / turn));
      // Corners that come close together add up, whichever way they turn.
      turn *= std::max(0.F, 1 - length(leg) / (8 * agent_.radius + s_.precision));
      last_direction = normalized(leg);
      distance += length(leg);
    }
  }
  if (!s_.blocked || agent_.velocity == Vec2{}) return direction * speed;

  // A box catches on corners that a disc would clear. It slides off them at full speed.
  const Vec2 slide = normalized(agent_.velocity);
  const float along = std::clamp(dot(offset, slide) / s_.dt, 0.F, speed);
  const float extra = std::max(along - dot(direction, slide) * speed, 0.F);
  return normalized(direction * speed + slide * extra) * speed;
}

}  // namespace tickbox::nav
