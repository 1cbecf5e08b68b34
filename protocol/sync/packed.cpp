#include "protocol/sync/packed.h"

namespace tickbox {

Value public_part(const Value& value) {
  if (const auto* items = value.as<Value::List>()) {
    Value::List kept;
    kept.reserve(items->size());
    for (const Value& item : *items) kept.push_back(public_part(item));
    return kept;
  }
  if (const auto* members = value.as<Value::Object>()) {
    Value::Object kept;
    for (const Member& member : *members) {
      if (!member.key.starts_with('_')) kept.push_back({member.key, public_part(member.value)});
    }
    return kept;
  }
  return value;
}

}  // namespace tickbox
