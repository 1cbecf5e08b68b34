// Builds in Rapier the part of a tickbox game that the benchmark's arena uses.

import RAPIER from "@dimforge/rapier2d-simd-compat";

type Point = [number, number];

interface Collider {
  circle?: number;
  box?: Point;
  polygon?: Point[];
  friction: number;
  restitution: number;
}

export interface Entity {
  body?: string;
  position?: Point;
  velocity?: Point;
  colliders: Collider[];
}

export interface Game {
  entities: Entity[];
  players: { max: number; spawn_points: Point[] };
  prefabs: { hero: Entity & { controller: { speed: number } } };
}

function shapeOf({ circle, box, polygon }: Collider): RAPIER.ColliderDesc {
  if (circle) return RAPIER.ColliderDesc.ball(circle);
  if (box) return RAPIER.ColliderDesc.cuboid(box[0] / 2, box[1] / 2);
  const hull = polygon && RAPIER.ColliderDesc.convexHull(new Float32Array(polygon.flat()));
  if (!hull) throw new Error("a collider is no circle, box or convex polygon");
  return hull;
}

export function addBody(world: RAPIER.World, entity: Entity): RAPIER.RigidBody {
  const { RigidBodyDesc } = RAPIER;
  const body = world.createRigidBody(
    (entity.body === "dynamic" ? RigidBodyDesc.dynamic() : RigidBodyDesc.fixed())
      .setTranslation(...(entity.position ?? [0, 0]))
      .setLinvel(...(entity.velocity ?? [0, 0]))
      .setCanSleep(false),
  );
  for (const collider of entity.colliders) {
    const shape = shapeOf(collider)
      .setFriction(collider.friction)
      .setRestitution(collider.restitution)
      .setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
    world.createCollider(shape, body);
  }
  return body;
}
