#include "sim/navigation/ledger.h"

namespace tickbox::nav {

std::size_t Ledger::index_of(std::uint64_t place) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(*entries_, place, {}, &Entry::place) -
                                  entries_->begin());
}

bool Ledger::has(const Entry& entry) const {
  if (!entries_) return false;
  const std::size_t index = index_of(entry.place);
  return index < entries_->size() && (*entries_)[index].place == entry.place &&
         (*entries_)[index].content == entry.content;
}

void Ledger::enter(const Entry& entry) {
  if (entries_.use_count() != 1) {
    entries_ = std::make_shared<std::vector<Entry>>(entries_ ? *entries_ : std::vector<Entry>());
  }
  auto at = entries_->begin() + static_cast<std::ptrdiff_t>(index_of(entry.place));
  if (at == entries_->end() || at->place != entry.place) at = entries_->insert(at, Entry{});
  bytes_ += std::uint64_t{entry.bytes} - at->bytes;
  digest_ += (entry.place ^ entry.content) - (at->place ^ at->content);
  *at = entry;
}

void Ledger::pay(const Entry& entry, std::int64_t units, std::int64_t credit, Tick now,
                 PhysicsBudget& budget) {
  const std::int64_t owed = debt(now);
  const std::int64_t lent = std::clamp<std::int64_t>(credit - owed, 0, units);
  budget.charge(Work::kNavigation, units - lent);
  enter(entry);
  debt_ = owed + lent;
  debt_tick_ = now;
}

void Ledger::forget_cells() {
  entries_.reset();
  bytes_ = digest_ = 0;
}

std::int64_t Ledger::debt(Tick now) const {
  const Tick ticks = std::max<Tick>(now - debt_tick_, 0);
  return ticks > debt_ / kRepaidPerTick ? 0 : debt_ - ticks * kRepaidPerTick;
}

std::uint64_t Ledger::hash() const {
  if (!entries_ && debt_ == 0) return 0;
  Digest digest(digest_ + bytes_);
  digest.field("debt", debt_);
  digest.field("debt_tick", debt_tick_);
  return digest.value();
}

void Ledger::walk(Archive& archive) {
  if (archive.version() < 2) return;
  archive.subject("navigation");
  archive.field("debt", debt_);
  archive.field("debt_tick", debt_tick_);
  archive.require(debt_ >= 0 && debt_tick_ >= 0, "navigation's debt is negative");
  const std::size_t count = archive.count("cells", entries_ ? entries_->size() : 0);
  for (std::size_t i = 0; i < count; ++i) {
    Entry entry = archive.restoring() ? Entry{} : (*entries_)[i];
    archive.field("cell", entry.place);
    archive.field("content", entry.content);
    archive.field("bytes", entry.bytes);
    if (!archive.restoring()) continue;
    archive.require(i == 0 || entries_->back().place < entry.place, "cells are out of order");
    enter(entry);
  }
}

}  // namespace tickbox::nav
