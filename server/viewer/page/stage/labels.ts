import type { Placed, State } from "tickbox-client";
import { ACCENT, FONT, GROUND, hue } from "../palette.js";
import { formatValue, playerName, shorten } from "../text.js";
import type { Camera } from "./camera.js";
import { areaOf, figureOf } from "./figure.js";

const MAX_LABELS = 120;
/** An entity smaller than this on the screen shows no state. */
const MIN_LABELLED_RADIUS_PX = 5;

/** Writes players' names and `label` vars over entities, and health and state names under them. */
export function drawLabels(
  context: CanvasRenderingContext2D,
  camera: Camera,
  bodies: readonly Placed[],
  state: State,
): void {
  context.textAlign = "center";
  context.textBaseline = "middle";
  const owned = bodies.filter(({ entity }) => entity.owner);
  const others = bodies.filter(
    ({ entity }) =>
      !entity.owner &&
      (entity.state ?? entity.vars?.label ?? entity.vars?.max_health) !== undefined &&
      (!entity.colliders || figureOf(entity).radius * camera.zoom >= MIN_LABELLED_RADIUS_PX),
  );
  for (const body of [...owned, ...others].slice(0, MAX_LABELS).reverse()) {
    drawLabel(context, camera, body, state);
  }
}

function drawLabel(
  context: CanvasRenderingContext2D,
  camera: Camera,
  body: Placed,
  state: State,
): void {
  const { entity } = body;
  const box = screenBox(camera, body);
  const x = (box.left + box.right) / 2;
  const player = entity.owner && state.players.find((p) => p.entity === entity.id);
  const { label, health, max_health } = entity.vars ?? {};
  let below = box.bottom + 7;
  if (player) write(context, playerName(player), x, box.top - 13, hue(player.id), 600);
  if (label !== undefined) {
    write(context, formatValue(label), x, box.top - (player ? 32 : 13), "#e4e9f7", 600);
  }
  if (typeof health === "number" && typeof max_health === "number" && max_health > 0) {
    drawBar(context, x, below, Math.min(1, Math.max(0, health / max_health)));
    below += 7;
  }
  if (entity.state) write(context, entity.state, x, below + 6, "#a9b4d6", 400);
}

function screenBox(camera: Camera, { entity, x, y, angle }: Placed) {
  const area = areaOf({ ...entity, position: [x, y], angle });
  const edges = [camera.screenY(area.y), camera.screenY(area.y + area.height)];
  const [left, right] = [camera.screenX(area.x), camera.screenX(area.x + area.width)];
  return { left, right, top: Math.min(...edges), bottom: Math.max(...edges) };
}

function write(
  context: CanvasRenderingContext2D,
  text: string,
  x: number,
  y: number,
  color: string,
  weight: number,
): void {
  const short = shorten(text, 32);
  context.font = `${weight} 11px ${FONT}`;
  const width = context.measureText(short).width + 12;
  context.globalAlpha = 0.72;
  context.fillStyle = GROUND;
  context.beginPath();
  context.roundRect(x - width / 2, y - 8.5, width, 17, 6);
  context.fill();
  context.globalAlpha = 1;
  context.fillStyle = color;
  context.fillText(short, x, y + 0.5);
}

function drawBar(context: CanvasRenderingContext2D, x: number, y: number, share: number): void {
  context.globalAlpha = 1;
  context.fillStyle = "#2e395e";
  context.fillRect(x - 15, y - 1, 30, 3);
  context.fillStyle = share > 0.35 ? "#4ade80" : "#fb7185";
  context.fillRect(x - 15, y - 1, 30 * share, 3);
}

/** Brackets at the corners of the selected entity. */
export function drawSelection(
  context: CanvasRenderingContext2D,
  camera: Camera,
  body: Placed,
): void {
  const { left, right, top, bottom } = screenBox(camera, body);
  context.beginPath();
  for (const inX of [1, -1]) {
    for (const inY of [1, -1]) {
      const x = (inX > 0 ? left : right) - 5 * inX;
      const y = (inY > 0 ? top : bottom) - 5 * inY;
      context.moveTo(x + 7 * inX, y);
      context.lineTo(x, y);
      context.lineTo(x, y + 7 * inY);
    }
  }
  context.globalAlpha = 1;
  context.lineWidth = 1.5;
  context.strokeStyle = ACCENT;
  context.stroke();
}
