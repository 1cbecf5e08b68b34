#pragma once

// The walkers for marks. They copy each field's bytes as they are in memory, with no names and no
// checks, so what is packed must never leave the process.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/model/value.h"
#include "sim/state/save_version.h"

namespace tickbox {

struct Packed {
  std::vector<char> bytes;
  std::vector<Value> shared;  // in the order of the walk
};

/// The parts of a walker that packing has no use for.
struct UncheckedWalker {
  static constexpr int version() { return kSaveVersion; }
  static void subject(std::string_view /*kind*/, std::uint64_t /*id*/ = 0,
                      std::uint64_t /*other_id*/ = 0) {}
  static void require(bool /*holds*/, std::string_view /*otherwise*/) {}
};

class Packer : public UncheckedWalker {
 public:
  static constexpr bool restoring() { return false; }

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void field(std::string_view /*name*/, const T& value) { put(&value, sizeof value); }
  void field(std::string_view name, const std::string& text) {
    put(text.data(), count(name, text.size()));
  }
  std::size_t count(std::string_view name, std::size_t size) {
    field(name, size);
    return size;
  }
  void shared(const Value& value) { shared_.push_back(value); }

  /// Moves all that was walked since the last call to `into`. A buffer of the wrong size is traded
  /// for a spare one, so that small objects do not come to hold large buffers.
  void finish(Packed& into);

 private:
  using Bytes = std::vector<char>;

  void finish_bytes(Bytes& into);
  void put(const void* bytes, std::size_t size) {
    if (size > scratch_.size() - used_) scratch_.resize(2 * (used_ + size));
    if (size > 0) std::memcpy(scratch_.data() + used_, bytes, size);
    used_ += size;
  }

  Bytes scratch_;
  std::size_t used_ = 0;
  std::vector<Value> shared_;
  std::vector<std::vector<Bytes>> spares_;  // by the binary logarithm of their capacity
};

/// Unpacks over an object that is in use, whose strings and lists keep their memory.
class Unpacker : public UncheckedWalker {
 public:
  explicit Unpacker(const Packed& packed)
      : next_(packed.bytes.data()), next_shared_(packed.shared.data()) {}

  static constexpr bool restoring() { return true; }

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void field(std::string_view /*name*/, T& value) {
    std::memcpy(&value, next_, sizeof value);
    next_ += sizeof value;
  }
  void field(std::string_view name, std::string& text) {
    const std::size_t size = count(name, 0);
    text.assign(next_, size);
    next_ += size;
  }
  std::size_t count(std::string_view name, std::size_t size) {
    field(name, size);
    return size;
  }
  void shared(Value& value) { value = *next_shared_++; }

 private:
  const char* next_;
  const Value* next_shared_;
};

}  // namespace tickbox
