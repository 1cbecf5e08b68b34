#include "sim/model/controller_fields.h"

#include <array>

namespace tickbox {
namespace {

constexpr float kRightAngle = 1.5708F;
constexpr float kHourSeconds = 3600;
constexpr float kAnyNegative = std::numeric_limits<float>::lowest();

constexpr ControllerField kTopDownFields[] = {
    {"speed", &ControllerDef::speed},
    {"acceleration", &ControllerDef::acceleration},
};

constexpr ControllerField kPlatformerFields[] = {
    {"speed", &ControllerDef::speed},
    {"acceleration", &ControllerDef::acceleration},
    {"jump_speed", &ControllerDef::jump_speed},
    {"max_slope", &ControllerDef::max_slope, 0, kRightAngle},
    {"coyote", &ControllerDef::coyote, 0, kHourSeconds},
    {"jump_buffer", &ControllerDef::jump_buffer, 0, kHourSeconds},
};

constexpr ControllerField kCarFields[] = {
    {"acceleration", &ControllerDef::acceleration},
    {"max_speed", &ControllerDef::max_speed},
    {"turn_rate", &ControllerDef::turn_rate, kAnyNegative},
    {"drift_turn_rate", &ControllerDef::drift_turn_rate, kAnyNegative},
    {"grip", &ControllerDef::grip},
    {"drift_grip", &ControllerDef::drift_grip},
    {"drift_force", &ControllerDef::drift_force, kAnyNegative},
    {"drift_speed", &ControllerDef::drift_speed},
    {"drift_steer", &ControllerDef::drift_steer},
    {"recovery", &ControllerDef::recovery, 0, kHourSeconds},
    {"coast", &ControllerDef::coast},
};

struct ControllerType {
  std::string_view name;
  std::span<const ControllerField> fields;
};

// In the order of ControllerKind.
constexpr std::array<ControllerType, 3> kControllerTypes{{
    {"top_down", kTopDownFields},
    {"platformer", kPlatformerFields},
    {"car", kCarFields},
}};

const ControllerType& controller_type(ControllerKind kind) {
  return kControllerTypes[static_cast<std::size_t>(kind)];
}

}  // namespace

std::string_view controller_name(ControllerKind kind) { return controller_type(kind).name; }

std::span<const ControllerField> controller_fields(ControllerKind kind) {
  return controller_type(kind).fields;
}

const ControllerField* controller_field(ControllerKind kind, std::string_view name) {
  for (const ControllerField& field : controller_fields(kind)) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

}  // namespace tickbox
