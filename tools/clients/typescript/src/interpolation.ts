import type { Entity } from "./protocol.js";
import { entityOf, type State } from "./world.js";

export interface Pose {
  x: number;
  y: number;
  angle: number;
}

/** An entity, and where to draw it. */
export interface Placed extends Pose {
  entity: Entity;
  /** The entity's id, but for a predicted spawn, whose key lasts when its id changes. */
  key: number;
  /** Whether it is drawn from a prediction, and not between two confirmed states. */
  predicted: boolean;
}

/** What to draw at one moment. */
export interface Frame {
  /** The time at which other players are drawn, in ticks. It may be fractional. */
  tick: number;
  /** The last state at or before `tick`, or the predicted one if rules are predicted. */
  state: State;
  /** Every entity but the scenery. */
  bodies: Placed[];
  /** The player's entity, which is also in `bodies`. */
  own?: Placed;
}

/** The shortest turn from one angle to another. */
function turn(from: number, to: number): number {
  const change = to - from;
  return change - 2 * Math.PI * Math.round(change / (2 * Math.PI));
}

/** Blends two states. An entity that teleports or despawns keeps its pose from the first. */
function interpolate(from: State, to: State, tick: number): Frame {
  const alpha = to.tick > from.tick ? (tick - from.tick) / (to.tick - from.tick) : 0;
  const bodies: Placed[] = [];
  for (const entity of from.entities.values()) {
    const next = alpha > 0 ? to.entities.get(entity.id) : undefined;
    const end = next && next.teleports === entity.teleports ? next : entity;
    const { position, angle } = entity;
    bodies.push({
      entity,
      key: entity.id,
      predicted: false,
      x: position[0] + (end.position[0] - position[0]) * alpha,
      y: position[1] + (end.position[1] - position[1]) * alpha,
      angle: angle + turn(angle, end.angle) * alpha,
    });
  }
  return { tick, state: from, bodies };
}

/**
 * The frame at `tick`, or at the nearer end of `states`, which are in order and not empty. Its `own`
 * is the entity of `player`.
 */
export function frameAt(
  states: readonly State[],
  tick: number,
  player: number | null = null,
): Frame {
  const after = states.findIndex((state) => state.tick > tick);
  const to = states.at(after);
  const from = after > 0 ? states[after - 1] : to;
  if (!from || !to) throw new RangeError("there is no state to draw");
  const frame = interpolate(from, to, from === to ? from.tick : tick);
  const own = entityOf(from, player);
  frame.own = own && frame.bodies.find(({ entity }) => entity === own);
  return frame;
}
