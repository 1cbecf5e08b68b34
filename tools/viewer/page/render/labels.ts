import type { Entity, Placed, State } from "tickbox-client";
import { ACCENT, FONT, BACKGROUND, playerColor } from "../common/palette.js";
import { formatValue, playerName, truncate } from "../common/format.js";
import type { Camera } from "./camera.js";
import { boundsOf, geometryOf } from "./geometry.js";

const MAX_LABELS = 120;
/** An entity smaller than this on the screen shows no state. */
const MIN_LABELLED_RADIUS_PX = 5;

/** A rectangle of the screen. */
type Box = Record<"left" | "right" | "top" | "bottom", number>;

interface Label {
  text: string;
  x: number;
  y: number;
  color: string;
  weight: number;
}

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
      (!entity.colliders || geometryOf(entity).radius * camera.zoom >= MIN_LABELLED_RADIUS_PX),
  );
  const taken = owned.slice(0, MAX_LABELS).map((body) => screenBox(camera, body));
  const labels = [...owned, ...others].slice(0, MAX_LABELS).flatMap((body) => {
    const box = screenBox(camera, body);
    const barHeight = drawHealth(context, body.entity, box);
    return labelsOf(body.entity, box, barHeight, state);
  });
  // Names first: a label that would cover a player or an earlier label is left out.
  for (const label of labels.sort((a, b) => b.weight - a.weight)) drawLabel(context, label, taken);
}

function labelsOf(entity: Entity, box: Box, barHeight: number, state: State): Label[] {
  const x = (box.left + box.right) / 2;
  const player = entity.owner && state.players.find((p) => p.entity === entity.id);
  const labels: Label[] = [];
  const above = (text: string, color: string) => {
    if (labels.some((label) => label.text === text)) return;
    labels.push({ text, color, x, y: box.top - 13 - 19 * labels.length, weight: 600 });
  };
  if (player) above(playerName(player), playerColor(player, state));
  if (entity.vars?.label !== undefined) above(formatValue(entity.vars.label), "#e4e9f7");
  const y = box.bottom + barHeight + 13;
  if (entity.state) labels.push({ text: entity.state, color: "#a9b4d6", x, y, weight: 400 });
  return labels;
}

function screenBox(camera: Camera, { entity, x, y, angle }: Placed): Box {
  const bounds = boundsOf({ ...entity, position: [x, y], angle });
  const edges = [camera.screenY(bounds.y), camera.screenY(bounds.y + bounds.height)];
  const [left, right] = [camera.screenX(bounds.x), camera.screenX(bounds.x + bounds.width)];
  return { left, right, top: Math.min(...edges), bottom: Math.max(...edges) };
}

function drawLabel(context: CanvasRenderingContext2D, label: Label, taken: Box[]): void {
  const { x, y, color, weight } = label;
  const text = truncate(label.text, 32);
  context.font = `${weight} 11px ${FONT}`;
  const width = context.measureText(text).width + 10;
  const [left, right, top, bottom] = [x - width / 2, x + width / 2, y - 8, y + 8];
  if (taken.some((b) => b.left < right && left < b.right && b.top < bottom && top < b.bottom))
    return;
  taken.push({ left, right, top, bottom });
  context.globalAlpha = 0.72;
  context.fillStyle = BACKGROUND;
  context.beginPath();
  context.roundRect(left, top, width, bottom - top, 6);
  context.fill();
  context.globalAlpha = 1;
  context.fillStyle = color;
  context.fillText(text, x, y + 0.5);
}

/** Returns the height that the bar took. */
function drawHealth(context: CanvasRenderingContext2D, { vars }: Entity, box: Box): number {
  const { health, max_health } = vars ?? {};
  if (typeof health !== "number" || typeof max_health !== "number" || max_health <= 0) return 0;
  const fraction = Math.min(1, Math.max(0, health / max_health));
  const [x, y] = [(box.left + box.right) / 2 - 15, box.bottom + 6];
  context.globalAlpha = 1;
  context.fillStyle = "#2e395e";
  context.fillRect(x, y, 30, 3);
  context.fillStyle = fraction > 0.35 ? "#4ade80" : "#fb7185";
  context.fillRect(x, y, 30 * fraction, 3);
  return 7;
}

/** Draws brackets at the corners of the selected entity. */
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
