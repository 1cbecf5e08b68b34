import { BODY_BYTES, type Core, type View, type ViewName } from "./core.js";
import type { Frame, Placed } from "./interpolation.js";
import type { Description, Entity, EntityRecord, TileChange, Vec2 } from "./protocol.js";
import { withTiles } from "./tiles.js";
import type { State } from "./world.js";

// Where the fields of a `tickbox_body` start.
const [ID, KEY, FLAGS, STATUS, DESCRIPTION] = [0, 4, 8, 12, 16];
const [X, Y, ANGLE] = [24, 32, 40];
const [POSITION_X, POSITION_Y, RECORD_ANGLE] = [48, 56, 64];
const [VELOCITY_X, VELOCITY_Y, SPIN] = [72, 80, 88];
// Its flags.
const PREDICTED = 1;
const STATIC = 2;

// Stand-ins. A copy of an object is much quicker to make if it gains no field.
const POSE = { position: [0, 0], angle: 0 } as const;
const MOTION = { ...POSE, velocity: [0, 0], angular_velocity: 0 } as const;

/** An entity, and the texts that it was made of. */
interface Known {
  entity: Entity;
  statusVersion: number;
  descriptionVersion: number;
  description: Description;
  /** Its status and description together, with a stand-in for its motion. */
  still: Entity;
}

/** The entities of one of a view's two lists. It parses and builds only what has changed. */
class EntityList {
  /** In id order. */
  known: Known[] = [];
  entities: ReadonlyMap<number, Entity> = new Map();

  constructor(
    private readonly core: Core,
    private readonly view: ViewName,
  ) {}

  /** `first` is the index of its first body's texts. */
  update(bodies: DataView, first: number): void {
    const before = this.known;
    const count = bodies.byteLength / BODY_BYTES;
    let changed = count !== before.length;
    this.known = [];
    for (let index = 0, next = 0; index < count; ++index) {
      const at = index * BODY_BYTES;
      const id = bodies.getUint32(at + ID, true);
      while (next < before.length && before[next]!.entity.id < id) ++next;
      const old = before[next]?.entity.id === id ? before[next] : undefined;
      const oldEntity = old?.entity;
      const known = this.withTexts(old, bodies, at, first + index);
      if (known !== old || hasMoved(known.entity, bodies, at)) {
        known.entity = withMotion(known.still, bodies, at);
      }
      changed ||= known.entity !== oldEntity;
      this.known.push(known);
    }
    if (!changed) return;
    const entities = (this.entities = new Map<number, Entity>());
    for (const { entity } of this.known) entities.set(entity.id, entity);
  }

  private withTexts(old: Known | undefined, bodies: DataView, at: number, index: number): Known {
    const statusVersion = bodies.getUint32(at + STATUS, true);
    const descriptionVersion = bodies.getUint32(at + DESCRIPTION, true);
    const described = old?.descriptionVersion === descriptionVersion;
    if (described && old.statusVersion === statusVersion) return old;
    const { core, view } = this;
    const description = described
      ? old.description
      : core.read<Description>(view, "description", index);
    const status = core.read<EntityRecord>(view, "status", index);
    const motion = bodies.getUint32(at + FLAGS, true) & STATIC ? POSE : MOTION;
    const still = Object.assign(status, motion, description);
    return { entity: still, statusVersion, descriptionVersion, description, still };
  }
}

function hasMoved(entity: Entity, bodies: DataView, at: number): boolean {
  const { position, angle, velocity, angular_velocity } = entity;
  return (
    position[0] !== bodies.getFloat64(at + POSITION_X, true) ||
    position[1] !== bodies.getFloat64(at + POSITION_Y, true) ||
    angle !== bodies.getFloat64(at + RECORD_ANGLE, true) ||
    (velocity !== undefined &&
      (velocity[0] !== bodies.getFloat64(at + VELOCITY_X, true) ||
        velocity[1] !== bodies.getFloat64(at + VELOCITY_Y, true) ||
        angular_velocity !== bodies.getFloat64(at + SPIN, true)))
  );
}

function withMotion(still: Entity, bodies: DataView, at: number): Entity {
  const entity = { ...still };
  entity.position = pairAt(bodies, at + POSITION_X);
  entity.angle = bodies.getFloat64(at + RECORD_ANGLE, true);
  if (!still.velocity) return entity;
  entity.velocity = pairAt(bodies, at + VELOCITY_X);
  entity.angular_velocity = bodies.getFloat64(at + SPIN, true);
  return entity;
}

function pairAt(bodies: DataView, at: number): Vec2 {
  return [bodies.getFloat64(at, true), bodies.getFloat64(at + 8, true)];
}

/** Turns one of the core's views into immutable states, which share all that has not changed. */
export class CoreView {
  private readonly bodies: EntityList;
  private readonly scenery: EntityList;
  private last: { state: State; versions: View["versions"] } | undefined;

  constructor(
    private readonly core: Core,
    private readonly name: ViewName,
  ) {
    this.bodies = new EntityList(core, name);
    this.scenery = new EntityList(core, name);
  }

  state(): State {
    return this.stateOf(this.core.view(this.name, 0));
  }

  frame(now: number): Frame {
    const view = this.core.view(this.name, now);
    const state = this.stateOf(view);
    const list = view.bodies;
    const bodies = this.bodies.known.map(({ entity }, index): Placed => {
      const at = index * BODY_BYTES;
      return {
        entity,
        key: list.getUint32(at + KEY, true),
        predicted: (list.getUint32(at + FLAGS, true) & PREDICTED) !== 0,
        x: list.getFloat64(at + X, true),
        y: list.getFloat64(at + Y, true),
        angle: list.getFloat64(at + ANGLE, true),
      };
    });
    const own = view.own ? bodies.find(({ entity }) => entity.id === view.own) : undefined;
    return { tick: view.tick, state, bodies, own };
  }

  private stateOf({ stateTick: tick, hash, versions, bodies, scenery }: View): State {
    const { core, name, last } = this;
    const kept = (part: keyof typeof versions) =>
      last?.versions[part] === versions[part] ? last.state : undefined;
    this.bodies.update(bodies, 0);
    if (!kept("scenery")) this.scenery.update(scenery, bodies.byteLength / BODY_BYTES);
    const fresh: State = {
      tick,
      hash,
      match: kept("match")?.match ?? core.read(name, "match"),
      players: kept("players")?.players ?? core.read(name, "players"),
      entities: this.bodies.entities,
      scenery: this.scenery.entities,
      tiles:
        kept("tiles")?.tiles ??
        withTiles([], core.read<{ tiles?: TileChange[] }>(name, "tiles").tiles),
    };
    const parts = Object.keys(fresh) as (keyof State)[];
    const state = last && parts.every((p) => last.state[p] === fresh[p]) ? last.state : fresh;
    this.last = { state, versions };
    return state;
  }
}
