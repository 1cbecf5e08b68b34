import type { InputLog } from "./inputs.js";
import { extrapolate, type Placed, type Pose, poseOf, turn } from "./interpolation.js";
import { isSimulating } from "./machines.js";
import { blocks, obstaclesNear, radiusOf } from "./obstacles.js";
import type { Leg, Physics, TickInput } from "./physics.js";
import type { Entity, Input, InputValue, Welcome } from "./protocol.js";
import { entityOf, type State } from "./world.js";

/** A correction is shown as a glide that covers about two thirds of it in this time. */
const SMOOTHING_MS = 80;
const RUN_UP_LEGS = 2;

/** By how much news from the server moved the predicted entity. */
export interface Correction {
  tick: number;
  /** In the game's units. */
  distance: number;
}

/** The player's entity at each tick from a state on, and what may carry it. */
interface Forecast extends Leg {
  state: State;
  inputVersion: number;
  runUp: Leg[];
  path: Pose[];
  carriers: Entity[];
}

/**
 * Runs the player's entity ahead of the server, from the latest state through the inputs that the
 * state lacks. Each forecast starts afresh, so no error outlives the next snapshot.
 */
export class Predictor {
  private forecast: Forecast | undefined;
  private shownTick = 0;
  private shownAt = 0;
  /** By entity, how far from its forecast it is still drawn. */
  private offsets = new Map<number, Pose>();

  constructor(
    private readonly physics: Physics,
    private readonly welcome: Welcome,
    private readonly inputs: InputLog,
    private readonly report: (correction: Correction) => void,
  ) {}

  /**
   * Where to draw the player's entity at `tick`, and then the kinematic bodies that block it, which
   * must be drawn at the same moment. Empty if there is nothing to predict.
   */
  predict(state: State, tick: number, now: number): Placed[] {
    const own = entityOf(state, this.welcome.player);
    if (!own?.controller || !isSimulating(this.welcome, state)) {
      this.forecast = undefined;
      this.offsets.clear();
      return [];
    }
    const forecast = this.update(state, own, Math.max(1, Math.floor(tick) + 1 - state.tick));
    const kept = Math.exp((this.shownAt - now) / SMOOTHING_MS);
    this.shownTick = Math.floor(tick);
    this.shownAt = now;
    return this.sample(forecast, tick).map((placed) => {
      const offset = this.offsets.get(placed.entity.id);
      if (!offset) return placed;
      placed.x += offset.x *= kept;
      placed.y += offset.y *= kept;
      placed.angle += offset.angle *= kept;
      return placed;
    });
  }

  private update(state: State, own: Entity, ticks: number): Forecast {
    const old = this.forecast;
    const inputVersion = this.inputs.version;
    if (old?.state === state && old.inputVersion === inputVersion && ticks < old.path.length) {
      return old;
    }
    const carriers = [...state.entities.values()].filter(
      (entity) => entity.body === "kinematic" && !entity.owner && blocks(entity, own),
    );
    const leg = { own, inputs: tickInputs(this.inputs, state.tick, ticks) };
    const runUp = old ? runUpTo(state, own, old) : [];
    const path = this.run(state, runUp, leg);
    const forecast = { ...leg, state, inputVersion, runUp, path, carriers };
    if (old && this.shownTick >= state.tick) this.reconcile(old, forecast);
    return (this.forecast = forecast);
  }

  /** Only what is near takes part. If the entity gets farther than that, it is run again. */
  private run(state: State, runUp: Leg[], leg: Leg): Pose[] {
    const { tick_rate, units_per_meter } = this.welcome;
    const { own, inputs } = leg;
    const runUpSeconds = runUp.reduce((sum, past) => sum + past.inputs.length, 0) / tick_rate;
    const start = poseOf(own);
    const seconds = inputs.length / tick_rate;
    let reach = 3 * units_per_meter + 2 * Math.hypot(...(own.velocity ?? [0, 0])) * seconds;
    for (;;) {
      const near = obstaclesNear(state, own, reach + 2 * radiusOf(own), seconds);
      const obstacles = near.map((obstacle) => rewound(obstacle, runUpSeconds));
      const path = [start, ...this.physics.run(this.welcome, obstacles, runUp, leg)];
      const farthest = Math.max(...path.map(({ x, y }) => Math.hypot(x - start.x, y - start.y)));
      if (!(farthest > reach)) return path;
      reach = 2 * farthest;
    }
  }

  /** Compares them at the tick last shown, which no input made since then can have changed. */
  private reconcile(old: Forecast, fresh: Forecast): void {
    const tick = this.shownTick;
    const before = new Map(this.sample(old, tick).map((placed) => [placed.entity.id, placed]));
    const offsets = new Map<number, Pose>();
    for (const { entity, x, y, angle } of this.sample(fresh, tick)) {
      const was = before.get(entity.id);
      if (!was || was.entity.teleports !== entity.teleports) continue;
      const offset = this.offsets.get(entity.id) ?? { x: 0, y: 0, angle: 0 };
      offset.x += was.x - x;
      offset.y += was.y - y;
      offset.angle += turn(angle, was.angle);
      offsets.set(entity.id, offset);
      const distance = Math.hypot(was.x - x, was.y - y);
      const news = fresh.state !== old.state || distance > 0;
      if (entity === fresh.own && news) this.report({ tick, distance });
    }
    this.offsets = offsets;
  }

  private sample({ state, own, path, carriers }: Forecast, tick: number): Placed[] {
    const ticks = Math.max(0, Math.min(tick - state.tick, path.length - 1));
    const from = path[Math.floor(ticks)] ?? poseOf(own);
    const to = path[Math.ceil(ticks)] ?? from;
    const share = ticks % 1;
    const x = from.x + (to.x - from.x) * share;
    const y = from.y + (to.y - from.y) * share;
    const angle = from.angle + turn(from.angle, to.angle) * share;
    const seconds = ticks / this.welcome.tick_rate;
    return [{ entity: own, x, y, angle }, ...carriers.map((body) => extrapolate(body, seconds))];
  }
}

/**
 * The solver starts each tick from the last one's contact impulses, which no snapshot has. A dynamic
 * body gets them back by running the last few ticks again.
 */
function runUpTo(state: State, own: Entity, old: Forecast): Leg[] {
  const ticks = state.tick - old.state.tick;
  const continues = own.id === old.own.id && own.teleports === old.own.teleports;
  if (own.body !== "dynamic" || !continues || ticks > old.inputs.length) return [];
  if (ticks === 0) return old.runUp;
  return [...old.runUp, { own: old.own, inputs: old.inputs.slice(0, ticks) }].slice(-RUN_UP_LEGS);
}

function rewound(obstacle: Entity, seconds: number): Entity {
  if (obstacle.body === "static") return obstacle;
  const { x, y, angle } = extrapolate(obstacle, -seconds);
  return { ...obstacle, position: [x, y], angle };
}

/** The inputs of the ticks after `base`. One that is overdue counts for the first of them. */
function tickInputs({ held, unsettled }: InputLog, base: number, count: number): TickInput[] {
  const values: Input = { ...held };
  return Array.from({ length: count }, (_, index) => {
    const pressed = new Set<string>();
    for (const { message, appliedAt } of unsettled) {
      if (Math.max(appliedAt ?? message.tick ?? 0, base + 1) !== base + 1 + index) continue;
      for (const [name, value] of Object.entries(message.input)) {
        if (value === true && !values[name]) pressed.add(name);
        values[name] = value;
      }
    }
    return {
      move: clamped(values.move),
      jump: pressed.has("jump"),
      drop: pressed.has("drop"),
      throttle: clamped(values.throttle)[0],
      steer: clamped(values.steer)[0],
      drift: values.drift === true,
    };
  });
}

/** An axis is a vector along x. */
function clamped(value: InputValue = 0): [number, number] {
  const [x, y] = typeof value === "object" ? value : [Number(value), 0];
  const length = Math.max(1, Math.hypot(x, y));
  return [x / length, y / length];
}
