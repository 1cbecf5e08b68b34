#pragma once

#include "sim/physics/character/ground.h"

namespace tickbox {

/// Moves a character along the ground: over slopes, lips and steps.
class Walk {
 public:
  /// `lip_height` is what it steps over even with no step height.
  Walk(MoveQuery& query, float lip_height, const GroundHit& ground)
      : query_(query), params_(query.params()), lip_height_(lip_height), ground_(ground) {}

  /// `distance` is toward `perpendicular(up)`. Returns whether it could go all the way.
  bool go(float distance);
  /// What it now stands on.
  const std::optional<GroundHit>& ground() const { return ground_; }

 private:
  bool stride(float distance);
  float follow_slope(float distance);
  float climb_steps(float distance);
  bool step_over_lip(float distance);
  std::optional<GroundHit> step_down(const GroundHit& from, float leeway);
  std::optional<GroundHit> slip_down_riser(float reach);
  /// A move that is shorter than this would not get it onto an edge.
  float min_advance() const { return 3 * params_.slop; }

  MoveQuery& query_;
  const MoverParams& params_;
  float lip_height_;
  std::optional<GroundHit> ground_;
};

}  // namespace tickbox
