import { Emitter } from "./emitter.js";
import { TickboxError } from "./errors.js";
import { InputLog } from "./inputs.js";
import type { Frame } from "./interpolation.js";
import { Link } from "./link.js";
import { Physics } from "./physics.js";
import { type Correction, Predictor } from "./prediction.js";
import { Presenter } from "./presenter.js";
import type * as wire from "./protocol.js";
import { type OpenSocket, platformSockets, socketUrl } from "./socket.js";
import { entityOf, type State, World } from "./world.js";

const DEFAULT_RECONNECT_MS = 60_000;
const MAX_UNSENT_MESSAGES = 1000;

export interface ClientOptions extends wire.Join {
  /** For how long to try to get a lost connection back. Default: a minute. */
  reconnectMs?: number;
  /** The bytes of predictor.wasm, for `predict`. Default: the server's own. */
  predictor?: BufferSource;
  /** Makes the WebSockets, for a caller that needs its own certificates or headers. */
  openSocket?: OpenSocket;
}

export type Status = "connecting" | "connected" | "reconnecting" | "closed";

export interface ClientSignals {
  /** After each join, with `state` in place. Unless it `resumed`, the player is a new one. */
  welcome: [welcome: wire.Welcome, resumed: boolean];
  state: [state: State];
  event: [event: wire.GameEvent];
  ack: [ack: wire.Ack];
  /** One that the client outlives. */
  error: [error: TickboxError];
  status: [status: Status];
  correction: [correction: Correction];
  close: [reason: TickboxError];
}

interface Session {
  welcome: wire.Welcome;
  resumed: boolean;
  world: World;
  presenter: Presenter;
}

interface Waiter<Value> {
  resolve(value: Value): void;
  reject(reason: TickboxError): void;
}

/** A player or a spectator in one room. */
export class Client extends Emitter<ClientSignals> {
  status: Status = "connecting";
  /** The latest round trip to the server. */
  roundTripMs = 0;

  private link: Link | undefined;
  private session: Session | undefined;
  /** Welcomed, but still without its keyframe. */
  private arriving: Session | undefined;
  private physics: Physics | undefined;
  private readonly inputs = new InputLog();
  private unsent: object[] = [];
  private advances: (Waiter<State> & { to: number })[] = [];
  private joining: Waiter<this> | undefined;
  private closedFor: TickboxError | undefined;

  /** It does nothing until `connect`, so that listeners can be added first. */
  constructor(private readonly options: ClientOptions = {}) {
    super();
  }

  /** Resolves with the first state in place. `address` is `host:port` or a URL. */
  async connect(address: string): Promise<this> {
    const { reconnectMs = DEFAULT_RECONNECT_MS, predictor, openSocket, ...join } = this.options;
    const url = socketUrl(address);
    if (join.predict && !join.spectate) await this.loadPhysics(predictor ?? url);
    const sockets = openSocket ?? (await platformSockets());
    if (this.closedFor) throw this.closedFor;
    const link = new Link(url, sockets, join, reconnectMs, {
      receive: this.receive.bind(this),
      dropped: this.setStatus.bind(this, "reconnecting"),
      closed: this.closed.bind(this),
    });
    this.link = link;
    return new Promise((resolve, reject) => {
      this.joining = { resolve, reject };
      link.open();
    });
  }

  get welcome(): wire.Welcome {
    return this.current.welcome;
  }

  /** The latest that the server has sent. */
  get state(): State {
    return this.current.world.state;
  }

  /** The player's entity in `state`. */
  get entity(): wire.Entity | undefined {
    return entityOf(this.state, this.welcome.player);
  }

  /** Changes the inputs that it names, and returns the `seq` that its ack will have. */
  input(input: wire.Input, { tick, seen }: { tick?: number; seen?: number } = {}): number {
    if (this.closedFor) throw this.closedFor;
    const now = performance.now();
    tick ??= this.current.presenter.inputTick(now);
    const message = this.inputs.add({ type: "input", input: { ...input }, tick, seen }, now);
    if (this.status === "connected") this.link?.send(message);
    return message.seq;
  }

  /** Sends a message to the match's rules. */
  message(name: string, data?: wire.Json): void {
    if (this.closedFor) throw this.closedFor;
    const message = { type: "message", name, data };
    if (this.status === "connected") this.link?.send(message);
    else if (this.unsent.length < MAX_UNSENT_MESSAGES) this.unsent.push(message);
    else throw new RangeError(`${MAX_UNSENT_MESSAGES} messages are waiting for a connection`);
  }

  /** In lockstep, allows the room to run to a tick. It resolves once every player has. */
  advance(to: number): Promise<State> {
    return new Promise((resolve, reject) => {
      if (this.closedFor) throw this.closedFor;
      const { clock, player } = this.welcome;
      if (clock !== "lockstep") throw new TickboxError("not_lockstep", "the room's clock is real");
      if (player === null) throw new TickboxError("spectator", "a spectator cannot advance");
      if (!Number.isSafeInteger(to) || to < 0) throw new RangeError(`${to} is not a tick`);
      this.advances.push({ to, resolve, reject });
      if (this.status === "connected") this.link?.send({ type: "advance", to });
    });
  }

  /** What to draw now: others interpolated and, with `predict`, the player's entity predicted. */
  frame(now = performance.now()): Frame {
    return this.current.presenter.frame(now);
  }

  /** Asks for other types of event. That takes a new connection, so the game sees a resume. */
  subscribe(events: wire.Join["events"]): void {
    this.link?.rejoin({ events });
  }

  /** Frees the seat and closes the connection. */
  leave(): void {
    const reason = new TickboxError("left", "the client has left the room");
    this.link?.send({ type: "leave" });
    this.link?.close(reason);
    this.closed(reason);
  }

  private get current(): Session {
    if (!this.session) throw new Error("the client has not connected yet");
    return this.session;
  }

  private async loadPhysics(source: BufferSource | string): Promise<void> {
    try {
      this.physics = await Physics.load(source);
    } catch (cause) {
      this.emit(
        "error",
        new TickboxError("no_predictor", `nothing is predicted: ${String(cause)}`),
      );
    }
  }

  private receive(message: wire.ServerMessage): void {
    switch (message.type) {
      case "welcome":
        return this.welcomed(message);
      case "snapshot":
        return this.applySnapshot(message);
      case "ack":
        return this.acknowledged(message);
      case "advanced":
        return this.advanced(message.tick);
      case "pong":
        return this.ponged(Number(message.id), message.tick);
      case "error":
        return this.emit("error", new TickboxError(message.code, message.message));
      default:
        return this.emit("event", message);
    }
  }

  private welcomed(welcome: wire.Welcome): void {
    const resumed = welcome.resume !== null && welcome.resume === this.session?.welcome.resume;
    const world = new World(this.options.snapshots ?? "full", welcome.tick_rate);
    const presenter = new Presenter(welcome);
    if (this.physics) {
      const report = (correction: Correction) => this.emit("correction", correction);
      presenter.predictor = new Predictor(this.physics, welcome, this.inputs, report);
    }
    this.arriving = { welcome, resumed, world, presenter };
  }

  private applySnapshot(snapshot: wire.Snapshot): void {
    const { world, presenter } = this.arriving ?? this.current;
    const state = world.apply(snapshot);
    this.inputs.settle(state.tick);
    presenter.noteState(state, performance.now());
    if (this.arriving) this.begin(this.arriving);
    this.emit("state", state);
  }

  private begin(session: Session): void {
    const { welcome, resumed } = session;
    this.session = session;
    this.arriving = undefined;
    if (!resumed) {
      this.inputs.clear();
      this.abandon(new TickboxError("bad_resume", "the seat was lost, and this is a new player"));
    }
    const messages = [
      ...this.inputs.resume(welcome.seq, welcome.tick),
      ...this.unsent.splice(0),
      ...this.advances.map(({ to }) => ({ type: "advance", to })),
    ];
    for (const message of messages) this.link?.send(message);
    this.setStatus("connected");
    this.joining?.resolve(this);
    this.emit("welcome", welcome, resumed);
  }

  private acknowledged(ack: wire.Ack): void {
    const sent = this.inputs.acknowledge(ack);
    if (sent?.message.tick !== undefined) {
      this.current.presenter.noteDelivery(sent.message.tick - ack.margin, sent.sentAt);
    }
    this.emit("ack", ack);
  }

  private ponged(sentAt: number, tick: number | undefined): void {
    this.roundTripMs = performance.now() - sentAt;
    if (tick !== undefined) this.session?.presenter.noteDelivery(tick + 1, sentAt);
  }

  private advanced(tick: number): void {
    for (const advance of this.advances) if (advance.to <= tick) advance.resolve(this.state);
    this.advances = this.advances.filter(({ to }) => to > tick);
  }

  private abandon(reason: TickboxError): void {
    for (const advance of this.advances.splice(0)) advance.reject(reason);
    this.unsent = [];
  }

  private closed(reason: TickboxError): void {
    if (this.closedFor) return;
    this.closedFor = reason;
    this.joining?.reject(reason);
    this.abandon(reason);
    this.setStatus("closed");
    this.emit("close", reason);
  }

  private setStatus(status: Status): void {
    if (status !== this.status) this.emit("status", (this.status = status));
  }
}

/** Joins a room. `address` is `host:port` or a URL. */
export function connect(address: string, options?: ClientOptions): Promise<Client> {
  return new Client(options).connect(address);
}
