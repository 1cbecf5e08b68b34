#pragma once

// The character mover. docs/characters.md describes what it does.

#include <optional>

#include "sim/physics/body/character.h"
#include "sim/physics/character/ground.h"

namespace tickbox {

/// A character at the start of a move.
struct MoverInput {
  std::uint32_t body = 0;
  Pose pose;
  Vec2 velocity;
  Vec2 gravity;  // scaled by its gravity_scale
  Vec2 up;       // zero in a world without gravity
  float height = 0;
  Vec2 ride_translation;   // how far it has been carried and pushed in this step
  Vec2 pushed;             // the part of that which came from pushes
  bool seeks_far = false;  // see MoverParams
};

class Mover {
 public:
  Mover(float dt, float units_per_meter) : dt_(dt), units_per_meter_(units_per_meter) {}

  /// A kinematic piece that pushed one of the character's.
  struct Shove {
    const Piece* own = nullptr;
    const Piece* piece = nullptr;
    std::uint32_t body = 0;
    Vec2 point;
    Vec2 normal;  // toward the character
  };
  struct Ride {
    Vec2 translation;
    Vec2 ground_translation;
    Vec2 pushed;  // the part of `translation` that did not come from its ground
  };
  /// Applies the motion of obstacles: the character's ground carries it, and the others push it.
  Ride ride(ObstacleSource& source, const MoverInput& input, const Character& character);
  /// Those of the last ride.
  std::span<const Shove> shoves() const { return shoves_; }
  /// Takes the last ride out of what has turned into the character. Returns whether it could.
  bool finish_slice(Ride& ride);

  struct Move {
    Vec2 exit;  // a jump out of what it was inside, which comes first and is no motion
    Vec2 translation;
    Vec2 velocity;
    std::optional<GroundHit> ground_hit;
  };
  /// Moves the character by its own velocity, and sets its flags. `acceleration` excludes gravity.
  Move move(ObstacleSource& source, MoverInput input, Vec2 acceleration, Character& character);

  /// The corners of the last move, and its end.
  std::span<const Vec2> trail() const { return query_.trail(); }

  /// Puts a character back on the dynamic body that it stood on, after the solver has moved that
  /// body.
  Move follow(ObstacleSource& source, const MoverInput& input, const Character& character);

 private:
  MoverParams params_of(const MoverInput& input, const Character& character) const;
  void yield_to_pushers();
  bool is_jump(Vec2 exit) const;
  void move_under_gravity(Vec2 motion, bool was_grounded, Move& move);
  void walk(float distance, float belt_distance, Move& move);
  void follow_belts();
  void fall(Vec2 motion, Move& move);

  float dt_;
  float units_per_meter_;
  MoveQuery query_;
  std::vector<Blocker> pushers_;
  std::vector<Shove> shoves_;
  float lip_height_ = 0;
  bool blocked_ = false;
};

}  // namespace tickbox
