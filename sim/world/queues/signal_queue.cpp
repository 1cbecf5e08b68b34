#include "sim/world/queues/signal_queue.h"

#include "sim/state/value_walk.h"
#include "sim/world/limits/world_limits.h"

namespace tickbox {
namespace {

template <class Walker>
void walk_signal(Walker& walker, Signal& signal) {
  walker.field("signal.sender", signal.sender);
  walker.field("signal.receiver", signal.receiver);
  walker.field("signal.name", signal.name);
  walk(walker, "signal.data", signal.data);
  if (walker.version() < 2) return;
  walker.field("signal.instigator", signal.instigator);
  walker.field("signal.trigger", signal.trigger);
  walker.require(signal.trigger == Trigger::kSignal || is_button(signal.trigger),
                 "a signal is of no known kind");
}

}  // namespace

std::size_t bytes_of(const Signal& signal) {
  constexpr std::size_t kEnvelopeBytes = 40;
  return kEnvelopeBytes + text_bytes(signal.name) + value_bytes(signal.data);
}

void SignalQueue::add_to_totals(Signal& signal) {
  Digest digest(hash_);
  walk_signal(digest, signal);
  hash_ = digest.value();
  bytes_ += bytes_of(signal);
}

void SignalQueue::push(Signal signal) { add_to_totals(signals_.emplace_back(std::move(signal))); }

void SignalQueue::drain(std::vector<Signal>& signals) {
  recycle(signals);
  signals.swap(signals_);
  hash_ = 0;
  bytes_ = 0;
}

void SignalQueue::walk(Archive& archive) {
  walk_list(archive, "signals", signals_, [&](Signal& signal) {
    walk_signal(archive, signal);
    if (archive.restoring()) add_to_totals(signal);
  });
}

void SignalQueue::recycle(std::vector<Signal>& signals) {
  constexpr std::size_t kMaxSpareBytes = 4096;
  for (; !signals.empty() && spares_.size() < spares_.capacity(); signals.pop_back()) {
    Signal& signal = signals.back();
    if (signal.name.size() + logical_size(signal.data) <= kMaxSpareBytes)
      spares_.push_back(std::move(signal));
  }
  signals.clear();
}

void SignalQueue::pack(Packer& packer) {
  constexpr std::size_t kMaxSpares = 256;
  spares_.reserve(kMaxSpares);
  walk_list(packer, "signals", signals_, [&](Signal& signal) { walk_signal(packer, signal); });
  packer.field("hash", hash_);
  packer.field("bytes", bytes_);
}

void SignalQueue::unpack(Unpacker& unpacker, std::vector<Signal>& delivered) {
  recycle(delivered);
  recycle(signals_);
  signals_.resize(unpacker.count("signals", 0));
  for (Signal& signal : signals_) {
    if (!spares_.empty()) {
      signal = std::move(spares_.back());
      spares_.pop_back();
    }
    walk_signal(unpacker, signal);
  }
  unpacker.field("hash", hash_);
  unpacker.field("bytes", bytes_);
}

}  // namespace tickbox
