import type { Collider, Placed, State, Welcome } from "tickbox-client";
import { html, byId, patchChildren, swatch } from "../common/dom.js";
import type { Palette } from "../common/palette.js";
import { entityName, formatFields, formatValue } from "../common/format.js";
import { drawMachine } from "./state-diagram.js";

const MAX_ROWS = 60;
const SHAPES = ["box", "circle", "capsule", "polygon", "chain"] as const;

function fields(values: object): HTMLElement {
  const rows = Object.entries(values).filter(([, value]) => value !== undefined);
  const cells = rows
    .slice(0, MAX_ROWS)
    .flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, formatValue(value))]);
  return html("dl", { class: "fields" }, ...cells);
}

function group(title: string, values: object | undefined): HTMLElement | undefined {
  if (!values || Object.keys(values).length === 0) return undefined;
  return html("div", {}, html("h3", {}, title), fields(values));
}

function describeCollider(collider: Collider, welcome: Welcome): string {
  const shape = SHAPES.find((name) => collider[name] !== undefined) ?? "box";
  const points = collider.polygon ?? collider.chain;
  const layers = welcome.layers.filter((_, index) => (collider.layer ?? 1) & (1 << index));
  return [
    collider.name,
    points ? `${shape} of ${points.length} points` : formatFields({ [shape]: collider[shape] }),
    collider.enabled === false && "disabled",
    collider.sensor && "sensor",
    collider.one_way && "one way",
    ...layers.map(({ name }) => name),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function showEntity(
  placed: Placed | undefined,
  touching: string[],
  welcome: Welcome,
  palette: Palette,
): void {
  if (!placed) {
    patchChildren(byId("entity"), html("p", { class: "muted" }, "Click an entity to inspect it."));
    return;
  }
  const { entity, key } = placed;
  const { prefab, body, position, angle, velocity, blocked, grounded, drifting } = entity;
  const colliders = entity.colliders?.map((collider) => describeCollider(collider, welcome));
  patchChildren(
    byId("entity"),
    html(
      "h2",
      { class: "row" },
      swatch(palette.of(entity, key)),
      entityName(entity),
      html("span", { class: "muted" }, `id ${entity.id}`),
      html("span", { class: "pill" }, entity.state),
    ),
    drawMachine(welcome.machines[entity.machine ?? -1], entity.state),
    fields({
      ...{ prefab, body, tags: entity.tags?.join(", "), controller: entity.controller?.type },
      ...{ position, angle, velocity, blocked, grounded, drifting },
      touching: touching.join(", ") || "nothing",
    }),
    group("Vars", entity.vars),
    group("Colliders", colliders),
  );
}

export function showMatch({ match }: State, welcome: Welcome): void {
  patchChildren(
    byId("match"),
    html("h2", { class: "row" }, "Match", html("span", { class: "pill" }, match.state)),
    drawMachine(welcome.machines[welcome.match_machine ?? -1], match.state),
    fields({ score: match.score }),
    group("Vars", match.vars),
  );
}
