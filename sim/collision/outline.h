#pragma once

// Every question about two convex shapes is one about a point and an outline: b overlaps a when
// b's position is inside their Minkowski difference.

#include <array>
#include <cstdint>
#include <optional>

#include "sim/collision/convex.h"

namespace tickbox {

/// A view of a convex core, in the form of `Convex`, and the radius that rounds it.
struct Outline {
  const Vec2* vertices = nullptr;
  const Vec2* normals = nullptr;
  std::uint32_t count = 0;
  float radius = 0;

  std::uint32_t next(std::uint32_t vertex) const { return vertex + 1 < count ? vertex + 1 : 0; }
};

inline Outline outline_of(const Convex& shape, float extra_radius = 0) {
  return {shape.vertices.data(), shape.normals.data(), shape.count, shape.radius + extra_radius};
}

/// The place on an outline that is nearest to a point.
struct Nearest {
  float distance = 0;  // negative inside
  Vec2 normal;         // outward
  std::uint32_t edge = 0;
  float along = 0;  // the fraction of that edge
};

Nearest nearest_on(const Outline& outline, Vec2 point);

/// Where the endless line `from + t * shift` runs inside an outline.
struct Chord {
  float enter = 0;
  float exit = 0;
  Vec2 normal;  // outward, where it enters
};

/// A line that only grazes the outline counts. `shift` is not zero.
std::optional<Chord> chord_through(const Outline& outline, Vec2 from, Vec2 shift);

/// Only the part of the outline that is more than `depth` inside counts. `shift` is not zero.
std::optional<Chord> chord_within(const Outline& outline, float depth, Vec2 from, Vec2 shift);

/// The places, relative to a's, at which b overlaps a.
class Difference {
 public:
  Difference(const Convex& a, Rotation rotation_a, const Convex& b, Rotation rotation_b);

  Outline outline() const { return {vertices_.data(), normals_.data(), count_, radius_}; }
  /// The point of a's core that gave rise to a place on the outline.
  Vec2 source(const Nearest& place) const;

 private:
  std::uint32_t count_ = 0;
  float radius_ = 0;
  std::array<Vec2, std::size_t{2} * kMaxVertices> vertices_;
  std::array<Vec2, std::size_t{2} * kMaxVertices> normals_;
  std::array<Vec2, std::size_t{2} * kMaxVertices> sources_;
};

}  // namespace tickbox
