#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/model/controller_def.h"
#include "sim/model/field.h"

namespace tickbox {

/// The names of the values of ControllerKind, in order.
inline constexpr std::string_view kControllerNames[] = {"top_down", "platformer", "car"};

/// One of the numbers that tune a controller. None is negative.
struct ControllerNumber {
  std::string_view name;
  std::optional<float> ControllerDef::*member = nullptr;
  double max = kMaxMagnitude;
};

/// Beside these a controller has `type` and `enabled`, and a car has `forward`.
std::span<const ControllerNumber> controller_numbers(ControllerKind kind);
std::vector<std::string_view> controller_keys(ControllerKind kind);

ControllerDef read_controller(const Field& fields);

/// Changes the field `key`, which is not `type`. Null takes a number away.
void set_controller_field(ControllerDef& controller, std::string_view key, const Field& value);
/// Null for a field that is left out, or that this kind of controller lacks.
Value controller_field(const ControllerDef& controller, std::string_view key);

}  // namespace tickbox
