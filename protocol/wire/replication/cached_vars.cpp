#include "protocol/wire/replication/cached_vars.h"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/state/value_summary.h"

namespace tickbox {

bool CachedVars::refresh(const Value& vars, Tick tick) {
  const auto* members = vars.as<Value::Object>();
  const auto large_before = std::ranges::count_if(entries_, &Entry::is_large);
  std::vector<Entry> old = std::exchange(entries_, {});
  auto next_old = old.begin();
  bool changed = false;
  std::string small;
  JsonWriter json(small);
  for (const Member& var : members != nullptr ? std::span(*members) : std::span<const Member>()) {
    if (var.key.starts_with('_')) continue;
    // A value counts for more bytes than its JSON has.
    if (!var.value.has_parts() || value_bytes(var.value) < kLargeBytes) {
      json.key(var.key).value(var.value, Privacy::kPublic);
      continue;
    }
    while (next_old != old.end() && next_old->var.key < var.key) ++next_old;
    const bool stays = next_old != old.end() && next_old->var.key == var.key;
    Entry& entry = entries_.emplace_back(stays ? std::move(*next_old++) : Entry());
    if (entry.var != var) {
      std::string text;
      JsonWriter(text).value(var.value, Privacy::kPublic);
      if (text != entry.text) entry.changed = tick;
      entry.text = std::move(text);
    }
    entry.var = var;  // even an equal one, so that the next comparison is quick
    changed = changed || (entry.is_large() && entry.changed == tick);
    if (!entry.is_large()) json.key(var.key).raw(entry.text);
  }
  changed = changed || small != small_ ||
            large_before != std::ranges::count_if(entries_, &Entry::is_large);
  small_ = std::move(small);
  return changed;
}

void CachedVars::write(JsonWriter& json, Tick known) const {
  const auto is_kept = [known](const Entry& entry) {
    return entry.is_large() && entry.changed <= known;
  };
  json.raw("\"vars\":{").raw(small_);
  for (const Entry& entry : entries_) {
    if (entry.is_large() && !is_kept(entry)) json.key(entry.var.key).raw(entry.text);
  }
  json.end_object();
  if (std::ranges::none_of(entries_, is_kept)) return;
  json.key("kept_vars").begin_list();
  for (const Entry& entry : entries_) {
    if (is_kept(entry)) json.value(entry.var.key);
  }
  json.end_list();
}

}  // namespace tickbox
