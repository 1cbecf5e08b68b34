#pragma once

#include <string>
#include <vector>

#include "protocol/json/writer.h"

namespace tickbox {

/// The JSON of the public vars of the match, a player or an entity. A large var is encoded only
/// when it changes, and a client that has it need not be sent it again.
class CachedVars {
 public:
  /// A var is large if its JSON has so many bytes.
  static constexpr std::size_t kLargeBytes = 1024;

  /// Returns whether the JSON changed.
  bool refresh(const Value& vars, Tick tick);

  bool empty() const { return small_.empty() && entries_.empty(); }
  /// Writes the member `vars`. Large ones that have not changed after the tick `known` are named in
  /// `kept_vars` instead. With a negative tick, all are written.
  void write(JsonWriter& json, Tick known) const;

 private:
  /// A var that may be large.
  struct Entry {
    Member var;  // a copy, which shares what is large and so compares at once
    std::string text;
    Tick changed = 0;

    // By what clients see of it, since its private parts must not show in any way.
    bool is_large() const { return text.size() >= kLargeBytes; }
  };

  std::string small_;           // the members that are not large
  std::vector<Entry> entries_;  // in key order
};

}  // namespace tickbox
