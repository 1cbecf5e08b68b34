import type {
  Description,
  Entity,
  EntityRecord,
  Match,
  Player,
  Row,
  Snapshot,
  SnapshotForm,
  Vars,
} from "./protocol.js";
import { type ChangedLayer, withTiles } from "./tiles.js";

/** The world at one tick. It is immutable, and shares its unchanged parts with the next state. */
export interface State {
  readonly tick: number;
  readonly hash: string;
  readonly match: Match;
  readonly players: readonly Player[];
  /** By id, in id order, without the scenery. */
  readonly entities: ReadonlyMap<number, Entity>;
  readonly scenery: ReadonlyMap<number, Entity>;
  /** What rules have changed in the maps' tile layers. */
  readonly tiles: readonly ChangedLayer[];
}

const DESCRIPTION_FIELDS: readonly (keyof Description)[] = [
  "body",
  "colliders",
  "scenery",
  "tags",
  "machine",
  "controller",
  "mass",
  "fixed_rotation",
  "linear_damping",
  "angular_damping",
  "gravity_scale",
  "step_height",
];

const EMPTY: State = {
  tick: 0,
  hash: "",
  match: { score: 0, vars: {} },
  players: [],
  entities: new Map(),
  scenery: new Map(),
  tiles: [],
};

/** Rebuilds the state from the snapshots of one connection. */
export class World {
  state = EMPTY;
  private readonly rows = new Map<number, { row: Row; tick: number }>();

  constructor(
    private readonly form: SnapshotForm,
    private readonly tickRate: number,
  ) {}

  apply(snapshot: Snapshot): State {
    if (snapshot.keyframe) this.rows.clear();
    const old = snapshot.keyframe ? EMPTY : this.state;
    const { tick, hash, removed = [] } = snapshot;
    const match = withKeptVars(snapshot.match ?? old.match, () => old.match);
    const players =
      snapshot.players?.map((player) =>
        withKeptVars(player, () => old.players.find(({ id }) => id === player.id)),
      ) ?? old.players;
    const entities = new Map(this.form === "full" ? [] : old.entities);
    let scenery: Map<number, Entity> | undefined;
    const forget = (id: number) => {
      if (old.scenery.has(id)) (scenery ??= new Map(old.scenery)).delete(id);
      this.rows.delete(id);
    };

    for (const id of removed) {
      forget(id);
      entities.delete(id);
    }
    for (const record of snapshot.entities) {
      const { id } = record;
      const previous = old.entities.get(id) ?? old.scenery.get(id);
      const whole = withKeptVars(record, () => previous);
      const entity = withDescription(whole, previous);
      forget(id);
      if (entity.scenery) {
        entities.delete(id);
        (scenery ??= new Map(old.scenery)).set(id, entity);
      } else {
        entities.set(id, entity);
      }
    }
    for (const row of snapshot.moving ?? []) {
      this.rows.set(row[0], { row, tick: tick - (row[7] ?? 0) });
    }
    this.extrapolate(entities, tick);
    scenery &&= inIdOrder(scenery);
    const rest = { entities: inIdOrder(entities), scenery: scenery ?? old.scenery };
    const tiles = withTiles(snapshot.tiles_reset ? [] : old.tiles, snapshot.tiles);
    return (this.state = { tick, hash, match, players, ...rest, tiles });
  }

  private extrapolate(entities: Map<number, Entity>, now: number): void {
    for (const [id, { row, tick }] of this.rows) {
      const entity = entities.get(id);
      if (!entity) continue;
      const [, x = 0, y = 0, vx = 0, vy = 0, angle = 0, spin = 0] = row;
      const seconds = (now - tick) / this.tickRate;
      // V8 copies an object much more slowly if the same literal also sets fields.
      const moved = { ...entity };
      moved.position = [x + vx * seconds, y + vy * seconds];
      moved.angle = angle + spin * seconds;
      moved.velocity = [vx, vy];
      moved.angular_velocity = spin;
      entities.set(id, moved);
    }
  }
}

/** Fills in the large vars that the server has left out, since they have not changed. */
function withKeptVars<T extends { vars?: Vars }>(
  record: T,
  previous: () => { vars?: Vars } | undefined,
): T {
  if (!("kept_vars" in record)) return record;
  const { kept_vars: keys, ...rest } = record as T & { kept_vars: string[] };
  const before = previous()?.vars ?? {};
  const kept = Object.fromEntries(keys.map((key) => [key, before[key]]));
  return { ...rest, vars: { ...record.vars, ...kept } } as unknown as T;
}

/** Completes a record that has no description with the entity's previous one. */
function withDescription(record: EntityRecord, previous: Entity | undefined): Entity {
  if (record.body !== undefined) return record as Entity;
  if (!previous) throw new Error(`the server never described entity ${record.id}`);
  const entity: Record<string, unknown> = { ...record };
  for (const field of DESCRIPTION_FIELDS) {
    if (previous[field] !== undefined) entity[field] = previous[field];
  }
  return entity as Entity;
}

function inIdOrder(entities: Map<number, Entity>): Map<number, Entity> {
  let last = 0;
  for (const id of entities.keys()) {
    if (id < last) return new Map([...entities].sort(([a], [b]) => a - b));
    last = id;
  }
  return entities;
}

/** The entity that a player steers, if it has one. */
export function entityOf(state: State, player: number | null): Entity | undefined {
  return state.entities.get(state.players.find(({ id }) => id === player)?.entity ?? 0);
}
