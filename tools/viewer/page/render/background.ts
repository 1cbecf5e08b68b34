import type { Entity, State } from "tickbox-client";
import { resetCanvas } from "../common/dom.js";
import { BACKGROUND, type Palette } from "../common/palette.js";
import { drawShape } from "./bodies.js";
import { type Rect, type Camera, overlaps } from "./camera.js";
import { boundsOf, geometryOf } from "./geometry.js";

const MIN_GRID_PX = 14;

/** The grid and the scenery, on a canvas of their own that is redrawn only when they move. */
export class Background {
  private scenery: State["scenery"] | undefined;
  private pieces: { entity: Entity; bounds: Rect }[] = [];
  private drawnView = "";

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly palette: Palette,
    private readonly unitsPerMeter: number,
  ) {}

  draw(scenery: State["scenery"]): void {
    const { x, y, zoom, width, height } = this.camera;
    const view = [x, y, zoom, width, height, devicePixelRatio].join();
    if (scenery !== this.scenery) {
      this.scenery = scenery;
      this.pieces = Array.from(scenery.values(), (entity) => ({
        entity,
        bounds: boundsOf(entity),
      }));
    } else if (view === this.drawnView) {
      return;
    }
    this.drawnView = view;
    const context = resetCanvas(this.canvas);
    this.drawGrid(context);
    this.drawScenery(context);
  }

  /** The spacing in metres is a power of five. Finer lines fade in as the camera zooms in. */
  private drawGrid(context: CanvasRenderingContext2D): void {
    const { camera } = this;
    const { x, y, width, height } = camera.visible;
    const level = Math.log(MIN_GRID_PX / camera.zoom / this.unitsPerMeter) / Math.log(5);
    const fine = 5 ** Math.ceil(level) * this.unitsPerMeter;
    context.fillStyle = "#8da2e8";
    for (const step of [fine, 5 * fine]) {
      context.globalAlpha = 0.055 * (step === fine ? 0.2 + 0.8 * (Math.ceil(level) - level) : 1);
      for (let line = Math.ceil(x / step); line * step < x + width; ++line) {
        context.fillRect(Math.round(camera.screenX(line * step)), 0, 1, camera.height);
      }
      for (let line = Math.ceil(y / step); line * step < y + height; ++line) {
        context.fillRect(0, Math.round(camera.screenY(line * step)), camera.width, 1);
      }
    }
  }

  private drawScenery(context: CanvasRenderingContext2D): void {
    const { camera } = this;
    const visible = camera.visible;
    const solids = new Map<string, Path2D>();
    for (const { entity, bounds } of this.pieces) {
      if (!overlaps(bounds, visible)) continue;
      camera.useLocalSpace(context, entity.position[0], entity.position[1], entity.angle);
      for (const shape of geometryOf(entity).shapes) {
        const { sensor, chain, one_way } = shape.collider;
        const color = this.palette.of(entity, entity.id, shape.collider);
        if (sensor || chain || one_way) {
          drawShape(context, shape, color, 1 / camera.zoom, "plain");
          continue;
        }
        const solid = solids.get(color) ?? new Path2D();
        solid.addPath(shape.path, context.getTransform());
        solids.set(color, solid);
      }
    }
    context.resetTransform();
    for (const [color, path] of solids) drawSolid(context, path, color);
  }
}

/** The fill covers the inner half of the stroke, so tiles that touch look like one piece. */
function drawSolid(context: CanvasRenderingContext2D, path: Path2D, color: string): void {
  context.globalAlpha = 1;
  context.lineJoin = "round";
  context.lineWidth = 2.5 * devicePixelRatio;
  context.strokeStyle = color;
  context.stroke(path);
  context.fillStyle = BACKGROUND;
  context.fill(path);
  context.globalAlpha = 0.3;
  context.fillStyle = color;
  context.fill(path);
}
