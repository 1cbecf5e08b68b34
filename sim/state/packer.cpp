#include "sim/state/packer.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickbox {

void Packer::finish(Packed& into) {
  finish_bytes(into.bytes);
  if (shared_.empty() && into.shared.empty()) return;
  into.shared = shared_;
  shared_.clear();
}

void Packer::finish_bytes(Bytes& into) {
  constexpr std::size_t kMinCapacity = 64;
  const std::size_t capacity = std::bit_ceil(std::max(used_, kMinCapacity));
  if (into.capacity() != capacity) {
    const auto spares_of = [this](std::size_t bytes) -> std::vector<Bytes>& {
      const auto index = static_cast<std::size_t>(std::bit_width(bytes)) - 1;
      if (index >= spares_.size()) spares_.resize(index + 1);
      return spares_[index];
    };
    if (into.capacity() > 0) spares_of(into.capacity()).emplace_back().swap(into);
    if (std::vector<Bytes>& spares = spares_of(capacity); !spares.empty()) {
      into.swap(spares.back());
      spares.pop_back();
    }
    into.reserve(capacity);
  }
  into.assign(scratch_.data(), scratch_.data() + std::exchange(used_, 0));
}

}  // namespace tickbox
