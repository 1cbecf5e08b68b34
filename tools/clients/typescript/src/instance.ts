import { TickboxError } from "./errors.js";

/** The functions of tickbox_c.h and tickbox_client.h that return an error, without their prefix. */
type Fallible =
  | "game_from_file"
  | "game_from_memory"
  | "simulation_new"
  | "step"
  | "run"
  | "tick"
  | "hash"
  | "ended"
  | "events"
  | "snapshot"
  | "poses"
  | "save"
  | "restore"
  | "mark_new"
  | "set_mark"
  | "rewind"
  | `client_${"new" | "opened" | "received" | "closed" | "update" | "request"}`
  | `client_${"outgoing" | "notices" | "view" | "text"}`;

type Export =
  | `tickbox_${Fallible | "error_code" | "error_message" | `${"error" | "game" | "mark"}_free`}`
  | "_initialize"
  | "malloc"
  | "free"
  | "ran_out_of_memory";

type Exports = Record<Export, (...numbers: number[]) => number> & { memory: WebAssembly.Memory };

/** Implements WASI's functions, by name, on the memory that `memory` returns. */
export type System = (memory: () => WebAssembly.Memory) => Record<string, CallableFunction>;

const ERROR_CODES = ["", "bad_input", "bad_argument", "out_of_memory", "internal"];
const NOT_SUPPORTED = 52; // WASI's ENOSYS
const MAX_RESULTS = 3;
const RESULT_BYTES = 8;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function compileBytes(bytes: ArrayBuffer | ArrayBufferView): Promise<WebAssembly.Module> {
  return WebAssembly.compile(bytes as BufferSource);
}

/** Instantiates a module or a program. A function that `system` lacks reports that it does. */
export async function instantiate<T extends { memory: WebAssembly.Memory }>(
  module: WebAssembly.Module,
  system: System,
): Promise<T> {
  const functions = system(() => exports.memory);
  const imports: WebAssembly.Imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = functions[name] ?? (() => NOT_SUPPORTED);
  }
  const exports = (await WebAssembly.instantiate(module, imports)).exports as unknown as T;
  return exports;
}

/** Describes a trap, or the engine's own stack overflow. */
export function crash(exports: { ran_out_of_memory(): number }, cause: unknown): TickboxError {
  return exports.ran_out_of_memory()
    ? new TickboxError("out_of_memory", "the simulation ran out of memory")
    : new TickboxError("internal", `the simulation crashed: ${String(cause)}`);
}

/** The C API in an instance of the module. After a trap, it refuses every call. */
export class Instance {
  /** The running instance, or the reason why there is none. */
  private state: Exports | TickboxError;
  /** Where a call's results are written, RESULT_BYTES apart. */
  private readonly results: readonly number[];
  private readonly lent: number[] = [];

  private constructor(exports: Exports) {
    this.state = exports;
    this.invoke("_initialize");
    const start = this.invoke("malloc", MAX_RESULTS * RESULT_BYTES);
    this.results = Array.from({ length: MAX_RESULTS }, (_, index) => start + index * RESULT_BYTES);
  }

  static async open(module: WebAssembly.Module, system: System): Promise<Instance> {
    return new Instance(await instantiate<Exports>(module, system));
  }

  get isOpen(): boolean {
    return !(this.state instanceof TickboxError);
  }

  /** Lets go of all of its memory. */
  close(reason: TickboxError): void {
    this.state = reason;
  }

  invoke(name: Export, ...numbers: number[]): number {
    const exports = this.exports;
    try {
      return exports[name](...numbers);
    } catch (cause) {
      const reason = crash(exports, cause);
      this.close(reason);
      throw reason;
    }
  }

  /** Calls a function, with pointers for `results` results after `numbers`, or throws its error. */
  call(name: Fallible, results: number, ...numbers: number[]): void {
    const error = this.invoke(`tickbox_${name}`, ...numbers, ...this.results.slice(0, results));
    for (const address of this.lent.splice(0)) this.invoke("free", address);
    if (error === 0) return;
    const code = ERROR_CODES[this.invoke("tickbox_error_code", error)] ?? "internal";
    const start = this.invoke("tickbox_error_message", error);
    const message = decoder.decode(this.bytes.subarray(start, this.bytes.indexOf(0, start)));
    this.invoke("tickbox_error_free", error);
    throw new TickboxError(code, message);
  }

  /** Copies data into the instance for the next `call`, and returns its address. */
  lend(data: ArrayBufferView): number {
    const address = this.invoke("malloc", data.byteLength);
    if (address === 0) throw new TickboxError("out_of_memory", "the data is too large");
    this.lent.push(address);
    this.bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
    return address;
  }

  lendString(text: string): number {
    if (text.includes("\0")) throw new TickboxError("bad_argument", "a path has a zero byte");
    return this.lend(encoder.encode(`${text}\0`));
  }

  // These read the results of the last `call`.

  uint32(result = 0): number {
    return this.view.getUint32(this.results[result]!, true);
  }

  uint64(): bigint {
    return this.view.getBigUint64(this.results[0]!, true);
  }

  /** A copy of the bytes that a result points to. */
  copy(result: number, size: number): ArrayBuffer {
    const start = this.uint32(result);
    return this.bytes.slice(start, start + size).buffer;
  }

  /** The text that the first result points to, whose size is the second. */
  text(): string {
    const start = this.uint32(0);
    return decoder.decode(this.bytes.subarray(start, start + this.uint32(1)));
  }

  /** The memory itself. It becomes unusable when the memory grows. */
  memoryAt(address: number, size: number): DataView {
    return new DataView(this.exports.memory.buffer, address, size);
  }

  private get exports(): Exports {
    if (this.state instanceof TickboxError) throw this.state;
    return this.state;
  }

  // Views are not kept, because they become empty when the memory grows.

  private get bytes(): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer);
  }

  private get view(): DataView {
    return new DataView(this.exports.memory.buffer);
  }
}
