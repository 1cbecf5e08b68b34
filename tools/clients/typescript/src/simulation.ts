import { TickboxError } from "./errors.js";
import type { GameEvent, Input, Json, Snapshot, Vars } from "./protocol.js";
import { moduleUrl } from "./module-url.js";
import { compileBytes, Instance } from "./instance.js";
import { type Platform, WEB } from "./platform.js";

/** A game's files by their paths. `main` is the path of the game file. */
export interface GameFiles {
  main: string;
  files: Readonly<Record<string, string | ArrayBuffer | ArrayBufferView>>;
}

export interface SimulationOptions {
  /** From 0 to 2^64 - 1. Default: the game's own. */
  seed?: number | bigint;
  /** The WebAssembly module, or where it is. Default: the one in this package. */
  module?: URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;
}

/** A command as in an input log. A `tick`, if there is one, must be that of the step. */
export type Command = { tick?: number } & (
  | { type: "join"; player: number; name?: string; vars?: Vars }
  | { type: "leave" | "disconnect" | "reconnect"; player: number }
  | { type: "input"; player: number; input: Input; seen?: number }
  | { type: "message"; player: number; name: string; data?: Json }
  | { type: "do"; lua: string | readonly string[] }
);

/** What a script printed, or a warning about what it did. */
export interface LogLine {
  type: "print" | "warning";
  tick: number;
  message: string;
  where: string;
}

/** A command that could not apply. `command` counts the step's commands from 1. */
export interface Refusal {
  type: "error";
  tick: number;
  code: "refused";
  command: number;
  message: string;
}

/** The entities of a snapshot, in id order. */
export interface Poses {
  ids: Uint32Array;
  /** Three numbers for each id: x, y and the angle in radians. */
  values: Float32Array;
}

/** A moment of one simulation. Its memory is freed by `dispose`, or when it is collected. */
export interface Mark {
  dispose(): void;
}

const MAX_RUN_TICKS = 2 ** 32 - 1;

const encoder = new TextEncoder();
const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** One match, run in this process by the server's own code. It gives the server's hashes. */
export class Simulation {
  protected static readonly platform: Platform = WEB;

  /** The handle of each live mark. */
  private readonly marks = new WeakMap<Mark, number>();
  private readonly droppedMarks = new FinalizationRegistry<number>((mark) => this.freeMark(mark));

  protected constructor(
    private readonly wasm: Instance,
    private readonly handle: number,
  ) {}

  /** Tick 0 of a game, which is given by its files or, in Node, by the path of its game file. */
  static async load(game: string | GameFiles, options: SimulationOptions = {}) {
    const { platform } = this;
    const seed = options.seed === undefined ? undefined : checkedSeed(options.seed);
    const source = typeof game === "string" ? platform.modulePath(game) : game;
    // With an instance to itself, a simulation is collected like any object, and fails alone.
    const wasm = await Instance.open(await compile(platform, options.module), platform.system);
    if (typeof source === "string") wasm.call("game_from_file", 1, wasm.lendString(source));
    else readFiles(wasm, source);
    const definition = wasm.uint32();
    const seedAddress = seed === undefined ? 0 : wasm.lend(BigUint64Array.of(seed));
    wasm.call("simulation_new", 1, definition, seedAddress);
    const simulation = new this(wasm, wasm.uint32());
    wasm.invoke("tickbox_game_free", definition);
    return simulation;
  }

  get tick(): number {
    this.wasm.call("tick", 1, this.handle);
    return Number(this.wasm.uint64());
  }

  /** The hash of all state that can affect later ticks, as a snapshot shows it. */
  get hash(): string {
    this.wasm.call("hash", 1, this.handle);
    return this.wasm.uint64().toString(16).padStart(16, "0");
  }

  get ended(): boolean {
    this.wasm.call("ended", 1, this.handle);
    return this.wasm.uint32() !== 0;
  }

  /** Advances one tick and returns its events. Once the match has ended, it does nothing. */
  step(commands: readonly Command[] = []): (GameEvent | LogLine | Refusal)[] {
    const lines = encoder.encode(commands.map((command) => JSON.stringify(command)).join("\n"));
    this.wasm.call("step", 0, this.handle, this.wasm.lend(lines), lines.length);
    return this.events();
  }

  /** Advances that many ticks with no commands, or until the match ends. */
  run(ticks: number): void {
    if (!Number.isInteger(ticks) || ticks < 0 || ticks > MAX_RUN_TICKS) {
      throw new TickboxError("bad_argument", `cannot run ${ticks} ticks`);
    }
    this.wasm.call("run", 0, this.handle, ticks);
  }

  /** The events of the last tick, which may be tick 0. There are none after going back. */
  events(): (GameEvent | LogLine | Refusal)[] {
    this.wasm.call("events", 2, this.handle);
    const lines = this.wasm.text().split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line) as GameEvent | LogLine | Refusal);
  }

  /** Includes private vars. */
  snapshot(): Snapshot {
    this.wasm.call("snapshot", 2, this.handle);
    return JSON.parse(this.wasm.text()) as Snapshot;
  }

  /** Much quicker than a snapshot. The arrays are the caller's to keep. */
  poses(): Poses {
    const { wasm } = this;
    wasm.call("poses", 3, this.handle);
    const count = wasm.uint32(2);
    return {
      ids: new Uint32Array(wasm.copy(0, count * Uint32Array.BYTES_PER_ELEMENT)),
      values: new Float32Array(wasm.copy(1, count * 3 * Float32Array.BYTES_PER_ELEMENT)),
    };
  }

  /** Keeps the present state in memory. Given an earlier mark, it reuses and returns that one. */
  mark(into: Mark = this.newMark()): Mark {
    this.wasm.call("set_mark", 0, this.handle, this.handleOf(into));
    return into;
  }

  /** Returns to a mark. Marks can be used again, in any order. */
  rewind(mark: Mark): void {
    this.wasm.call("rewind", 0, this.handle, this.handleOf(mark));
  }

  /** The whole state, as bytes that are the same on every machine. */
  save(): Uint8Array {
    this.wasm.call("save", 2, this.handle);
    return new Uint8Array(this.wasm.copy(0, this.wasm.uint32(1)));
  }

  /** Restores a state that any simulation of the same game saved. */
  restore(saved: ArrayBuffer | ArrayBufferView): void {
    const bytes = bytesOf(saved, "the saved state");
    this.wasm.call("restore", 0, this.handle, this.wasm.lend(bytes), bytes.byteLength);
  }

  /** Lets go of its memory, with that of its marks, even if they are still referred to. */
  dispose(): void {
    this.wasm.close(new TickboxError("disposed", "the simulation has been disposed of"));
  }

  private newMark(): Mark {
    this.wasm.call("mark_new", 1);
    const handle = this.wasm.uint32();
    const mark: Mark = {
      dispose: () => {
        if (!this.marks.delete(mark)) return;
        this.droppedMarks.unregister(mark);
        this.freeMark(handle);
      },
    };
    this.marks.set(mark, handle);
    this.droppedMarks.register(mark, handle, mark);
    return mark;
  }

  private freeMark(handle: number): void {
    if (this.wasm.isOpen) this.wasm.invoke("tickbox_mark_free", handle);
  }

  private handleOf(mark: Mark): number {
    const handle = this.marks.get(mark);
    if (handle !== undefined) return handle;
    throw new TickboxError("bad_argument", "the mark is of another simulation, or was disposed of");
  }
}

function checkedSeed(seed: number | bigint): bigint {
  const whole = typeof seed === "bigint" || Number.isSafeInteger(seed) ? BigInt(seed) : undefined;
  if (whole !== undefined && whole === BigInt.asUintN(64, whole)) return whole;
  const rule = "a whole number from 0 to 2^64 - 1, and a bigint from 2^53";
  throw new TickboxError("bad_argument", `the seed must be ${rule}, not ${seed}`);
}

function bytesOf(data: ArrayBuffer | ArrayBufferView, name: string): ArrayBufferView {
  if (ArrayBuffer.isView(data)) return data;
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TickboxError("bad_argument", `${name} must be bytes`);
}

function readFiles(wasm: Instance, { main, files }: GameFiles): void {
  if (!Object.hasOwn(files ?? {}, main)) {
    throw new TickboxError("bad_argument", `\`main\` must be a key of \`files\`, not ${main}`);
  }
  const paths = [main, ...Object.keys(files).filter((path) => path !== main)];
  const contents = paths.map((path) => {
    const file = files[path]!;
    return typeof file === "string" ? encoder.encode(file) : bytesOf(file, path);
  });
  const arrays = [
    paths.map((path) => wasm.lendString(path)),
    contents.map((bytes) => wasm.lend(bytes)),
    contents.map((bytes) => bytes.byteLength),
  ];
  const addresses = arrays.map((numbers) => wasm.lend(Uint32Array.from(numbers)));
  wasm.call("game_from_memory", 1, ...addresses, paths.length);
}

/** A module at a URL is read and compiled once. */
async function compile(
  platform: Platform,
  source: SimulationOptions["module"] = moduleUrl(),
): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (!(source instanceof URL)) return compileBytes(source);
  const { href } = source;
  const module = compiled.get(href) ?? platform.read(source).then(compileBytes);
  compiled.set(href, module);
  try {
    return await module;
  } catch (cause) {
    compiled.delete(href);
    throw new TickboxError("no_module", `${href} cannot be loaded: ${String(cause)}`);
  }
}
