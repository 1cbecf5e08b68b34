// The client of tickbox_client.h, in an instance of the WebAssembly module.

import { compileBytes, Instance } from "./instance.js";
import { WEB } from "./platform.js";
import type { Join } from "./protocol.js";
import { serverFileUrl } from "./socket.js";

const LOAD_TIMEOUT_MS = 20_000;
const VIEW_BYTES = 56;
export const BODY_BYTES = 96;

// In the order of the header's enums.
const ORDERS = ["keep", "open", "close", "again"] as const;
const VIEWS = ["state", "frame"] as const;
const PARTS = ["match", "players", "tiles", "status", "description"] as const;

export type ViewName = (typeof VIEWS)[number];
export type TextPart = (typeof PARTS)[number];

/** A `tickbox_view` and its lists, which are the module's own memory and last until it next works. */
export interface View {
  tick: number;
  stateTick: number;
  hash: string;
  own: number;
  versions: Record<"scenery" | "match" | "players" | "tiles", number>;
  bodies: DataView;
  scenery: DataView;
}

const encoder = new TextEncoder();

/** Each method throws a TickboxError if the module reports one, or traps. */
export class Core {
  private readonly handle: number;
  private readonly header: number;
  /** The time spent in the module since the last update. */
  private busyMs = 0;

  private constructor(
    private readonly wasm: Instance,
    options: object,
  ) {
    this.header = wasm.invoke("malloc", VIEW_BYTES);
    wasm.call("client_new", 1, ...this.lend(JSON.stringify(options)));
    this.handle = wasm.uint32();
    this.update();
  }

  /**
   * Returns a client that has asked for its first socket. `source` is the module, or the URL of the
   * WebSocket of a server that has it.
   */
  static async load(source: BufferSource | string, join: Join, reconnectMs: number): Promise<Core> {
    const module = await compileBytes(typeof source === "string" ? await download(source) : source);
    if (!WebAssembly.Module.exports(module).some(({ name }) => name === "tickbox_client_new")) {
      throw new Error("the module is of an older tickbox, and has no client in it");
    }
    const reconnect_ms = Math.min(reconnectMs, Number.MAX_SAFE_INTEGER); // JSON has no infinity
    return new Core(await Instance.open(module, WEB.system), { ...join, reconnect_ms });
  }

  opened(): void {
    this.call("client_opened", 0);
  }

  received(line: string): void {
    this.call("client_received", 0, ...this.lend(`${line}\n`), performance.now());
  }

  closed(): void {
    this.call("client_closed", 0);
  }

  update(): (typeof ORDERS)[number] {
    const { busyMs } = this;
    this.busyMs = 0;
    this.call("client_update", 1, performance.now(), busyMs);
    return ORDERS[this.wasm.uint32()] ?? "keep";
  }

  /** Returns an input's `seq`. */
  request(request: object): number {
    this.call("client_request", 1, ...this.lend(JSON.stringify(request)), performance.now());
    return Number(this.wasm.uint64());
  }

  takeLines(kind: "outgoing" | "notices"): string[] {
    this.call(`client_${kind}`, 2);
    return this.wasm.text().split("\n").slice(0, -1);
  }

  view(name: ViewName, now: number): View {
    const { wasm } = this;
    this.call("client_view", 2, VIEWS.indexOf(name), now, this.header);
    const header = wasm.memoryAt(this.header, VIEW_BYTES);
    const word = (offset: number) => header.getUint32(offset, true);
    return {
      tick: header.getFloat64(0, true),
      stateTick: Number(header.getBigInt64(8, true)),
      hash: header.getBigUint64(16, true).toString(16).padStart(16, "0"),
      own: word(24),
      versions: { scenery: word(36), match: word(40), players: word(44), tiles: word(48) },
      bodies: wasm.memoryAt(wasm.uint32(0), word(28) * BODY_BYTES),
      scenery: wasm.memoryAt(wasm.uint32(1), word(32) * BODY_BYTES),
    };
  }

  /** `index` counts a view's bodies, and goes on through its scenery. */
  read<Part>(name: ViewName, part: TextPart, index = 0): Part {
    this.wasm.call("client_text", 2, this.handle, VIEWS.indexOf(name), PARTS.indexOf(part), index);
    return JSON.parse(this.wasm.text()) as Part;
  }

  private lend(text: string): [address: number, size: number] {
    const bytes = encoder.encode(text);
    return [this.wasm.lend(bytes), bytes.length];
  }

  private call(...[name, results, ...numbers]: Parameters<Instance["call"]>): void {
    const start = performance.now();
    this.wasm.call(name, results, this.handle, ...numbers);
    this.busyMs += performance.now() - start;
  }
}

async function download(socketUrl: string): Promise<ArrayBuffer> {
  const url = serverFileUrl(socketUrl, "predictor.wasm");
  const response = await fetch(url, { signal: AbortSignal.timeout(LOAD_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url.href} answered ${response.status}`);
  return response.arrayBuffer();
}
