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
    search(box, visit, [&](std::uint32_t bucket, std::uint32_t edges) {
      for (std::uint32_t at = heads_[bucket]; at != 0; at = nodes_[at].next) {
        if (nodes_[at].answers(box, edges)) visit(nodes_[at].item);
      }
    });
  }

  /// Many queries, answered together. A bucket is a list, and one walk down it waits for memory at
  /// every node; these walks take a step each in turn, so that the waits overlap.
  class Survey {
   public:
    struct Answer {
      std::uint32_t asker = 0;
      std::uint32_t item = 0;
    };

    void ask(const Grid& grid, const Aabb& box, std::uint32_t asker) {
      grid.search(
          box,
          [&](std::uint32_t item) {
            answers.push_back({asker, item});
          },
          [&](std::uint32_t bucket, std::uint32_t edges) {
            walks_.push_back({box, asker, edges, bucket});
          });
    }
    /// Adds the answers to all that was asked of this grid.
    void finish(const Grid& grid);

    std::vector<Answer> answers;

   private:
    struct Walk {
      Aabb box;
      std::uint32_t asker = 0;
      std::uint32_t edges = 0;
      std::uint32_t at = 0;  // a bucket, then a node
    };

    std::vector<Walk> walks_;
  };

  /// Readies the memory that removing this box will need.
  void expect_removal(Ticket ticket) const { __builtin_prefetch(&nodes_[ticket]); }
  /// The same for the buckets under a box.
  void expect_change(const Aabb& box) const {
    const std::size_t last_bucket = heads_.size() - 1;
    const std::uint32_t x = cell_of(box.low.x);
    __builtin_prefetch(&heads_[(x + cell_of(box.low.y) * row_stride_) & last_bucket]);
    __builtin_prefetch(&heads_[(x + cell_of(box.high.y) * row_stride_) & last_bucket]);
  }

 private:
  static constexpr std::uint32_t kFirstColumn = 1;
  static constexpr std::uint32_t kFirstRow = 2;
  static constexpr std::uint32_t kFirstCell = kFirstColumn | kFirstRow;

  /// A box in one cell. Node 0 ends every list.
  struct alignas(32) Node {
    Aabb box;
    std::uint32_t item = 0;
    std::uint32_t next = 0;  // in its bucket
    std::uint32_t previous = 0;
    std::uint32_t sibling : 30 = 0;  // the same box in its next cell, or the next free node
    std::uint32_t edges : 2 = 0;

    /// Of the cells that two boxes share, only the first reports them.
    bool answers(const Aabb& asked, std::uint32_t asked_edges) const {
      return (edges | asked_edges) * static_cast<std::uint32_t>(overlaps(box, asked)) == kFirstCell;
    }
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

  /// Names the buckets under `box`, or, if there are more of those than nodes, the items in it.
  template <class VisitItem, class VisitBucket>
  void search(const Aabb& box, VisitItem&& visit_item, VisitBucket&& visit_bucket) const {
    if (!overlaps(box, extent_)) return;
    const Cells cells = cells_of({max(box.low, extent_.low), min(box.high, extent_.high)});
    if (cells.count() <= nodes_.size()) return for_each_cell(cells, visit_bucket);
    for (const Node& node : nodes_) {
      if (node.answers(box, 0)) visit_item(node.item);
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
