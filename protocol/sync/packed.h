#pragma once

// Walks as base64 text. The layout belongs to a simulation revision, and is never stored.

#include <string>
#include <string_view>

#include "protocol/io/base64.h"
#include "sim/model/value.h"
#include "sim/state/binary_archive.h"

namespace tickbox {

template <class Walk>
std::string pack(Walk walk) {
  SavingArchive archive;
  walk(archive);
  return to_base64(archive.take_bytes());
}

/// Throws BadSave or InputError.
template <class Walk>
void unpack(std::string_view text, Walk walk) {
  const std::string bytes = from_base64(text);
  RestoringArchive archive(bytes);
  walk(archive);
  archive.require(archive.at_end(), "there is more after its end");
}

/// A copy without the keys that start with "_", at any depth.
Value public_part(const Value& value);

}  // namespace tickbox
