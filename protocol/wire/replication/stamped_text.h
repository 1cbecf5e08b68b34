#pragma once

#include <string>

#include "sim/model/ids.h"

namespace tickbox {

/// Text, and the tick in which it was last found changed.
struct StampedText {
  std::string text;
  Tick changed = 0;

  /// A write to a private var leaves the text as it was, and so shows nowhere.
  void update(std::string fresh, Tick tick) {
    if (fresh != text) *this = {std::move(fresh), tick};
  }
};

}  // namespace tickbox
