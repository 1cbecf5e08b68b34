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
  /** How long to keep trying to reconnect. Default: a minute. */
  reconnectMs?: number;
  /** The bytes of predictor.wasm, for `predict`. Default: the server's own. */
  predictor?: BufferSource;
  /** Makes the WebSockets, for a caller that needs its own certificates or headers. */
  openSocket?: OpenSocket;
}

export type Status = "connecting" | "connected" | "reconnecting" | "closed";

export interface ClientSignals {
  /** Fires after each join, once `state` is set. If `resumed` is false, the player is new. */
  welcome: [welcome: wire.Welcome, resumed: boolean];
  state: [state: State];
  event: [event: wire.GameEvent];
  ack: [ack: wire.Ack];
  /** A non-fatal error. A fatal one is passed to `close`. */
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

interface Deferred<Value> {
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
  /** A session that has its welcome and is waiting for its keyframe. */
  private pendingSession: Session | undefined;
  private physics: Physics | undefined;
  private readonly inputs = new InputLog();
  private unsent: object[] = [];
  private pendingAdvances: (Deferred<State> & { to: number })[] = [];
  private pendingJoin: Deferred<this> | undefined;
  private closeReason: TickboxError | undefined;

  /** It does nothing until `connect`, so that listeners can be added first. */
  constructor(private readonly options: ClientOptions = {}) {
    super();
  }

  /** Resolves once the first state has arrived. `address` is `host:port` or a URL. */
  async connect(address: string): Promise<this> {
    const { reconnectMs = DEFAULT_RECONNECT_MS, predictor, openSocket, ...join } = this.options;
    const url = socketUrl(address);
    if (join.predict && !join.spectate) await this.loadPhysics(predictor ?? url);
    const sockets = openSocket ?? (await platformSockets());
    if (this.closeReason) throw this.closeReason;
    const link = new Link(url, sockets, join, reconnectMs, {
      onMessage: this.onMessage.bind(this),
      onDisconnect: this.setStatus.bind(this, "reconnecting"),
      onClose: this.onClose.bind(this),
    });
    this.link = link;
    return new Promise((resolve, reject) => {
      this.pendingJoin = { resolve, reject };
      link.open();
    });
  }

  get welcome(): wire.Welcome {
    return this.current.welcome;
  }

  /** The latest state that the server has sent. */
  get state(): State {
    return this.current.world.state;
  }

  /** The player's entity in `state`. */
  get entity(): wire.Entity | undefined {
    return entityOf(this.state, this.welcome.player);
  }

  /**
   * Sets the given inputs and leaves the others held. Returns the `seq` of the ack to come. `seen`
   * defaults to the tick of the last `frame`, or of `state` if no frames are being drawn.
   */
  input(input: wire.Input, { tick, seen }: { tick?: number; seen?: number } = {}): number {
    if (this.closeReason) throw this.closeReason;
    const now = performance.now();
    tick ??= this.current.presenter.inputTick(now);
    seen ??= this.current.presenter.seenTick(now);
    const message = this.inputs.add({ type: "input", input: { ...input }, tick, seen }, now);
    if (this.status === "connected") this.link?.send(message);
    return message.seq;
  }

  /** Sends a message to the match's rules. */
  message(name: string, data?: wire.Json): void {
    if (this.closeReason) throw this.closeReason;
    const message = { type: "message", name, data };
    if (this.status === "connected") this.link?.send(message);
    else if (this.unsent.length < MAX_UNSENT_MESSAGES) this.unsent.push(message);
    else throw new RangeError(`${MAX_UNSENT_MESSAGES} messages are waiting for a connection`);
  }

  /** In lockstep, lets the room run to a tick. Resolves once every player has allowed that. */
  advance(to: number): Promise<State> {
    return new Promise((resolve, reject) => {
      if (this.closeReason) throw this.closeReason;
      const { clock, player } = this.welcome;
      if (clock !== "lockstep") throw new TickboxError("not_lockstep", "the room's clock is real");
      if (player === null) throw new TickboxError("spectator", "a spectator cannot advance");
      if (!Number.isSafeInteger(to) || to < 0) throw new RangeError(`${to} is not a tick`);
      this.pendingAdvances.push({ to, resolve, reject });
      if (this.status === "connected") this.link?.send({ type: "advance", to });
    });
  }

  /** What to draw now: others interpolated and, with `predict`, the player's entity predicted. */
  frame(now = performance.now()): Frame {
    return this.current.presenter.frame(now);
  }

  /** Changes which event types are received. This reconnects, so the game sees a resume. */
  subscribe(events: wire.Join["events"]): void {
    this.link?.rejoin({ events });
  }

  /** Frees the seat and closes the connection. */
  leave(): void {
    const reason = new TickboxError("left", "the client has left the room");
    this.link?.send({ type: "leave" });
    this.link?.close(reason);
    this.onClose(reason);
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

  private onMessage(message: wire.ServerMessage): void {
    switch (message.type) {
      case "welcome":
        return this.onWelcome(message);
      case "snapshot":
        return this.onSnapshot(message);
      case "ack":
        return this.onAck(message);
      case "advanced":
        return this.onAdvanced(message.tick);
      case "pong":
        return this.onPong(Number(message.id), message.tick);
      case "error":
        return this.emit("error", new TickboxError(message.code, message.message));
      default:
        return this.emit("event", message);
    }
  }

  private onWelcome(welcome: wire.Welcome): void {
    const resumed = welcome.resume !== null && welcome.resume === this.session?.welcome.resume;
    const world = new World(this.options.snapshots ?? "full", welcome.tick_rate);
    const presenter = new Presenter(welcome);
    if (this.physics) {
      const report = (correction: Correction) => this.emit("correction", correction);
      presenter.predictor = new Predictor(this.physics, welcome, this.inputs, report);
    }
    this.pendingSession = { welcome, resumed, world, presenter };
  }

  private onSnapshot(snapshot: wire.Snapshot): void {
    const { world, presenter } = this.pendingSession ?? this.current;
    const state = world.apply(snapshot);
    this.inputs.settle(state.tick);
    presenter.addState(state, performance.now());
    if (this.pendingSession) this.startSession(this.pendingSession);
    this.emit("state", state);
  }

  private startSession(session: Session): void {
    const { welcome, resumed } = session;
    this.session = session;
    this.pendingSession = undefined;
    if (!resumed) {
      this.inputs.clear();
      this.cancelPending(
        new TickboxError("bad_resume", "the seat was lost, and this is a new player"),
      );
    }
    const messages = [
      ...this.inputs.resume(welcome.seq, welcome.tick),
      ...this.unsent.splice(0),
      ...this.pendingAdvances.map(({ to }) => ({ type: "advance", to })),
    ];
    for (const message of messages) this.link?.send(message);
    this.setStatus("connected");
    this.pendingJoin?.resolve(this);
    this.emit("welcome", welcome, resumed);
  }

  private onAck(ack: wire.Ack): void {
    const sent = this.inputs.acknowledge(ack);
    if (sent?.message.tick !== undefined) {
      this.current.presenter.recordDelivery(sent.message.tick - ack.margin, sent.sentAt);
    }
    this.emit("ack", ack);
  }

  private onPong(sentAt: number, tick: number | undefined): void {
    this.roundTripMs = performance.now() - sentAt;
    if (tick !== undefined) this.session?.presenter.recordDelivery(tick + 1, sentAt);
  }

  private onAdvanced(tick: number): void {
    for (const advance of this.pendingAdvances) if (advance.to <= tick) advance.resolve(this.state);
    this.pendingAdvances = this.pendingAdvances.filter(({ to }) => to > tick);
  }

  private cancelPending(reason: TickboxError): void {
    for (const advance of this.pendingAdvances.splice(0)) advance.reject(reason);
    this.unsent = [];
  }

  private onClose(reason: TickboxError): void {
    if (this.closeReason) return;
    this.closeReason = reason;
    this.pendingJoin?.reject(reason);
    this.cancelPending(reason);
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
