// Makes std::sort a Shell sort, which takes 40 kB off the gzipped module.
#pragma once

#include <__utility/move.h>
#include <__config>

_LIBCPP_BEGIN_NAMESPACE_STD

// The constraint makes it win over libc++'s function of this name.
template <class Policy, class Iterator, class Less>
requires true void __sort_dispatch(Iterator first, Iterator last, Less& less) {
  const auto size = last - first;
  auto gap = decltype(size){1};
  while (gap < size / 6) gap = gap * 9 / 4 + 2;
  for (;; gap = (gap - 1) * 4 / 9) {
    for (auto next = gap; next < size; ++next) {
      Iterator hole = first + next;
      auto item = std::move(*hole);
      for (; hole - first >= gap && less(item, *(hole - gap)); hole -= gap) {
        *hole = std::move(*(hole - gap));
      }
      *hole = std::move(item);
    }
    if (gap == 1) return;
  }
}

_LIBCPP_END_NAMESPACE_STD

#include_next <__algorithm/sort.h>
