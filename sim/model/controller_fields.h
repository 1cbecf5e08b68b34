#pragma once

// The controllers' fields by name, for the loader, Lua and snapshots.

#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "sim/model/controller_def.h"

namespace tickbox {

/// "top_down", "platformer" or "car".
std::string_view controller_name(ControllerKind kind);

/// A number that tunes a controller. Besides these, every controller has `enabled`, and a car has
/// `forward`, a vector that is not zero.
struct ControllerField {
  std::string_view name;
  std::optional<float> ControllerDef::*member;
  float least = 0;
  float most = std::numeric_limits<float>::max();
};

std::span<const ControllerField> controller_fields(ControllerKind kind);
/// Null if that kind of controller has no such number.
const ControllerField* controller_field(ControllerKind kind, std::string_view name);

template <class Walker>
void walk(Walker& walker, ControllerDef& def) {
  walker.field("type", def.kind);
  walker.require(def.kind <= ControllerKind::kCar, "a controller is of no known type");
  walker.field("enabled", def.enabled);
  walker.field("forward", def.forward);
  for (const ControllerField& field : controller_fields(def.kind)) {
    std::optional<float>& number = def.*field.member;
    bool given = number.has_value();
    float value = number.value_or(field.least);
    walker.field(field.name, given);
    if (given) walker.field(field.name, value);
    walker.require(value >= field.least && value <= field.most,
                   "a controller's field is out of range");
    if (walker.restoring()) number = given ? std::optional(value) : std::nullopt;
  }
}

}  // namespace tickbox
