#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "protocol/maps/tiled_file.h"

namespace tickbox {

/// What a map has that was left out. A tile that is used many times is reported once.
class MapWarnings {
 public:
  /// While one lives, nothing is added.
  class Pause {
   public:
    explicit Pause(MapWarnings& warnings) : warnings_(warnings) { warnings_.paused_ = true; }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { warnings_.paused_ = false; }

   private:
    MapWarnings& warnings_;
  };

  void add(const TiledNode& node, const std::string& message) {
    if (!wanted() || !seen_.emplace(&node.value(), message).second) return;
    nodes_.push_back(node);
    messages_.push_back(wanted() ? message : "the map's warnings from here on are not shown");
  }
  bool wanted() const { return !paused_ && nodes_.size() <= kMaxWarnings; }

  std::vector<Diagnostic> list() const { return TiledNode::diagnostics(nodes_, messages_); }

 private:
  static constexpr std::size_t kMaxWarnings = 100;

  std::set<std::pair<const Value*, std::string>> seen_;
  std::vector<TiledNode> nodes_;
  std::vector<std::string> messages_;
  bool paused_ = false;
};

}  // namespace tickbox
