// An entity's colliders as paths to draw and to click on.

import type { Collider, Entity, Vec2 } from "tickbox-client";
import { type Area, around, union } from "./camera.js";

export interface Outline {
  collider: Collider;
  /** In the body's frame, and wound one way so that neighbours fill as one. */
  path: Path2D;
  /** Discs whose hull is the shape, as x, y and radius. */
  corners: (readonly [number, number, number])[];
}

export interface Figure {
  outlines: Outline[];
  /** Of a circle about the body's origin that holds it all. */
  radius: number;
  scale: number;
}

const NOTHING: Figure = { outlines: [], radius: 0, scale: 1 };
const figures = new WeakMap<readonly Collider[], Figure>();

function pointsOf({ box, capsule, polygon, chain }: Collider): readonly Vec2[] {
  if (box) {
    const [x, y] = [box[0] / 2, box[1] / 2];
    return [[-x, -y], [x, -y], [x, y], [-x, y]]; // prettier-ignore
  }
  if (capsule) return [[0, -capsule[0] / 2], [0, capsule[0] / 2]]; // prettier-ignore
  if (polygon) return signedArea(polygon) < 0 ? [...polygon].reverse() : polygon;
  return chain ?? [[0, 0]];
}

function signedArea(points: readonly Vec2[]): number {
  return points.reduce((sum, [x, y], index) => {
    const next = points[(index + 1) % points.length] ?? [x, y];
    return sum + x * next[1] - y * next[0];
  }, 0);
}

function turned([x, y]: Vec2, angle: number): Vec2 {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos - y * sin, x * sin + y * cos];
}

function outlineOf(collider: Collider, scale: number): Outline {
  const { offset = [0, 0], angle = 0 } = collider;
  const radius = (collider.circle ?? collider.capsule?.[1] ?? 0) * scale;
  const corners = pointsOf(collider).map((point) => {
    const [x, y] = turned(point, angle);
    return [(x + offset[0]) * scale, (y + offset[1]) * scale, radius] as const;
  });
  const path = new Path2D();
  const sweep = (2 * Math.PI) / corners.length;
  corners.forEach(([x, y], index) => {
    const start = angle + Math.PI + index * sweep;
    if (radius > 0) path.arc(x, y, radius, start, start + sweep);
    else path.lineTo(x, y);
  });
  if (!collider.chain) path.closePath();
  return { collider, path, corners };
}

export function figureOf({ colliders, scale = 1 }: Entity): Figure {
  if (!colliders) return NOTHING;
  let figure = figures.get(colliders);
  if (figure?.scale !== scale) {
    const outlines = colliders.map((collider) => outlineOf(collider, scale));
    const radius = outlines
      .flatMap(({ corners }) => corners)
      .reduce((most, [x, y, r]) => Math.max(most, Math.hypot(x, y) + r), 0);
    figure = { outlines, radius, scale };
    figures.set(colliders, figure);
  }
  return figure;
}

export function areaOf(entity: Entity): Area {
  let area: Area | undefined;
  for (const { corners } of figureOf(entity).outlines) {
    for (const [localX, localY, radius] of corners) {
      const [x, y] = turned([localX, localY], entity.angle);
      const centre: Vec2 = [entity.position[0] + x, entity.position[1] + y];
      area = union(area, around(centre, [2 * radius, 2 * radius]));
    }
  }
  return area ?? around(entity.position, [0, 0]);
}
