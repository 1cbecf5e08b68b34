#pragma once

#include "sim/physics/character/obstacle.h"
#include "sim/physics/step/linkage.h"

namespace tickbox {

/// Supplies the mover with the PhysicsState's bodies, as they are in one phase of a step.
class BodyObstacles final : public ObstacleSource {
 public:
  enum class Phase : std::uint8_t {
    kRiding,     // kinematic bodies are moving, with the characters that they carry or push
    kMoving,     // kinematic bodies have moved, and dynamic bodies have not
    kFollowing,  // dynamic bodies are moving
  };

  BodyObstacles(const PhysicsState& state, Pushes& pushes) : state_(state), pushes_(pushes) {}

  /// `carrier` is a character that has just walked by `carrier_translation`.
  void set_phase(Phase phase, Slot carrier = 0, Vec2 carrier_translation = {});
  /// Narrows the riding phase to one of `count` slices of the step, until the next `set_phase`.
  void set_slice(int index, int count);
  /// Whether a character was gathered since `set_phase`.
  bool found_character() const { return found_character_; }
  /// The largest angle that a kinematic obstacle turns through, of those since `set_phase`.
  float widest_turn() const { return widest_turn_; }

  void gather(std::uint32_t body, const Pose& pose, const Aabb& translations,
              std::vector<Obstacle>& obstacles) override;
  float joint_yield(std::uint32_t body, Vec2 arm, Vec2 translation,
                    std::vector<Follower>& followers) override;
  void note_push(const Pushes::Push& push) override { pushes_.add(push); }
  void charge(std::int64_t units) override { state_.budget.charge(Work::kCharacters, units); }

 private:
  void add(const Proxy& own, const Proxy& other, std::vector<Obstacle>& obstacles);

  const PhysicsState& state_;
  Pushes& pushes_;
  Linkage linkage_{state_};
  Phase phase_ = Phase::kMoving;
  Slot carrier_ = 0;
  Vec2 carrier_translation_;
  float slice_start_ = 0;
  float slice_end_ = 1;
  bool found_character_ = false;
  float widest_turn_ = 0;
  std::vector<const Proxy*> found_;
};

}  // namespace tickbox
