#pragma once

#include <string>

#include "protocol/wire/replication/interest.h"
#include "protocol/wire/replication/snapshot_cache.h"

namespace tickbox {

/// One client's series of snapshots: a keyframe, and then each relative to the one before. Ticks
/// may be skipped freely.
class SnapshotFeed {
 public:
  explicit SnapshotFeed(const Subscription& subscription)
      : exact_(subscription.prediction == Prediction::kOwn),
        form_(exact_ ? SnapshotForm::kDelta : subscription.form),
        predict_(subscription.predict),
        keeps_vars_(subscription.keep_vars) {}

  /// Appends the snapshot of the simulation's current tick. Every call must pass the same cache.
  void write(std::string& out, SnapshotCache& cache, const Interest& interest);

  /// Of the last snapshot; −1 before the keyframe.
  Tick tick() const { return tick_; }

 private:
  class Encoder;

  /// What one snapshot shows of the world.
  struct Selection {
    IdList actors;  // sorted
    IdList named;   // see `CachedRoster::write`
    std::shared_ptr<RowBook> rows;
    bool limited = false;
    std::vector<std::uint32_t> places = {};  // if limited: those of the actors, in the cache
    std::string joints = {};  // packed, for an `own` client: those with both ends shown
  };

  Selection select(SnapshotCache& cache, PlayerSight& view, PlayerId player);

  bool exact_;
  SnapshotForm form_;
  bool predict_;
  bool keeps_vars_;
  Tick tick_ = -1;
  bool owes_rows_ = false;             // it has had only the keyframe
  std::shared_ptr<RowBook> own_rows_;  // while its sight is limited and it has no team
  // What the client has.
  Selection shown_;
  IdList scenery_;
};

}  // namespace tickbox
