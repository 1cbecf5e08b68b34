#include "sim/model/shared_content.h"

namespace tickbox {

void SharedContent::set_chunk(std::size_t chunk, const Sums& sums) {
  Chunk& kept = chunk < chunks.size() ? chunks[chunk] : chunks.emplace_back();
  total.digest += sums.digest - kept.sums.digest;
  total.bytes += sums.bytes - kept.sums.bytes;
  total.logical_size += sums.logical_size - kept.sums.logical_size;
  kept = {sums};
}

void SharedContent::touch(std::size_t part) {
  const std::size_t chunk = part / kChunkParts;
  if (chunk >= chunks.size() || chunks[chunk].stale) return;
  stale.push_back(chunk);
  set_chunk(chunk, {});
  chunks[chunk].stale = true;
}

void SharedContent::touch_from(std::size_t part) {
  const std::size_t first = part / kChunkParts;
  if (first >= chunks.size()) return;
  for (; chunks.size() > first; chunks.pop_back()) set_chunk(chunks.size() - 1, {});
  std::erase_if(stale, [first](std::size_t chunk) { return chunk >= first; });
}

std::size_t SharedContent::chunk_count() const {
  std::size_t parts = 1;
  if (const auto* items = value.as<Value::List>()) parts = items->size();
  if (const auto* members = value.as<Value::Object>()) parts = members->size();
  return (parts + kChunkParts - 1) / kChunkParts;
}

}  // namespace tickbox
