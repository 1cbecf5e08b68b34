#include "server/core/client/outbox.h"

#include <algorithm>

namespace tickbox {
namespace {

// A transport copies what its socket refuses, so it is not handed a long backlog at once.
constexpr std::size_t kSendChunkBytes = std::size_t{128} << 10;
// A larger buffer is freed, so that one keyframe does not hold memory for the connection's life.
constexpr std::size_t kKeptCapacityBytes = std::size_t{8} << 10;

}  // namespace

void Outbox::note_snapshot(std::size_t bytes) {
  snapshot_end_ = end();
  if (keyframe_bytes_ == 0) {
    keyframe_bytes_ = bytes;
  } else {
    largest_snapshot_bytes_ = std::max(largest_snapshot_bytes_, bytes);
  }
}

void Outbox::note_sync(std::size_t bytes) {
  snapshot_end_ = end();
  largest_sync_bytes_ = std::max(largest_sync_bytes_, bytes);
}

void Outbox::hold_for(WriteNumber write) {
  if (holds_.empty() ? released_ == end() : holds_.back().end == end()) return;
  if (holds_.empty() || holds_.back().write != write) holds_.push_back({write, 0});
  holds_.back().end = end();
}

void Outbox::release_up_to(WriteNumber written) {
  auto hold = holds_.begin();
  for (; hold != holds_.end() && hold->write <= written; ++hold) released_ = hold->end;
  holds_.erase(holds_.begin(), hold);
}

void Outbox::release_all() {
  holds_.clear();
  released_ = end();
}

std::size_t Outbox::send(Transport& transport) {
  if (!has_released()) return 0;
  const std::uint64_t before = sent_;
  while (has_released() && transport.unsent_bytes() == 0) {
    const std::uint64_t last = std::min(released_, sent_ + kSendChunkBytes) - 1;
    send_up_to(transport, start_ + text_.find('\n', last - start_) + 1);
  }
  compact();
  return sent_ - before;
}

std::size_t Outbox::send_last(Transport& transport) {
  const std::uint64_t before = sent_;
  if (has_released()) send_up_to(transport, released_);
  compact();
  return sent_ - before;
}

void Outbox::discard() {
  text_.resize(sent_ - start_);
  holds_.clear();
  released_ = snapshot_end_ = sent_;
  compact();
}

void Outbox::send_up_to(Transport& transport, std::uint64_t place) {
  transport.send(std::string_view(text_).substr(sent_ - start_, place - sent_));
  sent_ = place;
}

void Outbox::compact() {
  const std::size_t gone = sent_ - start_;
  if (gone < text_.size() - gone) return;
  text_.erase(0, gone);
  start_ = sent_;
  if (text_.empty() && text_.capacity() > kKeptCapacityBytes) text_.shrink_to_fit();
}

}  // namespace tickbox
