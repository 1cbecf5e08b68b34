#include <box2d/box2d.h>

#include "tools/bench/physics/peer.h"

namespace tickbox {
namespace {

class Box2dPeer : public Peer, private b2ContactListener {
 public:
  explicit Box2dPeer(const Game& game) : world_({game.gravity.x, game.gravity.y}) {
    world_.SetAllowSleeping(false);
    world_.SetContactListener(this);
    for (std::size_t i = 0; i < game.entities.size(); ++i) add(game.entities[i].body);
  }

  void step(float dt) override {
    constexpr int kVelocityIterations = 8;  // as its manual advises
    constexpr int kPositionIterations = 3;
    world_.Step(dt, kVelocityIterations, kPositionIterations);
  }

 private:
  void BeginContact(b2Contact* /*contact*/) override { ++begins; }

  void add(const BodyDef& def) {
    b2BodyDef body;
    if (def.kind == BodyKind::kDynamic) body.type = b2_dynamicBody;
    if (def.kind == BodyKind::kKinematic) body.type = b2_kinematicBody;
    body.position = {def.position.x, def.position.y};
    body.linearVelocity = {def.velocity.x, def.velocity.y};

    const ColliderDef& collider = def.colliders->front();
    b2CircleShape circle;
    circle.m_radius = collider.radius;
    b2PolygonShape polygon;
    if (collider.shape == ShapeKind::kBox)
      polygon.SetAsBox(collider.size.x / 2, collider.size.y / 2);
    if (collider.shape == ShapeKind::kPolygon) {
      std::vector<b2Vec2> points;
      points.reserve(collider.points.size());
      for (const Vec2 point : collider.points) points.emplace_back(point.x, point.y);
      polygon.Set(points.data(), static_cast<int>(points.size()));
    }

    b2FixtureDef fixture;
    fixture.shape = &polygon;
    if (collider.shape == ShapeKind::kCircle) fixture.shape = &circle;
    fixture.density = collider.density;
    fixture.friction = collider.friction;
    fixture.restitution = collider.restitution;
    fixture.restitutionThreshold = 0;
    fixture.isSensor = collider.sensor;
    fixture.filter.categoryBits = static_cast<std::uint16_t>(collider.filter.layer);
    fixture.filter.maskBits = static_cast<std::uint16_t>(collider.filter.mask);
    world_.CreateBody(&body)->CreateFixture(&fixture);
  }

  b2World world_;
};

}  // namespace

std::unique_ptr<Peer> make_box2d_peer(const Game& game) {
  return std::make_unique<Box2dPeer>(game);
}

}  // namespace tickbox
