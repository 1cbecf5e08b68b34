#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/model/value.h"

namespace tickbox {

/// A large string, list or object, with sums over its parts that spare a tick from walking them.
/// The parts are its items or members; a string is one part. They are summed in chunks, so that
/// after a write only the chunks that it touched are summed again.
///
/// It never changes while two values have it, so threads can share a game's.
struct SharedContent {
  static constexpr std::size_t kChunkParts = 16;

  /// What sim/state/value_summary.h gives. They wrap.
  struct Sums {
    std::uint64_t digest = 0;
    std::uint64_t bytes = 0;
    std::uint64_t logical_size = 0;
  };
  struct Chunk {
    Sums sums;
    bool stale = false;
  };

  /// A part has been written.
  void touch(std::size_t part);
  /// Any part from this one on may have been written, added, removed or moved.
  void touch_from(std::size_t part);

  std::size_t chunk_count() const;
  bool is_summed() const { return stale.empty() && chunks.size() == chunk_count(); }
  /// Calls `visit` with the index of each chunk that `total` leaves out.
  template <class Visit>
  void for_each_unsummed(const Visit& visit) const {
    for (const std::size_t chunk : stale) visit(chunk);
    for (std::size_t chunk = chunks.size(), end = chunk_count(); chunk < end; ++chunk) visit(chunk);
  }
  /// Brings `total` up to date. `sums_of` takes the index of a chunk.
  template <class SumsOf>
  void sum(const SumsOf& sums_of) {
    for_each_unsummed([&](std::size_t chunk) { set_chunk(chunk, sums_of(chunk)); });
    stale.clear();
  }

  Value value;  // which is not itself shared
  Sums total = {};
  std::vector<Chunk> chunks = {};       // the first ones; those that follow are yet to be summed
  std::vector<std::size_t> stale = {};  // indices into `chunks`

 private:
  void set_chunk(std::size_t chunk, const Sums& sums);
};

}  // namespace tickbox
