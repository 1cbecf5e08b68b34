// The server's own physics and controllers as exports of the module, with which a client runs its
// entity ahead. A run is `begin`, the bodies in id order, the controller, and a `step` for each
// tick.
//
// Clients load it from the server that they play on, so a function that has been released may gain
// parameters at its end, which older callers leave at 0 or NaN, but may not change otherwise.
// Neither these nor `_initialize` may call an import.

#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "sim/control/controller.h"
#include "sim/model/controller_fields.h"

namespace tickbox {
namespace {

struct Run {
  explicit Run(const PhysicsSettings& given) : settings(given), physics(given) {}

  PhysicsSettings settings;
  Physics physics;
  std::vector<Vec2> points;            // of the next collider
  std::vector<ColliderDef> colliders;  // of the next body
  BodyHandle last_body;
  BodyHandle own;
  ControllerDef controller;
  ControllerState memory;
};

std::unique_ptr<Run> run;
std::array<char, 64> name;
std::array<float, 3> pose;

/// For a parameter that an older caller leaves out.
float or_zero(float given) { return std::isnan(given) ? 0 : given; }

}  // namespace

extern "C" {

void begin(int tick_rate, float units_per_meter, float gravity_x, float gravity_y) {
  run = std::make_unique<Run>(
      PhysicsSettings{tick_rate, units_per_meter, {gravity_x, gravity_y}, /*sleep=*/false});
}

void add_point(float x, float y) { run->points.push_back({x, y}); }

/// Takes the points that were added since the last one. `shape` is a ShapeKind.
void add_collider(int shape, float width, float height, float radius, float x, float y, float angle,
                  bool sensor, float one_way_x, float one_way_y, float density, float friction,
                  float restitution, LayerBits layer, LayerBits mask, float surface_x,
                  float surface_y) {
  run->colliders.push_back({.shape = static_cast<ShapeKind>(shape),
                            .size = {width, height},
                            .radius = radius,
                            .points = std::exchange(run->points, {}),
                            .offset = {x, y},
                            .angle = angle,
                            .sensor = sensor,
                            .one_way = {one_way_x, one_way_y},
                            .density = density,
                            .friction = friction,
                            .restitution = restitution,
                            .filter = {layer, mask},
                            .surface_velocity = {or_zero(surface_x), or_zero(surface_y)}});
}

/// Takes the colliders that were added since the last one. `kind` is a BodyKind.
void add_body(EntityId entity, int kind, float x, float y, float angle, float velocity_x,
              float velocity_y, float angular_velocity, float scale, float mass,
              bool fixed_rotation, float linear_damping, float angular_damping, float gravity_scale,
              float step_height) {
  const BodyDef body{.kind = static_cast<BodyKind>(kind),
                     .fixed_rotation = fixed_rotation,
                     .position = {x, y},
                     .angle = angle,
                     .velocity = {velocity_x, velocity_y},
                     .angular_velocity = angular_velocity,
                     .linear_damping = linear_damping,
                     .angular_damping = angular_damping,
                     .gravity_scale = gravity_scale,
                     .mass = mass,
                     .scale = scale,
                     .colliders = std::make_shared<const std::vector<ColliderDef>>(
                         std::exchange(run->colliders, {})),
                     .step_height = or_zero(step_height)};
  run->last_body = run->physics.create(entity, body);
}

/// Makes the body that was added last the predicted one. `kind` is a ControllerKind.
void control(int kind, bool enabled, float forward_x, float forward_y) {
  run->own = run->last_body;
  run->controller.kind = static_cast<ControllerKind>(kind);
  run->controller.enabled = enabled;
  run->controller.forward = {forward_x, forward_y};
}

/// Where to write the name for `tune`: 64 bytes.
char* name_buffer() { return name.data(); }

/// Sets one of the controller's numbers. A name that it does not have is ignored.
void tune(std::size_t name_length, float value) {
  const ControllerField* field = controller_field(run->controller.kind, {name.data(), name_length});
  if (field != nullptr) run->controller.*field->member = value;
}

/// Moves the predicted body and keeps its contacts.
void place(float x, float y, float angle, float velocity_x, float velocity_y,
           float angular_velocity) {
  run->physics.teleport(run->own, {x, y});
  run->physics.set_angle(run->own, angle);
  run->physics.set_velocity(run->own, {velocity_x, velocity_y});
  run->physics.set_angular_velocity(run->own, angular_velocity);
}

void remember(bool started, std::uint32_t coyote_ticks, std::uint32_t buffer_ticks, bool drifting,
              std::uint32_t recovery_ticks, bool grounded, bool dropping, EntityId ground) {
  run->memory = {started, coyote_ticks, buffer_ticks, drifting, recovery_ticks};
  if (Character* character = run->physics.character(run->own)) {
    character->grounded = grounded;
    character->dropping = dropping;
    character->ground = ground;
  }
}

/// Returns the predicted body's x, y and angle.
const float* step(float move_x, float move_y, bool jump_pressed, bool drop_pressed, float throttle,
                  float steer, bool drift) {
  const ControllerInput input{{move_x, move_y}, jump_pressed, drop_pressed, throttle, steer, drift};
  run_controller(run->controller, run->memory, input, run->settings, run->physics, run->own);
  run->physics.step();
  const Vec2 position = run->physics.position(run->own);
  pose = {position.x, position.y, run->physics.angle(run->own)};
  return pose.data();
}

}  // extern "C"

}  // namespace tickbox
