#pragma once

#include "sim/dynamics/stage.h"

namespace tickbox {

/// Gives each character its sweep for the step. Every other awake body has its own by then.
class CharacterStep {
 public:
  explicit CharacterStep(Stage& stage) : stage_(stage) {}

  /// A slow tick has several steps.
  void move_all([[maybe_unused]] bool first_of_tick) {
    for (auto& [entity, character] : stage_.bodies.characters) {
      Motion& motion = stage_.bodies.motion[character.slot];
      motion.velocity += motion.acceleration * stage_.tuning.dt;
      character.wanted_velocity = motion.velocity;
      motion.shift = motion.velocity * stage_.tuning.dt;
      stage_.fit(character.slot);
    }
  }

 private:
  Stage& stage_;
};

}  // namespace tickbox
