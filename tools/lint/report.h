#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/game/game_document.h"
#include "protocol/game/load.h"
#include "tools/lint/program.h"

namespace tickbox::lint {

/// Collects warnings, and finds their places.
class Report {
 public:
  explicit Report(const LoadedGame& game) : game_(game) {}

  /// At a line of a chunk.
  void warn(const Chunk& chunk, int line, std::string message);
  /// At a path of the GameDocument.
  void warn(std::string path, std::string message);
  /// Whether it takes no more.
  bool is_full() const { return placed_.size() + paths_.size() >= kMaxFieldErrors; }

  std::string path_of(std::uint32_t machine, StateIndex state) const;
  std::string path_of(RulePlace rule, std::string_view key) const;

  /// The game's files, parsed again. A game with nothing to warn of does not pay for that.
  const GameDocument& document();

  /// The warnings, in the order of their files and lines.
  std::vector<Diagnostic> finish();

 private:
  const LoadedGame& game_;
  std::optional<GameDocument> document_;
  std::vector<Diagnostic> placed_;
  std::vector<std::string> paths_;
  std::vector<std::string> messages_;  // for each of `paths_`
};

/// `; did you mean "closest"?`, or nothing if no name is close.
std::string suggestion(std::string_view name, const Names& known);

}  // namespace tickbox::lint
