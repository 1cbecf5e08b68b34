#include <chipmunk/chipmunk.h>

#include "tools/bench/physics/peer.h"

namespace tickbox {
namespace {

class ChipmunkPeer : public Peer {
 public:
  explicit ChipmunkPeer(const Game& game) {
    cpSpaceSetGravity(space_, {game.gravity.x, game.gravity.y});
    cpSpaceSetCollisionSlop(space_, 0.005);  // its default suits pixels
    cpCollisionHandler* handler = cpSpaceAddDefaultCollisionHandler(space_);
    handler->userData = this;
    handler->beginFunc = [](cpArbiter*, cpSpace*, cpDataPointer self) -> cpBool {
      ++static_cast<ChipmunkPeer*>(self)->begins;
      return cpTrue;
    };
    for (std::size_t i = 0; i < game.entities.size(); ++i) add(game.entities[i].body);
  }
  ~ChipmunkPeer() override {
    cpSpaceFree(space_);
    for (cpShape* shape : shapes_) cpShapeFree(shape);
    for (cpBody* body : bodies_) cpBodyFree(body);
  }

  void step(float dt) override { cpSpaceStep(space_, dt); }

 private:
  static cpBody* new_body(BodyKind kind) {
    if (kind == BodyKind::kDynamic) return cpBodyNew(0, 0);  // its shape's density gives the mass
    return kind == BodyKind::kKinematic ? cpBodyNewKinematic() : cpBodyNewStatic();
  }

  static cpShape* new_shape(cpBody* body, const ColliderDef& collider) {
    if (collider.shape == ShapeKind::kCircle) return cpCircleShapeNew(body, collider.radius, {});
    if (collider.shape == ShapeKind::kBox)
      return cpBoxShapeNew(body, collider.size.x, collider.size.y, 0);
    std::vector<cpVect> points;
    points.reserve(collider.points.size());
    for (const Vec2 point : collider.points) points.push_back({point.x, point.y});
    return cpPolyShapeNew(body, static_cast<int>(points.size()), points.data(), cpTransformIdentity,
                          0);
  }

  void add(const BodyDef& def) {
    cpBody* body = bodies_.emplace_back(cpSpaceAddBody(space_, new_body(def.kind)));
    cpBodySetPosition(body, {def.position.x, def.position.y});

    const ColliderDef& collider = def.colliders->front();
    cpShape* shape = shapes_.emplace_back(new_shape(body, collider));
    if (def.kind == BodyKind::kDynamic) cpShapeSetDensity(shape, collider.density);
    cpShapeSetFriction(shape, std::sqrt(collider.friction));  // it multiplies the two
    cpShapeSetElasticity(shape, collider.restitution);
    cpShapeSetSensor(shape, static_cast<cpBool>(collider.sensor));
    cpShapeSetFilter(shape, {CP_NO_GROUP, collider.filter.layer, collider.filter.mask});
    cpSpaceAddShape(space_, shape);
    cpBodySetVelocity(body, {def.velocity.x, def.velocity.y});
  }

  cpSpace* space_ = cpSpaceNew();
  std::vector<cpBody*> bodies_;
  std::vector<cpShape*> shapes_;
};

}  // namespace

std::unique_ptr<Peer> make_chipmunk_peer(const Game& game) {
  return std::make_unique<ChipmunkPeer>(game);
}

}  // namespace tickbox
