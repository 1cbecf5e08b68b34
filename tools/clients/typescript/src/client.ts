import { Core } from "./core.js";
import { CoreDriver } from "./core-driver.js";
import type { Correction, Destination, Driver, Notice, Request, Status } from "./driver.js";
import { Emitter } from "./emitter.js";
import { TickboxError } from "./errors.js";
import { InputLog } from "./inputs.js";
import { type Frame, frameAt } from "./interpolation.js";
import { resuming } from "./link.js";
import type * as wire from "./protocol.js";
import { SnapshotDriver } from "./snapshot-driver.js";
import { type OpenSocket, platformSockets, socketUrl } from "./socket.js";
import { entityOf, type State } from "./world.js";

const DEFAULT_RECONNECT_MS = 60_000;
const MAX_UNSENT_MESSAGES = 1000;
const NOT_CONNECTED = "the client has not connected yet";

export interface ClientOptions extends wire.Join {
  /** How long to keep trying to reconnect. Default: a minute. */
  reconnectMs?: number;
  /** The bytes of predictor.wasm, for `predict`. Default: the server's own. */
  predictor?: BufferSource;
  /** Makes the WebSockets, for a caller that needs its own certificates or headers. */
  openSocket?: OpenSocket;
}

export interface ClientSignals {
  /** Fires after each join, once `state` is set. If `resumed` is false, the player is new. */
  welcome: [welcome: wire.Welcome, resumed: boolean];
  state: [state: State];
  /** What has really happened. If it was foreseen, it has the number that `predicted` gave it. */
  event: [event: wire.GameEvent];
  /** What the prediction expects. An `event` or a `cancelled` follows, with the same number. */
  predicted: [event: wire.GameEvent];
  cancelled: [event: wire.GameEvent];
  /** Each event once, as early as it is known: the place to play a sound. */
  cue: [event: wire.GameEvent];
  /** The level in force has changed. */
  prediction: [level: wire.Prediction | null];
  ack: [ack: wire.Ack];
  /** A non-fatal error. A fatal one is passed to `close`. */
  error: [error: TickboxError];
  status: [status: Status];
  correction: [correction: Correction];
  close: [reason: TickboxError];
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
  /** The level in force, or null while nothing is predicted. */
  prediction: wire.Prediction | null = null;

  private connection: { driver: Driver; destination: Destination } | undefined;
  private latest: { welcome: wire.Welcome; state: State } | undefined;
  // What the next connection must be told.
  private readonly inputs = new InputLog();
  private unsent: Request[] = [];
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
    const core = join.predict
      ? await Core.load(predictor ?? url, join, reconnectMs).catch(this.onNoPredictor.bind(this))
      : undefined;
    const sockets = openSocket ?? (await platformSockets());
    if (this.closeReason) throw this.closeReason;
    const destination = { url, openSocket: sockets, join, reconnectMs };
    const notify = this.onNotice.bind(this);
    const driver = core
      ? new CoreDriver(core, destination, notify)
      : new SnapshotDriver(destination, notify);
    this.connection = { driver, destination };
    return new Promise((resolve, reject) => (this.pendingJoin = { resolve, reject }));
  }

  get welcome(): wire.Welcome {
    return this.current.welcome;
  }

  /** The latest state that the server has confirmed. */
  get state(): State {
    return this.current.state;
  }

  /** The player's entity in `state`. */
  get entity(): wire.Entity | undefined {
    return entityOf(this.state, this.welcome.player);
  }

  /**
   * Sets the given inputs and leaves the others held. Returns the `seq` of the ack to come, or
   * 0 if it is refused at once. `seen` defaults to the tick at which the other players are drawn.
   */
  input(input: wire.Input, { tick, seen }: { tick?: number; seen?: number } = {}): number {
    if (this.closeReason) throw this.closeReason;
    if (!this.latest) throw new Error(NOT_CONNECTED);
    const seq = this.inputs.nextSeq();
    const sent = this.driver?.input({ type: "input", input: { ...input }, seq, tick, seen });
    if (sent) this.inputs.add(sent);
    return sent?.seq ?? 0;
  }

  /** Sends a message to the match's rules. */
  message(name: string, data?: wire.Json): void {
    if (this.closeReason) throw this.closeReason;
    if (this.unsent.length >= MAX_UNSENT_MESSAGES) {
      throw new RangeError(`${MAX_UNSENT_MESSAGES} messages are waiting for a connection`);
    }
    const message = { type: "message", name, data } as const;
    this.driver?.request(message);
    if (this.status !== "connected") this.unsent.push(message);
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
      this.driver?.request({ type: "advance", to });
    });
  }

  /** What to draw now: what is predicted in the present, and the rest between two snapshots. */
  frame(now = performance.now()): Frame {
    const { welcome, state } = this.current;
    return this.driver?.frame(now) ?? frameAt([state], state.tick, welcome.player);
  }

  /** Changes which event types are received. This may reconnect, so that the game sees a resume. */
  subscribe(events: wire.Join["events"]): void {
    if (!this.connection) return;
    const { driver, destination } = this.connection;
    destination.join = { ...destination.join, events };
    driver.subscribe(events);
  }

  /** Frees the seat and closes the connection. */
  leave(): void {
    const reason = new TickboxError("left", "the client has left the room");
    this.driver?.leave(reason);
    this.onClose(reason);
  }

  private get driver(): Driver | undefined {
    return this.connection?.driver;
  }

  private get current() {
    if (!this.latest) throw new Error(NOT_CONNECTED);
    return this.latest;
  }

  private onNoPredictor(cause: unknown): undefined {
    this.emit("error", new TickboxError("no_predictor", `nothing is predicted: ${String(cause)}`));
  }

  private onNotice(notice: Notice): void {
    if (this.closeReason) return;
    switch (notice.type) {
      case "welcome":
        return this.onWelcome(notice.welcome, notice.state);
      case "state":
        this.current.state = notice.state;
        this.inputs.settle(notice.state.tick);
        return this.emit("state", notice.state);
      case "status":
        // `onClose` reports the end, once it knows why.
        return notice.status === "closed" ? undefined : this.setStatus(notice.status);
      case "prediction":
        return this.setPrediction(notice.level);
      case "event":
        this.emit("event", notice.event);
        return notice.event.predicted ? undefined : this.emit("cue", notice.event);
      case "predicted":
        this.emit("predicted", notice.event);
        return this.emit("cue", notice.event);
      case "cancelled":
        return this.emit("cancelled", notice.event);
      case "ack":
        this.inputs.acknowledge(notice);
        return this.emit("ack", notice);
      case "advanced":
        return this.onAdvanced(notice.tick);
      case "pong":
        this.roundTripMs = notice.round_trip_ms;
        return;
      case "correction":
        return this.emit("correction", { tick: notice.tick, distance: notice.distance });
      case "error":
        return this.emit("error", notice.error);
      case "crash":
        return this.onCrash(notice.error);
      case "close":
        return this.onClose(notice.error);
    }
  }

  private onWelcome(welcome: wire.Welcome, state: State): void {
    const resumed = welcome.resume !== null && welcome.resume === this.latest?.welcome.resume;
    this.latest = { welcome, state };
    if (!resumed) {
      this.inputs.clear();
      this.cancelPending(
        new TickboxError("bad_resume", "the seat was lost, and this is a new player"),
      );
    }
    this.driver?.resend([
      ...this.inputs.resume(welcome.seq, welcome.tick),
      ...this.unsent.splice(0),
      ...this.pendingAdvances.map(({ to }) => ({ type: "advance", to }) as const),
    ]);
    this.setStatus("connected");
    this.pendingJoin?.resolve(this);
    this.emit("welcome", welcome, resumed);
  }

  private onAdvanced(tick: number): void {
    for (const advance of this.pendingAdvances) if (advance.to <= tick) advance.resolve(this.state);
    this.pendingAdvances = this.pendingAdvances.filter(({ to }) => to > tick);
  }

  /** Resumes the seat without the module. */
  private onCrash(cause: TickboxError): void {
    if (!this.connection) return;
    const { destination } = this.connection;
    const { latest } = this;
    if (latest) destination.join = resuming(destination.join, latest.welcome);
    this.connection.driver = new SnapshotDriver(destination, this.onNotice.bind(this), !!latest);
    if (latest) this.setStatus("reconnecting");
    this.setPrediction(null);
    const message = `nothing more is predicted: ${cause.message}`;
    this.emit("error", new TickboxError("cannot_predict", message));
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

  private setPrediction(level: wire.Prediction | null): void {
    if (level !== this.prediction) this.emit("prediction", (this.prediction = level));
  }
}

/** Joins a room. `address` is `host:port` or a URL. */
export function connect(address: string, options?: ClientOptions): Promise<Client> {
  return new Client(options).connect(address);
}
