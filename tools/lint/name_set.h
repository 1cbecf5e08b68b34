#pragma once

#include <algorithm>
#include <vector>

#include "tools/lint/globals.h"

namespace tickbox::lint {

/// The tags that something may have, or the signals that something may send.
class NameSet {
 public:
  void add(const Text& name) {
    name.is_exact() ? void(exact_.insert(name.head)) : computed_.push_back(name);
  }
  void add(const std::vector<Text>& names) {
    for (const Text& name : names) add(name);
  }

  bool may_have(std::string_view name) const {
    return exact_.contains(name) ||
           std::ranges::any_of(computed_, [name](const Text& text) { return text.may_be(name); });
  }
  const Names& exact() const { return exact_; }

 private:
  Names exact_;
  std::vector<Text> computed_;
};

}  // namespace tickbox::lint
