#include <set>
#include <tuple>

#include "sim/physics/physics_impl.h"

namespace tickbox {
namespace {

std::vector<EntityId> in_id_order(std::vector<EntityId> entities) {
  std::sort(entities.begin(), entities.end());
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
  return entities;
}

/// Finds the pieces that a query may see: in the broad phase, and among the bodies of the past.
class PieceSearch {
 public:
  /// Every search will be within `reach`.
  PieceSearch(PhysicsState& state, const QueryScope& scope, const Aabb& reach)
      : state_(state), scope_(scope) {
    state.refit_after_rewind();
    for (const PosedBody& posed : scope.moving.value_or(std::span<const PosedBody>())) {
      const BodyConfig& config = state.bodies.configs[posed.body.slot];
      const EntityId entity = state.bodies.sims[posed.body.slot].entity;
      if (is_excepted(entity)) continue;
      state.budget.charge(Work::kQueries, price::kCandidate * config.pieces().size());
      for (const Piece& piece : config.pieces()) {
        if ((config.filter(piece.collider).layer & scope.mask) == 0) continue;
        const Aabb box = grown(bounds(piece.shape, posed.pose), state.tuning.box_margin);
        if (overlaps(box, reach)) past_.push_back({{entity, &piece, posed.pose}, box});
      }
    }
  }

  /// Visits those near the box, in no defined order.
  template <class Visit>
  void within(const Aabb& box, Visit&& visit) const {
    const auto test = [&](const PosedPiece& target) {
      state_.budget.charge(Work::kQueries, price::kExactTest);
      visit(target);
    };
    const ProxySet set = scope_.moving ? ProxySet::kStatic : ProxySet::kAll;
    state_.search_between_steps(Work::kQueries, box, scope_.mask, set, [&](ProxyId id) {
      const Proxy& proxy = state_.broad_phase.proxy(id);
      const EntityId entity = state_.bodies.sims[proxy.body].entity;
      if (!is_excepted(entity))
        test({entity, proxy.piece, state_.bodies.motion[proxy.body].pose()});
    });
    for (const Past& each : past_) {
      if (overlaps(each.box, box)) test(each.target);
    }
    state_.budget.charge(Work::kQueries, past_.size());
  }

  /// Moves a box in stretches, so that a long cast searches only along its path and stops at its
  /// hit. After each stretch, `is_done` gets the fraction of the path that has been searched.
  template <class Visit, class IsDone>
  void along(const Aabb& start, Vec2 translation, Visit&& visit, IsDone&& is_done) const {
    constexpr float kStretchMeters = 8;
    constexpr float kMaxStretches = 256;
    const float stretch =
        std::max(kStretchMeters * state_.tuning.meter, start.high.x - start.low.x);
    const int count = static_cast<int>(std::min(kMaxStretches, length(translation) / stretch + 1));
    const auto fraction = [&](int i) { return static_cast<float>(i) / static_cast<float>(count); };
    for (int i = 0; i < count; ++i) {
      const Vec2 moved = translation * fraction(i);
      within(swept({start.low + moved, start.high + moved}, translation * fraction(1)), visit);
      if (is_done(fraction(i + 1))) return;
    }
  }

 private:
  struct Past {
    PosedPiece target;
    Aabb box;
  };

  bool is_excepted(EntityId entity) const {
    return std::binary_search(scope_.except.begin(), scope_.except.end(), entity);
  }

  const PhysicsState& state_;
  const QueryScope& scope_;
  std::vector<Past> past_;
};

/// What lies on a cut of a concave polygon is inside neither of the pieces beside it.
bool encloses(const PosedPiece& target, Vec2 point, PhysicsBudget& budget) {
  const Outline* outline = target.piece->outline;
  return outline != nullptr &&
         outline->contains(to_local(target.pose, point), {budget, Work::kQueries});
}

bool pieces_overlap(const PhysicsState& state, const PosedPiece& own, const PosedPiece& target) {
  const auto centre = [](const PosedPiece& each) {
    return to_world(each.pose, each.piece->shape.centroid);
  };
  const Convex& shape = own.piece->shape;
  const float tolerance = touch_depth(shape, own.pose, target, state.tuning.precision);
  const float distance = shape_distance(target.piece->shape, target.pose, shape, own.pose).distance;
  if (std::abs(distance) > tolerance) return distance < 0;
  return encloses(target, centre(own), state.budget) || encloses(own, centre(target), state.budget);
}

}  // namespace

std::optional<BodyHit> Physics::raycast(Vec2 from, Vec2 to, const QueryScope& scope) const {
  PhysicsState& state = impl_->state;
  const Vec2 translation = to - from;

  BodyHit nearest;
  float least = 2;  // as a fraction of the ray
  const auto keep_nearer = [&](const PosedPiece& target, const std::optional<RayHit>& hit) {
    // Two links of a chain tie at their joint, and then the normal decides.
    if (!hit || std::tie(hit->fraction, target.entity, target.piece->collider, hit->normal.x,
                         hit->normal.y) >= std::tie(least, nearest.entity, nearest.collider,
                                                    nearest.normal.x, nearest.normal.y)) {
      return;
    }
    least = hit->fraction;
    nearest = {target.entity, from + translation * least, hit->normal, length(translation) * least,
               target.piece->collider};
  };
  // An outline answers for all of its pieces, and for the whole ray.
  std::set<std::pair<EntityId, std::uint32_t>> outlines_tried;
  const auto try_piece = [&](const PosedPiece& target) {
    const Piece& piece = *target.piece;
    if (piece.outline == nullptr) {
      keep_nearer(target, cast_ray(piece.shape, target.pose, from, translation));
    } else if (outlines_tried.emplace(target.entity, piece.collider).second) {
      keep_nearer(target, piece.outline->cast_ray(target.pose, from, translation,
                                                  {state.budget, Work::kQueries}));
    }
  };
  const auto is_done = [&](float fraction) { return least < fraction; };
  const Aabb start = around(from, state.tuning.box_margin);
  PieceSearch(state, scope, swept(start, translation))
      .along(start, translation, try_piece, is_done);
  return nearest.entity != 0 ? std::optional(nearest) : std::nullopt;
}

std::optional<BodyHit> Physics::cast(const Convex& shape, const Pose& from, Vec2 to,
                                     const QueryScope& scope) const {
  PhysicsState& state = impl_->state;
  const Vec2 translation = to - from.position;
  if (!(length(translation) > 1e-15F)) return std::nullopt;
  ShapeCast cast(shape, from, translation, state.tuning.precision, {state.budget, Work::kQueries});
  std::optional<BodyHit> hit;
  const Aabb start = grown(bounds(shape, from), state.tuning.box_margin);
  PieceSearch(state, scope, swept(start, translation))
      .along(
          start, translation, [&](const PosedPiece& target) { cast.add(target); },
          [&](float fraction) { return (hit = cast.advance(fraction)).has_value(); });
  return hit;
}

std::vector<EntityId> Physics::overlap(Vec2 centre, float radius, const QueryScope& scope) const {
  PhysicsState& state = impl_->state;
  std::vector<EntityId> found;
  const Aabb box = around(centre, std::max(radius, 0.F));
  PieceSearch(state, scope, box).within(box, [&](const PosedPiece& target) {
    const float distance = point_distance(target.piece->shape, target.pose, centre).distance;
    if (distance <= radius || (radius >= 0 && distance < state.tuning.precision &&
                               encloses(target, centre, state.budget))) {
      found.push_back(target.entity);
    }
  });
  return in_id_order(std::move(found));
}

std::vector<EntityId> Physics::overlap(const CompoundShape& shape, const Pose& pose,
                                       const QueryScope& scope) const {
  if (shape.pieces.empty()) return {};
  PhysicsState& state = impl_->state;
  Aabb whole = bounds(shape.pieces.front().shape, pose);
  for (const Piece& piece : shape.pieces) whole = merged(whole, bounds(piece.shape, pose));
  const PieceSearch search(state, scope, whole);
  std::vector<EntityId> found;
  for (const Piece& piece : shape.pieces) {
    search.within(bounds(piece.shape, pose), [&](const PosedPiece& target) {
      state.budget.spend(Work::kQueries, price::kSample);
      if (pieces_overlap(state, {0, &piece, pose}, target)) found.push_back(target.entity);
    });
  }
  return in_id_order(std::move(found));
}

std::vector<EntityId> Physics::touching(BodyHandle body) const {
  const PhysicsState& state = impl_->state;
  std::vector<EntityId> found;
  const std::vector<Contact::Side> others =
      state.contacts.touching(impl_->sim(body).entity, state.serials(body.slot));
  state.budget.spend(Work::kQueries, price::kCandidate * std::ssize(others));
  for (const Contact::Side& other : others) {
    if (state.alive(other)) found.push_back(other.entity);
  }
  return in_id_order(std::move(found));
}

}  // namespace tickbox
