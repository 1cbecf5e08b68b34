#pragma once

#include <optional>
#include <vector>

#include "sim/collision/compound_shape.h"
#include "sim/model/ids.h"

namespace tickbox {

/// A piece of some body, where a query sees it.
struct PosedPiece {
  EntityId entity = 0;
  const Piece* piece = nullptr;
  Pose pose;
};

struct BodyHit {
  EntityId entity = 0;
  Vec2 point;  // on the collider
  Vec2 normal;
  float distance = 0;  // that the ray or the shape has travelled
  std::uint32_t collider = 0;
};

/// How deep a shape may be in a piece and still only touch it. `precision` is the physics'.
float touch_depth(const Convex& shape, const Pose& pose, const PosedPiece& other, float precision);

/// Finds the first hit of a convex shape that moves in a straight line among pieces. The caller
/// goes along the path, adding the pieces near each stretch of it and then calling `advance`.
///
/// Like a ray, it ignores a collider that its centre starts inside. It hits any other that it
/// starts in only if it moves deeper, and else slides along it, and along what carries on that
/// surface.
class ShapeCast {
 public:
  /// `translation` must have a length.
  ShapeCast(const Convex& shape, const Pose& start, Vec2 translation, float precision, Meter meter);

  /// The order does not matter, and a piece may be added again for a later stretch.
  void add(const PosedPiece& target);
  /// Returns the first hit, if it is within this fraction of the path.
  std::optional<BodyHit> advance(float fraction);

 private:
  /// The stretch of the path over which the shape overlaps one piece.
  struct Overlap {
    PosedPiece target;
    float enter = 0;
    float exit = 0;
    Vec2 normal;
    float tolerance = 0;
    bool blocks = false;
  };

  bool starts_inside(const PosedPiece& target) const;
  /// Whether all of `piece` is behind the plane in which `surface` meets the shape.
  static bool is_behind(const PosedPiece& piece, const Overlap& surface);
  const Overlap* surface_hiding(const Overlap& overlap);
  BodyHit hit_of(const Overlap& overlap) const;

  const Convex& shape_;
  Pose start_;
  float length_;
  Vec2 direction_;
  float precision_;
  Meter meter_;
  float passed_ = -1;              // overlaps that begin no later have been dealt with
  std::vector<Overlap> ahead_;     // those that were added for this stretch
  std::vector<Overlap> surfaces_;  // those that it is sliding along
};

}  // namespace tickbox
