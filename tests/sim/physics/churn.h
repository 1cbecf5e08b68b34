#pragma once

#include "tests/sim/trial.h"

namespace tickbox::shapes {

/// Applies random edits to a Physics, of every kind that rules can make.
class Churn {
 public:
  explicit Churn(std::uint32_t seed)
      : dice(seed),
        frame_(kFrames[seed % std::size(kFrames)]),
        settings{frame_.tick_rate, frame_.unit,
                 dice.one_in(2) ? Vec2{0, -10} * frame_.unit : Vec2{}, !dice.one_in(4)} {}

  float unit() const { return frame_.unit; }
  Vec2 somewhere() { return (frame_.origin_m + dice.within(5)) * unit(); }
  LayerBits some_layers() { return dice.one_in(2) ? 7 : dice.below(8); }

  void populate(Physics& physics) {
    BodyDef ground = body(BodyKind::kStatic, box(40, 1), (frame_.origin_m + Vec2{0, -5}) * unit());
    ground.scale = unit();
    physics.create(++last_id_, ground);
    for (int i = 0; i < 20; ++i) spawn(physics);
  }

  void meddle(Physics& physics) {
    const std::vector<Physics::Listed> bodies = physics.bodies();
    if (bodies.size() < 12) return spawn(physics);
    const BodyHandle victim = bodies[dice.below(bodies.size())].body;
    switch (dice.below(14)) {
      case 0: return spawn(physics);
      case 1: return physics.destroy(victim);
      case 2: return physics.teleport(victim, somewhere());
      case 3: return physics.set_angle(victim, dice.angle());
      case 4: return physics.set_scale(victim, dice.between(0.3F, 2) * unit());
      case 5: return physics.set_layer(victim, some_layers());
      case 6: return physics.set_mask(victim, some_layers());
      case 7: return physics.set_velocity(victim, some_velocity());
      case 8: return physics.set_angular_velocity(victim, dice.one_in(2) ? 0 : dice.between(-5, 5));
      case 9: return physics.apply_force(victim, dice.within(50) * physics.mass(victim) * unit());
      case 10: return join(physics, victim, bodies[dice.below(bodies.size())].body);
      case 11:
        for (const JointId joint : physics.joints_of(victim)) physics.destroy_joint(joint);
        return;
      default: physics.set_velocity(victim, {});
    }
  }

  Dice dice;
  bool plain = false;  // no joints or one-way colliders, which excuse a pair from touching

 private:
  Vec2 some_velocity() {
    return dice.one_in(2) ? Vec2{} : dice.within(dice.one_in(8) ? 60 : 4) * unit();
  }

  ColliderDef some_collider() {
    ColliderDef collider = dice.convex(2);
    if (dice.one_in(8)) collider = polygon(dice.star(9, 0.4F, 1.3F));
    if (dice.one_in(12)) collider = chain(dice.star(4, 0.5F, 1.5F));
    if (dice.one_in(3)) collider.offset = dice.within(0.7F);
    if (!plain && dice.one_in(8)) collider.one_way = {0, 1};
    collider.sensor = dice.one_in(4);
    collider.restitution = dice.one_in(4) ? 0.6F : 0;
    if (dice.one_in(8)) collider.surface_velocity = dice.within(3) * unit();
    collider.filter = {some_layers(), some_layers()};
    return collider;
  }

  void spawn(Physics& physics) {
    const auto kind = dice.one_in(3) ? BodyKind::kDynamic : static_cast<BodyKind>(dice.below(4));
    BodyDef def = body(kind, {}, {});
    std::vector<ColliderDef> colliders{some_collider()};
    if (dice.one_in(4)) colliders.push_back(some_collider());
    def.colliders = listed(colliders);
    def.position = somewhere();
    def.velocity = some_velocity();
    def.angle = dice.one_in(2) ? 0 : dice.angle();
    def.scale = unit();
    if (kind == BodyKind::kCharacter && dice.one_in(2)) def.step_height = 0.4F * unit();
    def.bullet = dice.one_in(6);
    def.fixed_rotation = dice.one_in(6);
    def.linear_damping = def.angular_damping = dice.one_in(2) ? 8 : 0;
    physics.create(++last_id_, def);
  }

  void join(Physics& physics, BodyHandle a, BodyHandle b) {
    if (plain || a.slot == b.slot) return;
    JointDef def;
    def.kind = static_cast<JointKind>(dice.below(4));
    def.anchor_a = dice.within(unit());
    if (dice.one_in(3)) def.limits = {0, 2};
    if (dice.one_in(3)) def.motor = {1, 50};
    if (dice.one_in(3)) def.spring = {3, 0.5F};
    physics.create_joint(a, b, def);
  }

  Frame frame_;
  EntityId last_id_ = 0;

 public:
  PhysicsSettings settings;
};

}  // namespace tickbox::shapes
