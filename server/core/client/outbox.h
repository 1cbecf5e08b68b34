#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "server/core/platform/platform.h"

namespace tickbox {

/// Counts a recording's appends from 1. Write 0 is always done.
using WriteNumber = std::uint64_t;

/// One client's outgoing lines. Each is appended, held until the recording has its tick, released,
/// and then sent when the transport can take it.
class Outbox {
 public:
  /// The buffer, to which callers append whole lines.
  std::string& text() { return text_; }
  /// The last `bytes` of the text are a snapshot.
  void note_snapshot(std::size_t bytes);
  /// The same for a `sync`.
  void note_sync(std::size_t bytes);

  /// What has been appended may go once that write is done.
  void hold_for(WriteNumber write);
  void release_up_to(WriteNumber written);
  void release_all();
  /// Sends released lines until the transport is busy, and returns how many bytes.
  std::size_t send(Transport& transport);
  /// Sends all that is released, busy or not.
  std::size_t send_last(Transport& transport);
  /// Forgets all that has not been sent.
  void discard();

  std::uint64_t sent_bytes() const { return sent_; }
  std::size_t unsent_bytes() const { return end() - sent_; }
  std::size_t unreleased_bytes() const { return end() - released_; }
  bool has_released() const { return released_ > sent_; }
  bool has_snapshot() const { return snapshot_end_ > sent_; }
  /// The bytes of the largest `sync`, the keyframe and the largest later snapshot, which no limit
  /// counts.
  std::size_t exempt_bytes() const {
    return largest_sync_bytes_ + keyframe_bytes_ + largest_snapshot_bytes_;
  }

 private:
  struct Hold {
    WriteNumber write = 0;
    std::uint64_t end = 0;
  };

  std::uint64_t end() const { return start_ + text_.size(); }
  void send_up_to(Transport& transport, std::uint64_t place);
  void compact();

  std::string text_;
  std::vector<Hold> holds_;
  // Offsets in the stream of all the bytes ever appended.
  std::uint64_t start_ = 0;  // of `text_`
  std::uint64_t sent_ = 0;
  std::uint64_t released_ = 0;
  std::uint64_t snapshot_end_ = 0;
  std::size_t largest_sync_bytes_ = 0;
  std::size_t keyframe_bytes_ = 0;
  std::size_t largest_snapshot_bytes_ = 0;
};

}  // namespace tickbox
