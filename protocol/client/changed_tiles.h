#pragma once

#include <map>
#include <string>

#include "sim/model/map_def.h"
#include "sim/model/reading/field.h"

namespace tickbox::client {

/// The tiles that rules have changed, gathered from snapshots.
class ChangedTiles {
 public:
  /// Returns whether the snapshot had any news of them. Throws FieldError.
  bool apply(const Field& snapshot);
  /// An object with the `tiles` that a keyframe would have.
  std::string to_json() const;

 private:
  /// By map and layer, the gid in each cell.
  std::map<std::pair<std::string, std::string>, std::map<GridCell, std::uint32_t>> layers_;
};

}  // namespace tickbox::client
