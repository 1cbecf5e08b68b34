#include "sim/model/controller_fields.h"

#include <array>

namespace tickbox {
namespace {

constexpr float kRightAngle = 1.5708F;
constexpr float kHourSeconds = 3600;
constexpr float kAnyNegative = std::numeric_limits<float>::lowest();

constexpr ControllerField kTopDownFields[] = {
    {"speed", &ControllerDef::speed, "Units a second at full input."},
    {"acceleration", &ControllerDef::acceleration, "Speed changed a second. Default: at once."},
};

constexpr ControllerField kPlatformerFields[] = {
    {"speed", &ControllerDef::speed, "Units a second at full input."},
    {"acceleration", &ControllerDef::acceleration, "Speed changed a second. Default: at once."},
    {"jump_speed", &ControllerDef::jump_speed, "Upward speed at the start of a jump."},
    {"max_slope", &ControllerDef::max_slope,
     "The steepest ground, in radians. Default: 50 degrees.", 0, kRightAngle},
    {"coyote", &ControllerDef::coyote, "Seconds after leaving a ledge in which a jump still works.",
     0, kHourSeconds},
    {"jump_buffer", &ControllerDef::jump_buffer,
     "Seconds for which a jump pressed in the air waits for the ground.", 0, kHourSeconds},
};

constexpr ControllerField kCarFields[] = {
    {"acceleration", &ControllerDef::acceleration, "Speed gained a second at full throttle."},
    {"max_speed", &ControllerDef::max_speed, "The speed that it never exceeds."},
    {"turn_rate", &ControllerDef::turn_rate, "Radians a second at full steering.", kAnyNegative},
    {"drift_turn_rate", &ControllerDef::drift_turn_rate, "The turn rate in a drift.", kAnyNegative},
    {"grip", &ControllerDef::grip, "Sideways speed decays as e^(-grip t)."},
    {"drift_grip", &ControllerDef::drift_grip, "The grip in a drift."},
    {"drift_force", &ControllerDef::drift_force, "Pushes along forward in a drift.", kAnyNegative},
    {"drift_speed", &ControllerDef::drift_speed, "Past this and drift_steer it drifts unasked."},
    {"drift_steer", &ControllerDef::drift_steer, "Past this and drift_speed it drifts unasked."},
    {"recovery", &ControllerDef::recovery, "Seconds for grip to return after a drift.", 0,
     kHourSeconds},
    {"coast", &ControllerDef::coast, "Speed lost a second with no throttle or drift."},
};

constexpr ControllerInputDef kTopDownInputs[] = {{"move", InputKind::kVector}};
constexpr ControllerInputDef kPlatformerInputs[] = {
    {"move", InputKind::kAxis}, {"jump", InputKind::kButton}, {"drop", InputKind::kButton}};
constexpr ControllerInputDef kCarInputs[] = {
    {"throttle", InputKind::kAxis}, {"steer", InputKind::kAxis}, {"drift", InputKind::kButton}};

struct ControllerType {
  std::string_view name;
  std::span<const ControllerField> fields;
  std::span<const ControllerInputDef> inputs;
};

// In the order of ControllerKind.
constexpr std::array<ControllerType, 3> kControllerTypes{{
    {"top_down", kTopDownFields, kTopDownInputs},
    {"platformer", kPlatformerFields, kPlatformerInputs},
    {"car", kCarFields, kCarInputs},
}};

const ControllerType& controller_type(ControllerKind kind) {
  return kControllerTypes[static_cast<std::size_t>(kind)];
}

}  // namespace

std::string_view controller_name(ControllerKind kind) { return controller_type(kind).name; }

std::optional<ControllerKind> controller_kind(std::string_view name) {
  for (std::size_t i = 0; i < kControllerTypes.size(); ++i) {
    if (kControllerTypes[i].name == name) return static_cast<ControllerKind>(i);
  }
  return std::nullopt;
}

std::span<const ControllerField> controller_fields(ControllerKind kind) {
  return controller_type(kind).fields;
}

const ControllerField* controller_field(ControllerKind kind, std::string_view name) {
  for (const ControllerField& field : controller_fields(kind)) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

std::span<const ControllerInputDef> controller_inputs(ControllerKind kind) {
  return controller_type(kind).inputs;
}

}  // namespace tickbox
