#pragma once

#include <memory>
#include <vector>

#include "sim/model/ids.h"
#include "sim/model/physics_budget.h"
#include "sim/state/archive.h"

namespace tickbox::nav {

/// Which cells the match has paid to build. The cells themselves are a cache, which a restore loses
/// and a rewind leaves. The ledger is state, so a cell is charged for in the same tick of every
/// replay, whether or not it has to be built then.
///
/// Building comes in bursts, so it is bought on credit that each tick pays off. A copy shares the
/// entries until either side changes.
class Ledger {
 public:
  static constexpr std::int64_t kRepaidPerTick = 1'000'000;

  struct Entry {
    std::uint64_t place = 0;  // digests: they decide a price, and never a path
    std::uint64_t content = 0;
    std::uint32_t bytes = 0;
  };

  bool has(const Entry& entry) const;
  /// Enters a cell in place of an older one. What `credit` does not cover, after the debt that
  /// there is already, comes out of the budget.
  void pay(const Entry& entry, std::int64_t units, std::int64_t credit, Tick now,
           PhysicsBudget& budget);
  void forget_cells();

  std::int64_t debt(Tick now) const;
  /// What the cells take, by their own count.
  std::uint64_t bytes() const { return bytes_; }
  bool shares_entries_with(const Ledger& other) const { return entries_ == other.entries_; }

  /// 0 until something is paid for.
  std::uint64_t hash() const;
  void walk(Archive& archive);

 private:
  std::size_t index_of(std::uint64_t place) const;
  void enter(const Entry& entry);

  std::shared_ptr<std::vector<Entry>> entries_;  // by place
  std::int64_t debt_ = 0;
  Tick debt_tick_ = 0;

  // Sums over the entries.
  std::uint64_t bytes_ = 0;
  std::uint64_t digest_ = 0;
};

}  // namespace tickbox::nav
