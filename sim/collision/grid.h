#pragma once

#include <cstdint>
#include <vector>

#include "sim/math/aabb.h"
#include "sim/math/prefetch.h"

namespace tickbox {

/// Boxes of about one size, filed under the cells of an endless grid. Adding, removing and looking
/// up cost the same however many boxes there are elsewhere.
///
/// A box may hang over its last cells by up to a cell, and queries look that much farther back. So
/// most boxes are filed once, and are cheap to move.
class Grid {
 public:
  /// Stands for a box until it is removed. It is never 0.
  using Ticket = std::uint32_t;

  explicit Grid(float cell_size);

  Ticket add(const Aabb& box, std::uint32_t item);
  void remove(Ticket ticket);
  bool empty() const { return living_entries_ == 0; }

  /// Visits the item of each box that overlaps `box`, in no defined order, and rarely twice.
  template <class Visit>
  void query(const Aabb& box, Visit&& visit) const {
    if (!overlaps(box, extent_)) return;
    const Cells cells = cells_to_search(box);
    if (cells.count() > std::ssize(blocks_)) {
      for (const Block& block : blocks_)
        block.visit(box, block.first_column & block.first_row, visit);
      return;
    }
    for_each_cell(cells, [&](std::uint32_t at, bool first_column, bool first_row) {
      do {
        // Of the cells that two boxes share, only the first reports them.
        const Block& block = blocks_[at];
        const unsigned columns = first_column ? block.used : block.first_column;
        block.visit(box, columns & (first_row ? block.used : block.first_row), visit);
        at = block.next;
      } while (at != 0);
    });
  }

  /// Whether it is too large for the cache, so that the calls below are worth their cost.
  bool vast() const { return blocks_.size() > 1024; }
  // Each readies the memory that a later call will need.
  void expect_query(const Aabb& box) const {
    constexpr std::int64_t kMostCells = 16;
    if (!overlaps(box, extent_)) return;
    const Cells cells = cells_to_search(box);
    if (cells.count() > kMostCells) return;
    for_each_cell(cells, [this](std::uint32_t at, bool, bool) { blocks_[at].expect(); });
  }
  void expect_addition(const Aabb& box) const {
    const Cells cells = footprint(ruled(box));
    blocks_[bucket_of(cells.left, cells.bottom)].expect();
  }
  void expect_removal(Ticket ticket) const { blocks_[entries_[ticket].block()].expect(); }

 private:
  static constexpr std::uint32_t kLanes = 4;

  /// Boxes that are tested at once. A bucket is a block, and a list of more if it overflows.
  struct alignas(32) Block {
    Quad low_x{}, low_y{}, high_x{}, high_y{};
    std::array<std::uint32_t, kLanes> items{};
    std::uint32_t next = 0;
    std::uint32_t previous = 0;
    // A bit for each lane: it has a box, and this cell is in that box's first column, or row.
    std::uint8_t used = 0;
    std::uint8_t first_column = 0;
    std::uint8_t first_row = 0;

    bool full() const { return used == (1 << kLanes) - 1; }
    void expect() const { prefetch(low_x, first_row); }

    template <class Visit>
    void visit(const Aabb& box, unsigned lanes, Visit& visit_item) const {
      lanes &= lanes_where((low_x <= box.high.x) & (low_y <= box.high.y) & (high_x >= box.low.x) &
                           (high_y >= box.low.y));
      for (; lanes != 0; lanes &= lanes - 1) visit_item(items[std::countr_zero(lanes)]);
    }
  };

  /// A box in one cell.
  struct Entry {
    std::uint32_t place = 0;    // its block times kLanes, and its lane
    std::uint32_t sibling = 0;  // the same box in its next cell, or the next free entry

    std::uint32_t block() const { return place / kLanes; }
    std::uint32_t lane() const { return place % kLanes; }
  };

  struct Cells {
    std::int32_t left, bottom, right, top;

    std::int64_t count() const { return std::int64_t{right - left + 1} * (top - bottom + 1); }
  };

  static constexpr int kMarkBits = 4;
  static constexpr std::int32_t kMarksPerCell = 1 << kMarkBits;

  /// The box in whole marks, so that no rounding can follow.
  WholeQuad ruled(const Aabb& box) const {
    constexpr Quad kReach = float{1 << 29} - Quad{};
    const Quad marks = std::bit_cast<Quad>(box) * marks_per_unit_;
    return __builtin_convertvector(min(max(marks, -kReach), kReach), WholeQuad);
  }
  static Cells cells_of(WholeQuad marks) { return std::bit_cast<Cells>(marks >> kMarkBits); }
  /// The cells under which a box is filed.
  static Cells footprint(WholeQuad marks) {
    const WholeQuad corner = __builtin_shufflevector(marks, marks, 0, 1, 0, 1);
    const WholeQuad trimmed = marks - kMarksPerCell;
    return cells_of(trimmed > corner ? trimmed : corner);
  }
  Cells cells_to_search(const Aabb& box) const {
    return cells_of(ruled({max(box.low, extent_.low), min(box.high, extent_.high)}) - overhang_);
  }

  std::uint32_t bucket_of(std::int32_t x, std::int32_t y) const {
    const auto cell = static_cast<std::uint32_t>(x) + static_cast<std::uint32_t>(y) * row_stride_;
    return cell & (buckets_ - 1);
  }

  template <class Visit>
  void for_each_cell(const Cells& cells, Visit&& visit) const {
    for (std::int32_t y = cells.bottom; y <= cells.top; ++y) {
      for (std::int32_t x = cells.left; x <= cells.right; ++x) {
        visit(bucket_of(x, y), x == cells.left, y == cells.bottom);
      }
    }
  }

  /// Returns its place.
  std::uint32_t put(std::uint32_t bucket, const Aabb& box, std::uint32_t item, bool first_column,
                    bool first_row);
  std::uint32_t block_with_room(std::uint32_t bucket);
  void vacate(const Entry& entry);
  void resize_table(std::uint32_t buckets);

  float marks_per_unit_;
  // These two allow for every box since the grid was last empty.
  Aabb extent_;
  WholeQuad overhang_{};  // in marks: in x, in y, 0, 0

  std::vector<Block> blocks_;  // the buckets, then their overflow
  std::uint32_t buckets_ = 0;
  std::uint32_t row_stride_ = 0;
  std::uint32_t free_block_ = 0;
  std::vector<Entry> entries_{1};
  std::uint32_t free_entry_ = 0;
  std::uint32_t living_entries_ = 0;
};

}  // namespace tickbox
