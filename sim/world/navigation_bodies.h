#pragma once

// What the steering needs to know of bodies. The work is charged to the physics budget.

#include "sim/navigation/steering.h"
#include "sim/physics/physics.h"

namespace tickbox {

/// A body, as paths see it.
struct Disc {
  Vec2 offset;  // of its centre from the body's position
  float radius = 0;
  float inner_radius = 0;
  Filter filter{0, 0};
  bool solid = false;
};

/// Of the solid colliders that some obstacle stops; with none, of all the solid ones; and with none
/// of those, of its sensors.
Disc disc_of(const Physics& physics, BodyHandle body, const nav::ObstacleIndex& obstacles);

/// The pieces of one body that another, which has it for a goal, cannot pass through.
class Quarry {
 public:
  Quarry(const Physics& physics, BodyHandle body, BodyHandle seeker, const Disc& disc);

  bool empty() const { return pieces_.empty(); }
  std::vector<nav::Obstacle> obstacles() const;
  /// A point inside it, which its position need not be. It must not be empty.
  Vec2 middle() const;
  std::optional<nav::Steering::Gap> gap() const;

 private:
  struct Part {
    const Piece* piece = nullptr;
    Filter filter;
  };

  const Physics& physics_;
  BodyHandle body_;
  Pose pose_;
  Pose seeker_pose_;
  std::vector<Part> pieces_;
  std::vector<Part> seeker_pieces_;
};

}  // namespace tickbox
