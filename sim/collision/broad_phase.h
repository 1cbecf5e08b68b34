#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/collision/grid.h"
#include "sim/collision/proxy.h"

namespace tickbox {

/// Which proxies a query looks at.
enum class Among : std::uint8_t { kStatic = 1, kMoving = 2, kAll = 3 };

/// Finds the pairs of pieces that are near each other.
///
/// A proxy's `box` holds all that it sweeps in this step, and follows from the state alone. It is
/// filed under a roomier box, stretched along its motion, and looks for neighbours only when it
/// outgrows that. What is filed depends on history, so only `box` may decide a result.
class BroadPhase {
 public:
  /// Each box is `margin` larger than its shape.
  BroadPhase(float units_per_meter, float margin);

  /// `next` is the body's next proxy, or 0.
  ProxyId add(const Proxy& proxy, const Sweep& sweep, ProxyId next);
  void remove(ProxyId id);

  /// Fits the boxes of a body's proxies, from `first` on, to its sweep.
  void fit(ProxyId first, const Sweep& sweep) {
    for (ProxyId id = first; id != 0; id = outlines_[id].next) {
      boxes_[id] = swept_box(outlines_[id], sweep);
      if (!contains(outlines_[id].filed, boxes_[id])) refile(id, sweep);
    }
  }

  void set_awake(ProxyId id, bool awake);
  /// Makes the proxy look for its neighbours again.
  void refresh(ProxyId id);
  /// Brings `pairs` up to date with all that was done above.
  void update_pairs();

  /// By key: every pair that may meet, has an awake side and whose boxes overlap; and some more.
  std::span<const Pair> pairs(PairKind kind) const {
    return pairs_[static_cast<std::size_t>(kind)].current;
  }

  const Proxy& proxy(ProxyId id) const { return proxies_[id]; }
  const Aabb& box(ProxyId id) const { return boxes_[id]; }
  const Aabb& filed_box(ProxyId id) const { return outlines_[id].filed; }
  ProxyId next(ProxyId id) const { return outlines_[id].next; }

  /// Visits every proxy near `box` that has a layer in `mask`, in no defined order, some twice.
  template <class Visit>
  void query(const Aabb& box, LayerBits mask, Among among, Visit&& visit) const {
    for (const Shelf& shelf : shelves_) {
      const bool wanted = (static_cast<unsigned>(shelf.among) & static_cast<unsigned>(among)) != 0;
      if (!wanted || (shelf.layers & mask) == 0) continue;
      shelf.grid.query(box, [&](ProxyId id) {
        if ((proxies_[id].filter.layer & mask) != 0) visit(id);
      });
    }
  }

 private:
  /// What a proxy's box is made from. All of it is about the centre of mass.
  struct Outline {
    Aabb filed;
    Vec2 middle;  // of the box around the core, in the body's frame
    Vec2 half;    // of that box's size
    float arm = 0;
    float padding = 0;  // the shape's radius and the margin
    ProxyId next = 0;
  };

  struct Filing {
    Grid::Ticket ticket = 0;  // 0 for a free proxy
    std::uint32_t shelf = 0;
  };

  /// The grid for one size of box, on one layer, static or moving.
  struct Shelf {
    Among among;
    int layer;
    int level;
    LayerBits layers;  // of all that it holds
    Grid grid;
  };

  struct PairList {
    std::vector<Pair> current;
    std::vector<Pair> found;
    std::vector<Pair> merged;
  };

  static Aabb swept_box(const Outline& outline, const Sweep& sweep) {
    // Each lane is how far one side reaches from the centre: left, down, right, up.
    constexpr Quad kOutward = {-1, -1, 1, 1};
    const Quad x_axis = twice({sweep.rotation.cos, sweep.rotation.sin});
    const Quad y_axis = __builtin_shufflevector(x_axis, x_axis, 1, 0, 1, 0) * Quad{-1, 1, -1, 1};
    const Quad core = (x_axis * outline.middle.x + y_axis * outline.middle.y) * kOutward +
                      (abs(x_axis) * outline.half.x + abs(y_axis) * outline.half.y);
    const Quad turning = min(core + std::abs(sweep.turn) * outline.arm, outline.arm - Quad{});
    const Quad reach = turning + outline.padding + max(twice(sweep.shift) * kOutward, Quad{});
    return std::bit_cast<Aabb>(twice(sweep.centre) + reach * kOutward);
  }

  void refile(ProxyId id, const Sweep& sweep);
  void file(ProxyId id, const Sweep& sweep);
  void unfile(ProxyId id);
  std::uint32_t shelf_for(const Proxy& proxy, const Aabb& box);
  void find_pairs_of(ProxyId id);
  void merge_found(PairList& list) const;

  float units_per_meter_;
  float margin_;

  // By ProxyId.
  std::vector<Proxy> proxies_{1};
  std::vector<Aabb> boxes_{1};
  std::vector<Outline> outlines_{1};
  std::vector<Filing> filings_{1};
  std::vector<std::uint8_t> stale_{0};  // its pairs are to be dropped and found again

  std::vector<ProxyId> free_ids_;
  std::vector<ProxyId> stale_ids_;
  std::vector<Shelf> shelves_;
  std::array<PairList, 2> pairs_;
};

}  // namespace tickbox
