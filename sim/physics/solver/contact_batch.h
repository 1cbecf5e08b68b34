#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/math/float4.h"
#include "sim/physics/body/jacobian.h"
#include "sim/physics/body/tuning.h"

namespace tickbox {

/// The solver's input and output for one contact. An arm is the lever arm of an impulse at a point,
/// about a centre of mass. If there is only one point, the second is a copy with a huge separation.
struct Constraint {
  Float4 axis;      // normal x, y; separations 1, 2 (initial on input, final on output)
  Float4 arms;      // along the normal: a's and b's at point 1, then at point 2
  Float4 tangent;   // along the tangent: a's arm, b's arm; friction; the slip of belts
  Float4 impulses;  // of a substep: at points 1, 2; along the tangent; unused
  Float4 totals;    // of the step: at points 1, 2; then their separations at the start

  Jacobian along_normal(std::size_t point) const {
    return {-Float4{axis[0], axis[1], arms[2 * point]},
            Float4{axis[0], axis[1], arms[2 * point + 1]}};
  }
  Jacobian along_tangent() const {
    return {-Float4{-axis[1], axis[0], tangent[0]}, Float4{-axis[1], axis[0], tangent[1]}};
  }
};

inline constexpr std::size_t kBatchSize = 8;

/// Contacts that share no dynamic body, so that they can be solved at once. An unused lane has
/// constraint 0 between bodies 0 and 0, which does nothing.
struct ContactBatch {
  using Indices = std::array<std::uint32_t, kBatchSize>;
  struct alignas(32) Column : std::array<float, kBatchSize> {};

  struct Point {
    Column arm_a, arm_b;
    Column response;  // the inverse of the effective mass along the normal
    Column start_separation, separation;
    Column impulse, total;
  };

  Indices constraints;  // offsets from the first constraint, in Float4s
  Indices a, b;         // indices in SolverBodies

  Column normal_x, normal_y;
  Column inverse_mass_a, inverse_inertia_a, inverse_mass_b, inverse_inertia_b;
  std::array<Point, 2> points;
  Column coupling;  // the response of one point to an impulse at the other
  Column tangent_arm_a, tangent_arm_b, tangent_mass, friction, belt_slip, tangent_impulse;
};

/// One contact's place in its batch, for changes between the kernels.
struct ContactLane {
  ContactBatch& batch;
  std::size_t lane = 0;

  float impulse() const { return batch.points[0].impulse[lane] + batch.points[1].impulse[lane]; }
  void set_normal(Vec2 normal) const {
    batch.normal_x[lane] = normal.x;
    batch.normal_y[lane] = normal.y;
  }
  /// For `solve_biased`.
  void set_separations(std::array<float, 2> separations) const {
    for (std::size_t i = 0; i < 2; ++i) batch.points[i].separation[lane] = separations[i];
  }
  /// For `relax`.
  void set_start_separations(std::array<float, 2> separations) const {
    for (std::size_t i = 0; i < 2; ++i) batch.points[i].start_separation[lane] = separations[i];
  }
};

/// The data that a contact kernel works on.
struct ContactWork {
  std::span<ContactBatch> batches;
  Float4* constraints;
  Float4* velocities;
  const Float4* displacements;
  const Float4* inverse_masses;
  Softness softness;
  float substep_rate;
  float max_push_speed;
};

}  // namespace tickbox
