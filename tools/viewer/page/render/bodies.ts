import type { Placed } from "tickbox-client";
import type { Palette } from "../common/palette.js";
import type { Camera } from "./camera.js";
import { Rasterizer } from "./rasterizer.js";
import { geometryOf, type Shape } from "./geometry.js";

/** With more bodies than this in view, the small ones are filled and not outlined. */
const RASTERIZER_THRESHOLD = 800;
/** With fewer bodies than this in view, players and small sensors glow. */
const GLOW_LIMIT = 200;
const SMALL_SENSOR_PX = 40;

/** A small sensor, such as a pickup or a bullet, is not dashed, since dashes would blur it. */
export type ShapeStyle = "plain" | "highlighted" | "small-sensor";

/** Draws a collider with the context's current transform. `pixel` is a pixel in world units. */
export function drawShape(
  context: CanvasRenderingContext2D,
  { collider, path, vertices }: Shape,
  color: string,
  pixel: number,
  style: ShapeStyle,
): void {
  context.fillStyle = context.strokeStyle = color;
  context.lineJoin = context.lineCap = "round";
  const opacity = collider.sensor ? 0.09 : collider.one_way ? 0.16 : 0.42;
  context.globalAlpha = style === "highlighted" ? opacity + 0.3 : opacity;
  if (!collider.chain) context.fill(path);
  context.globalAlpha = collider.one_way ? 0.45 : 1;
  context.lineWidth = (collider.chain ? 2.5 : 1.5) * pixel;
  if (collider.sensor && style !== "small-sensor") context.setLineDash([5 * pixel, 4 * pixel]);
  context.stroke(path);
  if (collider.sensor) context.setLineDash([]);
  if (!collider.one_way) return;

  // Highlight the edges that face the solid direction.
  const [towardX, towardY] = collider.one_way;
  context.beginPath();
  vertices.forEach(([x, y], index) => {
    const next = vertices[collider.chain ? index + 1 : (index + 1) % vertices.length];
    if (!next || (!collider.chain && (next[1] - y) * towardX - (next[0] - x) * towardY <= 0))
      return;
    context.moveTo(x, y);
    context.lineTo(next[0], next[1]);
  });
  context.globalAlpha = 1;
  context.lineWidth = 2.5 * pixel;
  context.stroke();
}

/** Draws the entities that are in view. */
export class BodyRenderer {
  private readonly rasterizer: Rasterizer;

  constructor(
    private readonly camera: Camera,
    private readonly palette: Palette,
  ) {
    this.rasterizer = new Rasterizer(camera, palette);
  }

  /** The sensors of an entity for which `isTouched` holds are highlighted. */
  draw(
    context: CanvasRenderingContext2D,
    bodies: readonly Placed[],
    isTouched: (id: number) => boolean,
  ): void {
    const outlined =
      bodies.length > RASTERIZER_THRESHOLD ? this.rasterizer.draw(context, bodies) : bodies;
    // Players go on top.
    for (const owned of [false, true]) {
      for (const body of outlined) {
        if (Boolean(body.entity.owner) !== owned) continue;
        this.drawBody(context, body, isTouched(body.entity.id), bodies.length < GLOW_LIMIT);
      }
    }
  }

  private drawBody(
    context: CanvasRenderingContext2D,
    { entity, key, x, y, angle }: Placed,
    touched: boolean,
    mayGlow: boolean,
  ): void {
    const pixel = 1 / this.camera.zoom;
    const { shapes, radius } = geometryOf(entity);
    this.camera.useLocalSpace(context, x, y, angle);
    if (shapes.length === 0) drawMarker(context, this.palette.of(entity, key), pixel);
    for (const shape of shapes) {
      const { collider } = shape;
      const color = this.palette.of(entity, key, collider);
      const smallSensor = collider.sensor && radius < SMALL_SENSOR_PX * pixel;
      const glows = smallSensor || (entity.owner && !collider.sensor);
      if (mayGlow && glows) glow(context, shape, color);
      const highlighted = collider.sensor && touched;
      const style = highlighted ? "highlighted" : smallSensor ? "small-sensor" : "plain";
      drawShape(context, shape, color, pixel, style);
      if (collider.circle && !collider.sensor && angle !== 0) drawSpoke(context, shape);
    }
  }
}

function glow(context: CanvasRenderingContext2D, { path }: Shape, color: string): void {
  context.save();
  context.globalAlpha = 0.45;
  context.shadowBlur = 16 * devicePixelRatio;
  context.shadowColor = context.fillStyle = color;
  context.fill(path);
  context.restore();
}

/** Draws a radius, which shows a circle's rotation. */
function drawSpoke(context: CanvasRenderingContext2D, { vertices }: Shape): void {
  const [x, y, radius] = vertices[0] ?? [0, 0, 0];
  context.globalAlpha = 0.6;
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(x + radius, y);
  context.stroke();
}

/** Draws a cross for an entity that has no collider. */
function drawMarker(context: CanvasRenderingContext2D, color: string, pixel: number): void {
  context.globalAlpha = 0.7;
  context.fillStyle = color;
  context.fillRect(-4 * pixel, -pixel / 2, 8 * pixel, pixel);
  context.fillRect(-pixel / 2, -4 * pixel, pixel, 8 * pixel);
}
