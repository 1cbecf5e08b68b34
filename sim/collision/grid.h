#pragma once

#include <cstdint>
#include <vector>

#include "sim/math/aabb.h"

namespace tickbox {

/// Boxes of about one size, filed under the cells of an endless grid that they cover. Adding,
/// removing and looking up cost the same however many boxes there are elsewhere.
class Grid {
 public:
  /// Stands for a box until it is removed.
  using Ticket = std::uint32_t;

  explicit Grid(float cell_size);

  Ticket add(const Aabb& box, std::uint32_t item);
  void remove(Ticket ticket);
  bool empty() const { return living_nodes_ == 0; }

  /// Visits the item of each box that overlaps `box`, in no defined order, and rarely twice.
  template <class Visit>
  void query(const Aabb& box, Visit&& visit) const {
    if (!overlaps(box, extent_)) return;
    const Cells cells = cells_of({max(box.low, extent_.low), min(box.high, extent_.high)});
    if (cells.count() > nodes_.size()) {
      for (const Node& node : nodes_) {
        if (node.edges == kFirstCell && overlaps(node.box, box)) visit(node.item);
      }
      return;
    }
    for_each_cell(cells, [&](std::uint32_t bucket, std::uint32_t edges) {
      for (std::uint32_t at = heads_[bucket]; at != 0; at = nodes_[at].next) {
        // Of the cells that two boxes share, only the first reports them.
        const Node& node = nodes_[at];
        if (overlaps(node.box, box) && (node.edges | edges) == kFirstCell) visit(node.item);
      }
    });
  }

 private:
  static constexpr std::uint32_t kFirstColumn = 1;
  static constexpr std::uint32_t kFirstRow = 2;
  static constexpr std::uint32_t kFirstCell = kFirstColumn | kFirstRow;

  /// A box in one cell. Node 0 ends every list.
  struct Node {
    Aabb box;
    std::uint32_t item = 0;
    std::uint32_t next = 0;  // in its bucket
    std::uint32_t previous = 0;
    std::uint32_t sibling : 30 = 0;  // the same box in its next cell, or the next free node
    std::uint32_t edges : 2 = 0;
  };

  struct Cells {
    std::uint32_t left, bottom, right, top;

    std::uint64_t count() const { return std::uint64_t{right - left + 1} * (top - bottom + 1); }
  };

  std::uint32_t cell_of(float coordinate) const {
    constexpr float kReach = 1 << 28;
    const float scaled = std::min(std::max(coordinate * cells_per_unit_, -kReach), kReach);
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(scaled + double{kReach}));
  }
  Cells cells_of(const Aabb& box) const {
    return {cell_of(box.low.x), cell_of(box.low.y), cell_of(box.high.x), cell_of(box.high.y)};
  }

  template <class Visit>
  void for_each_cell(const Cells& cells, Visit&& visit) const {
    const auto last_bucket = static_cast<std::uint32_t>(heads_.size() - 1);
    for (std::uint32_t y = cells.bottom; y <= cells.top; ++y) {
      for (std::uint32_t x = cells.left; x <= cells.right; ++x) {
        visit((x + y * row_stride_) & last_bucket,
              (x == cells.left ? kFirstColumn : 0) | (y == cells.bottom ? kFirstRow : 0));
      }
    }
  }

  std::uint32_t take_node();
  void link(std::uint32_t node, std::uint32_t bucket);
  void resize_table(std::size_t buckets);

  float cells_per_unit_;
  Aabb extent_;  // holds every box since the grid was last empty
  std::vector<std::uint32_t> heads_;
  std::uint32_t row_stride_ = 0;
  std::vector<Node> nodes_{1};
  std::uint32_t free_node_ = 0;
  std::uint32_t living_nodes_ = 0;
};

}  // namespace tickbox
