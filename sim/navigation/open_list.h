#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

namespace tickbox::nav {

/// A priority queue of indices. The index breaks ties, so every standard library gives one order.
class OpenList {
 public:
  struct Item {
    float cost = 0;
    std::uint32_t index = 0;
  };

  bool empty() const { return keys_.empty(); }
  void clear() { keys_.clear(); }

  /// The cost must not be negative: the bits of such floats are in order.
  void push(float cost, std::size_t index) {
    keys_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32 | index);
    std::push_heap(keys_.begin(), keys_.end(), std::greater());
  }

  Item pop() {
    std::pop_heap(keys_.begin(), keys_.end(), std::greater());
    const std::uint64_t key = keys_.back();
    keys_.pop_back();
    return {std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32)),
            static_cast<std::uint32_t>(key)};
  }

 private:
  std::vector<std::uint64_t> keys_;
};

}  // namespace tickbox::nav
