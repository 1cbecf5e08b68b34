#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "protocol/wire/sight/blocker_tree.h"

namespace tickbox::vision {

/// Four blockers, each as four corners that enclose it.
struct Quads {
  std::array<Float4, 4> x{};
  std::array<Float4, 4> y{};
  Int4 entity{};  // 0 in a lane with no blocker
  Int4 exact{};   // set where the corners are the blocker's own, so that all within them is solid

  void set(std::size_t lane, const Blocker& blocker);
};

/// The shadows of all the blockers from one point. Where they are few, testing every one, four at a
/// time and with no branch, is several times as fast as a search. It settles the plain cases only.
class Panorama {
 public:
  static constexpr std::size_t kMaxQuads = 48;

  enum class Sighting : std::uint8_t {
    kHidden,   // one blocker hides the whole circle
    kClear,    // nothing hides its centre
    kShaded,   // its centre is hidden
    kUnknown,  // its centre is close to a blocker, or behind one that is not a quadrilateral
  };

  /// The entity `body` casts no shadow.
  void cast(std::span<const Quads> blockers, Vec2 eye, EntityId body, float skin);

  // Centres are relative to the eye. `hint` is the group that last hid the circle, or any number.
  bool still_hides(Vec2 centre, float radius, std::uint8_t hint) const {
    return move_mask(shadows_[hint < count_ ? hint : 0].depth_of(centre) > radius) != 0;
  }
  Sighting sight(Vec2 centre, float radius, std::uint8_t& hint) const;

 private:
  /// As `Shadow`, for four blockers.
  struct Shadows {
    Float4 right_x, right_y;
    Float4 left_x, left_y;
    Float4 back_x, back_y;
    // Along `back`: where the blocker begins, and from where it is sure to hide things.
    Float4 front, chord;

    Float4 within_sides(Vec2 point) const {
      return min(right_x * point.x + right_y * point.y, left_x * point.x + left_y * point.y);
    }
    Float4 along_back(Vec2 point) const { return back_x * point.x + back_y * point.y; }
    /// How far inside each shadow the point is.
    Float4 depth_of(Vec2 point) const {
      return min(within_sides(point), along_back(point) - chord);
    }
  };

  static Shadows shadows_of(const Quads& quads, Vec2 eye, EntityId body, float skin);

  std::vector<Shadows> shadows_;  // never empty once cast
  std::size_t count_ = 0;
  float skin_ = 0;
};

}  // namespace tickbox::vision
