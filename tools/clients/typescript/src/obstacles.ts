// What a predicted entity can run into.

import type { Collider, Entity, Vec2 } from "./protocol.js";
import type { State } from "./world.js";

const PATCH_IN_REACHES = 4;

/** A circle. */
interface Bound {
  centre: Vec2;
  radius: number;
}

const bounds = new WeakMap<Collider, Bound>();
const patches = new WeakMap<State["scenery"], Bound & { entities: Entity[] }>();

/** In its body's frame, at scale 1. */
function boundOf(collider: Collider): Bound {
  let bound = bounds.get(collider);
  if (bound) return bound;
  const { box, circle = 0, capsule, polygon, chain, offset = [0, 0], angle = 0 } = collider;
  const points = polygon ?? chain ?? [];
  const [x, y] = points[0] ?? [0, 0];
  let radius = points.reduce((most, p) => Math.max(most, Math.hypot(p[0] - x, p[1] - y)), circle);
  if (box) radius = Math.hypot(...box) / 2;
  if (capsule) radius = capsule[0] / 2 + capsule[1];
  const [turnedX, turnedY] = rotated([x, y], angle);
  bound = { centre: [offset[0] + turnedX, offset[1] + turnedY], radius };
  bounds.set(collider, bound);
  return bound;
}

function rotated([x, y]: Vec2, angle: number): Vec2 {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** Of a circle about the entity's position that holds all of it. */
export function radiusOf({ colliders = [], scale = 1 }: Entity): number {
  const reach = ({ centre, radius }: Bound) => Math.hypot(...centre) + radius;
  return scale * colliders.reduce((most, collider) => Math.max(most, reach(boundOf(collider))), 0);
}

function stops(a: Collider, own: Entity): boolean {
  const accepts = (one: Collider, other: Collider) => ((one.mask ?? ~0) & (other.layer ?? 1)) !== 0;
  const solid = ({ sensor, enabled = true }: Collider) => enabled && !sensor;
  return solid(a) && (own.colliders ?? []).some((b) => solid(b) && accepts(a, b) && accepts(b, a));
}

export function blocks(entity: Entity, own: Entity): boolean {
  return entity.colliders?.some((collider) => stops(collider, own)) ?? false;
}

/**
 * The bodies that could stop `own` within `reach` of it in the next `seconds`, cut down to the
 * colliders that could. Kinematic ones keep their velocity. Other characters stand still, and so
 * do dynamic bodies while one of them is the ground; otherwise those give way, and are left out.
 */
export function obstaclesNear(state: State, own: Entity, reach: number, seconds: number): Entity[] {
  const ground = state.entities.get(own.controller_state?.ground ?? 0);
  const obstacles: Entity[] = [];
  for (const entity of [...sceneryNear(state, own.position, reach), ...state.entities.values()]) {
    if (entity === own || (entity.body === "dynamic" && ground?.body !== "dynamic")) continue;
    if (entity.body === "kinematic") {
      // It may turn, so it keeps all of its colliders.
      const travel = Math.hypot(...(entity.velocity ?? [0, 0])) * seconds;
      const near = distance(entity.position, own.position) <= radiusOf(entity) + reach + travel;
      if (near && blocks(entity, own)) obstacles.push(entity);
      continue;
    }
    const colliders = collidersNear(entity, own.position, reach).filter((c) => stops(c, own));
    if (colliders.length > 0) obstacles.push({ ...entity, body: "static", colliders });
  }
  return obstacles;
}

/** A large map is searched only when the player leaves the part that was last cut out of it. */
function sceneryNear({ scenery }: State, point: Vec2, reach: number): Entity[] {
  let patch = patches.get(scenery);
  if (!patch || distance(patch.centre, point) + reach > patch.radius) {
    patch = { centre: point, radius: PATCH_IN_REACHES * reach, entities: [] };
    for (const entity of scenery.values()) {
      const colliders = collidersNear(entity, point, patch.radius);
      if (colliders.length > 0) patch.entities.push({ ...entity, colliders });
    }
    patches.set(scenery, patch);
  }
  return patch.entities;
}

function collidersNear(entity: Entity, point: Vec2, reach: number): Collider[] {
  const { position, angle, scale = 1, colliders = [] } = entity;
  const [x, y] = rotated([point[0] - position[0], point[1] - position[1]], -angle);
  return colliders.filter((collider) => {
    const { centre, radius } = boundOf(collider);
    const [dx, dy] = [centre[0] * scale - x, centre[1] * scale - y];
    return dx * dx + dy * dy <= (radius * scale + reach) ** 2;
  });
}

function distance(a: Vec2, b: Vec2): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
