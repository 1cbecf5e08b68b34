#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/physics/character/blocker.h"

namespace tickbox {

/// Describes a body that is moved without rotating, and how it treats obstacles.
struct MoverParams {
  std::uint32_t body = 0;
  Pose start;
  float slop = 0;            // see Blocker
  Vec2 up;                   // zero without gravity
  float min_ground_cos = 2;  // a surface is ground if dot(normal, up) is at least this
  bool dropping = false;
  bool may_overlap = false;
  EntityId ground = 0;
  Vec2 ride_translation = {};           // its move so far this step, before dynamic bodies move
  bool seeks_far = false;               // a search for a way out may go past its first reach
  std::optional<Vec2> grown_from = {};  // see Character
  float step_height = 0;

  bool walks_on(Vec2 normal) const { return dot(normal, up) >= min_ground_cos; }
};

/// Selects the bodies that block a move.
enum class MoveMode : std::uint8_t {
  kBlockedByAll,   // every body blocks it
  kPushDynamic,    // dynamic bodies yield if they can, unless they are ground
  kIgnoreDynamic,  // only static and kinematic bodies block it
  kCarried,        // only static and motionless kinematic bodies block it
};

/// Collide-and-slide for one body in one step. Positions are offsets from the body's start, which
/// keeps them precise far from the origin. The object is reused, so that moving allocates nothing.
class MoveQuery {
 public:
  /// With `at_step_start`, obstacles are at their `from` poses instead of their `to` poses.
  void begin(ObstacleSource& source, const MoverParams& params, bool at_step_start = false);

  const MoverParams& params() const { return params_; }
  Vec2 offset() const { return offset_; }
  /// Going back to an earlier offset takes back the moves since then.
  void set_offset(Vec2 offset);
  /// The offsets that it has moved through, up to the current one.
  std::span<const Vec2> trail() const { return trail_; }

  /// Returns at least the blockers within `motion` of the current offset. They are valid until the
  /// next call that moves or casts.
  std::span<const Blocker> blockers(Vec2 motion = {});
  /// The same, for every motion in a box.
  std::span<const Blocker> blockers_within(const Aabb& motions);
  /// For the rest of this move, as it would only fail again.
  void stop_seeking_far() { params_.seeks_far = false; }
  void charge(std::int64_t units) { source_->charge(units); }
  /// Whether it rests on a one-way floor that it is dropping through.
  bool starts_to_drop() const { return starts_to_drop_; }

  /// Whether any blocker so far has a surface velocity.
  bool near_belt() const { return near_belt_; }

  /// Makes a one-way blocker's side solid, until the next `begin`.
  void make_step(const Blocker& blocker);
  /// Takes that back. Returns whether there was any.
  bool unmake_steps();

  /// Returns the fraction of `motion` that is unobstructed.
  float free_fraction(Vec2 motion, MoveMode mode);
  /// Moves by the unobstructed fraction of `motion`, and returns that fraction.
  float advance(Vec2 motion, MoveMode mode);

  /// A candidate motion along a surface. `best_slide` calls `along(normal, blocker)` for each
  /// touched surface, and returns the unobstructed candidate with the highest score.
  struct Slide {
    Vec2 motion;
    float score = 0;
    Vec2 normal;
  };
  template <class Along>
  std::optional<Slide> best_slide(MoveMode mode, Along along) {
    candidates_.clear();
    for (const Blocker& blocker : blockers()) {
      if (!is_blocked_by(blocker, mode)) continue;
      blocker.for_each_surface(offset_, [&](Vec2 normal) {
        if (const std::optional<Slide> candidate = along(normal, blocker)) {
          candidates_.push_back(*candidate);
        }
      });
    }
    return pick_free_slide(mode);
  }

  /// Moves and slides along obstacles. Returns nothing if there was no hit, and otherwise the
  /// direction of the last slide, which is zero if the body is stuck.
  std::optional<Vec2> slide(Vec2 motion, MoveMode mode);

  /// Slides through one collider, and along all other static and kinematic ones.
  void slide_out_of(Obstacle::Collider collider, Vec2 motion);

  /// Moves out of overlapped dynamic bodies that have no room to move away.
  void back_off_from_jammed();

  /// The maximum number of surfaces that one move slides along.
  static constexpr int kMaxSlides = 16;

 private:
  struct Push {
    std::uint32_t body = 0;
    Vec2 translation;
    bool jammed = false;
  };

  void gather(const Aabb& translations);
  void classify(Blocker& blocker);
  void propagate_passable();
  void mark_steps();
  bool is_blocked_by(const Blocker& blocker, MoveMode mode) const;
  std::optional<Slide> pick_free_slide(MoveMode mode);
  void push(const Blocker& pushed, Vec2 at, Vec2 translation);
  Vec2 pushed_so_far(std::uint32_t body) const;
  void record(const Push& push, Vec2 direction);
  Push look_ahead(Push push, const Pose& pose);
  bool give_way(Vec2 translation);
  float climb(Vec2 direction, float distance);
  static void apply(const Push& push, Blocker& blocker);

  ObstacleSource* source_ = nullptr;
  MoverParams params_;
  bool at_step_start_ = false;
  bool starts_to_drop_ = false;
  bool near_belt_ = false;
  Vec2 offset_;
  Obstacle::Collider leaving_;  // see `slide_out_of`

  std::vector<Vec2> trail_;
  std::optional<Aabb> gathered_;
  std::vector<Obstacle> obstacles_;
  std::vector<Blocker> blockers_;
  std::vector<Slide> candidates_;
  using Passed = std::array<std::uint32_t, 3>;  // a body, its collider and that one's piece
  std::vector<Passed> passed_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> steps_;  // a body and its piece

  std::vector<Push> pushes_;
  std::vector<Follower> followers_;    // the body that is being pushed, and those that go with it
  MoveQuery* pusher_ = nullptr;        // set if this query moves a body that is being pushed
  std::unique_ptr<MoveQuery> pushed_;  // the query for the next body in the row
  int pushes_left_ = 0;
};

}  // namespace tickbox
