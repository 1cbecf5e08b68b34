import type { Pose } from "./interpolation.js";
import type { Collider, Entity, Vec2, Welcome } from "./protocol.js";
import { SHAPES } from "./shapes.js";
import { serverFileUrl } from "./socket.js";

const LOAD_TIMEOUT_MS = 20_000;
const MAX_NAME_BYTES = 64;

// In the order of the simulation's enums.
const BODIES = ["static", "kinematic", "dynamic", "character"];
const CONTROLLERS = ["top_down", "platformer", "car"];

/** What a controller reads in one tick. `jump` and `drop` are presses; `drift` is held. */
export interface TickInput {
  move: Vec2;
  jump: boolean;
  drop: boolean;
  throttle: number;
  steer: number;
  drift: boolean;
}

/** The predicted entity as a snapshot had it, and the inputs of the ticks after that. */
export interface Leg {
  own: Entity;
  inputs: TickInput[];
}

/** protocol/embed/wasm/predictor.cpp says what each takes. Undefined counts as false. */
type Call = (...numbers: (number | boolean | undefined)[]) => number;
type Exports = { memory: WebAssembly.Memory } & Record<
  | "_initialize"
  | "begin"
  | "add_point"
  | "add_collider"
  | "add_body"
  | "control"
  | "name_buffer"
  | "tune"
  | "place"
  | "remember"
  | "step",
  Call
>;

/** The server's own physics and controllers, compiled to WebAssembly. */
export class Physics {
  private constructor(private readonly wasm: Exports) {
    wasm._initialize();
  }

  /** `source` is predictor.wasm, or the URL of a server's WebSocket. */
  static async load(source: BufferSource | string): Promise<Physics> {
    const bytes = typeof source === "string" ? await download(source) : source;
    const module = await WebAssembly.compile(bytes);
    // It imports only the ways in which C++ gives up.
    const imports: WebAssembly.Imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (imports[from] ??= {})[name] = () => {
        throw new Error(`the predictor failed, calling ${name}`);
      };
    }
    return new Physics((await WebAssembly.instantiate(module, imports)).exports as Exports);
  }

  /** The pose after each tick of `leg`, among only `obstacles`. The legs of `runUp` go before it. */
  run(game: Welcome, obstacles: readonly Entity[], runUp: readonly Leg[], leg: Leg): Pose[] {
    this.wasm.begin(game.tick_rate, game.units_per_meter, ...game.gravity);
    for (const entity of [...obstacles, leg.own].sort((a, b) => a.id - b.id)) {
      this.addBody(entity);
      if (entity === leg.own) this.control(entity);
    }
    for (const earlier of runUp) this.runLeg(earlier);
    return this.runLeg(leg);
  }

  private runLeg({ own, inputs }: Leg): Pose[] {
    const { wasm } = this;
    const { velocity = [0, 0], angular_velocity = 0, controller_state: memory = {} } = own;
    wasm.place(...own.position, own.angle, ...velocity, angular_velocity);
    wasm.remember(
      ...[memory.started, memory.coyote_ticks, memory.buffer_ticks, memory.drifting],
      ...[memory.recovery_ticks, own.grounded, memory.dropping, memory.ground],
    );
    return inputs.map(({ move, jump, drop, throttle, steer, drift }) => {
      const address = wasm.step(...move, jump, drop, throttle, steer, drift);
      const [x = 0, y = 0, angle = 0] = new Float32Array(wasm.memory.buffer, address, 3);
      return { x, y, angle };
    });
  }

  private addBody(entity: Entity): void {
    const { id, body, position, angle, scale = 1, mass = 0, gravity_scale = 1 } = entity;
    const { fixed_rotation, linear_damping = 0, angular_damping = 0, step_height = 0 } = entity;
    const { velocity = [0, 0], angular_velocity = 0 } = body === "static" ? {} : entity;
    for (const collider of entity.colliders ?? []) {
      if (collider.enabled !== false) this.addCollider(collider);
    }
    this.wasm.add_body(
      ...[id, BODIES.indexOf(body), ...position, angle, ...velocity, angular_velocity],
      ...[scale, mass, fixed_rotation, linear_damping, angular_damping, gravity_scale],
      step_height,
    );
  }

  private addCollider(collider: Collider): void {
    const { box, circle, capsule, offset = [0, 0], angle = 0, sensor, one_way = [0, 0] } = collider;
    const { density = 1, friction = 0.6, restitution = 0, layer = 1, mask = ~0 } = collider;
    const shape = SHAPES.findIndex((name) => collider[name] !== undefined);
    const size = box ?? [0, capsule?.[0] ?? 0];
    for (const point of collider.polygon ?? collider.chain ?? []) this.wasm.add_point(...point);
    this.wasm.add_collider(
      ...[shape, ...size, circle ?? capsule?.[1] ?? 0, ...offset, angle, sensor, ...one_way],
      ...[density, friction, restitution, layer, mask, ...(collider.surface_velocity ?? [0, 0])],
    );
  }

  private control({ controller }: Entity): void {
    const { wasm } = this;
    const { type = "top_down", enabled = true, forward = [1, 0], ...numbers } = controller ?? {};
    wasm.control(CONTROLLERS.indexOf(type), enabled, ...forward);
    for (const [name, value] of Object.entries(numbers)) {
      const buffer = new Uint8Array(wasm.memory.buffer, wasm.name_buffer(), MAX_NAME_BYTES);
      const { written } = new TextEncoder().encodeInto(name, buffer);
      if (typeof value === "number") wasm.tune(written, value);
    }
  }
}

async function download(socketUrl: string): Promise<ArrayBuffer> {
  const url = serverFileUrl(socketUrl, "predictor.wasm");
  const response = await fetch(url, { signal: AbortSignal.timeout(LOAD_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url.href} answered ${response.status}`);
  return response.arrayBuffer();
}
