#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickbox {

/// One of our parsers, with what is done with its result. Whatever the bytes, `run` returns: a
/// crash, a hang or an exception is a finding.
struct FuzzTarget {
  std::string_view name;
  /// Returns whether the input was accepted.
  bool (*run)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

/// Inputs that a target accepts, to start from.
std::vector<std::string> fuzz_seeds(std::string_view target);

}  // namespace tickbox
