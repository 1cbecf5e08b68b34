#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace tickbox {

/// Visits the items in order, and shows each to `warn` `kLead` turns before its own, so that what
/// it will need can be on its way from memory by then. Shorter turns need a longer lead.
template <std::size_t kLead, class T, class Warn, class Visit>
void for_each_forewarned(std::span<T> items, Warn&& warn, Visit&& visit) {
  for (T& item : items.first(std::min(kLead, items.size()))) warn(item);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i + kLead < items.size()) warn(items[i + kLead]);
    visit(items[i]);
  }
}

template <class... T>
void prefetch(const T&... things) {
  (__builtin_prefetch(&things), ...);
  asm volatile("");  // or GCC drops the calls of a function that does nothing else
}

}  // namespace tickbox
