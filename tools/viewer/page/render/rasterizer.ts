// A software rasterizer for small bodies. A canvas spends microseconds on each path, however
// small, which is too slow for 10,000 bodies.

import type { Placed } from "tickbox-client";
import { type Palette, rgbOf } from "../common/palette.js";
import type { Camera } from "./camera.js";
import { geometryOf, type Shape } from "./geometry.js";

/** A larger body is cheaper as a path. */
const MAX_RADIUS_PX = 14;
const SENSOR_OPACITY = 150;

export class Rasterizer {
  private readonly canvas = new OffscreenCanvas(1, 1);
  private image = new ImageData(1, 1);
  private pixels = new Uint32Array(this.image.data.buffer);

  constructor(
    private readonly camera: Camera,
    private readonly palette: Palette,
  ) {}

  /** Returns the bodies that are too large or too complex, for the caller to draw. */
  draw(context: CanvasRenderingContext2D, bodies: readonly Placed[]): Placed[] {
    const rest: Placed[] = [];
    this.clear();
    for (const body of bodies) {
      const { shapes, radius, convex } = geometryOf(body.entity);
      const radiusPx = radius * this.camera.zoom;
      if (!convex || radiusPx > MAX_RADIUS_PX || body.entity.owner) rest.push(body);
      else for (const shape of shapes) this.rasterize(body, shape, radiusPx + 0.5);
    }
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    context.drawImage(this.canvas, 0, 0);
    return rest;
  }

  private clear(): void {
    const { width, height } = this.camera;
    if (this.image.width === width && this.image.height === height) {
      this.pixels.fill(0);
      return;
    }
    Object.assign(this.canvas, { width, height });
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  /** Antialiases by taking each pixel's coverage from its centre's signed distance to the shape. */
  private rasterize({ entity, key, x, y, angle }: Placed, shape: Shape, radiusPx: number): void {
    const { camera, pixels } = this;
    const { width, height, zoom, down } = camera;
    const rgb = rgbOf(this.palette.of(entity, key, shape.collider));
    const opacity = shape.collider.sensor ? SENSOR_OPACITY : 255;
    const centreX = camera.screenX(x) - 0.5;
    const centreY = camera.screenY(y) - 0.5;
    const cos = Math.cos(angle) / zoom;
    const sin = Math.sin(angle) / zoom;
    const left = Math.max(0, Math.ceil(centreX - radiusPx));
    const right = Math.min(width - 1, centreX + radiusPx);
    const bottom = Math.min(height - 1, centreY + radiusPx);
    for (let row = Math.max(0, Math.ceil(centreY - radiusPx)); row <= bottom; ++row) {
      const dy = (row - centreY) * down;
      for (let column = left; column <= right; ++column) {
        const dx = column - centreX;
        const coverage =
          0.5 - zoom * signedDistance(shape, dx * cos + dy * sin, dy * cos - dx * sin);
        if (coverage <= 0) continue;
        const alpha = (coverage < 1 ? coverage * opacity : opacity) | 0;
        const index = row * width + column;
        if (alpha > (pixels[index] ?? 0) >>> 24) pixels[index] = (alpha << 24) | rgb;
      }
    }
  }
}

/** Negative inside. It underestimates near a polygon's corners, by too little to see. */
function signedDistance({ planes, vertices }: Shape, x: number, y: number): number {
  let farthest = -Infinity;
  for (const plane of planes) {
    farthest = Math.max(farthest, plane.x * x + plane.y * y - plane.offset);
  }
  const from = vertices[0];
  if (planes.length > 0 || !from) return farthest;

  const to = vertices[1] ?? from;
  const alongX = to[0] - from[0];
  const alongY = to[1] - from[1];
  const projection = (x - from[0]) * alongX + (y - from[1]) * alongY;
  const t = projection > 0 ? Math.min(1, projection / (alongX ** 2 + alongY ** 2)) : 0;
  const dx = x - from[0] - t * alongX;
  const dy = y - from[1] - t * alongY;
  return Math.sqrt(dx * dx + dy * dy) - from[2];
}
