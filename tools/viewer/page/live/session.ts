// Live mode: joins a room of a running server, as the page's query string says.

import { Client, type ClientOptions, type TickboxError, type Welcome } from "tickbox-client";
import { byId } from "../common/dom.js";
import { hideNotice, showNotice, showStatus } from "../panels/shell.js";
import { setUpRoomsPanel } from "../panels/rooms.js";
import { startRenderLoop, GameView } from "../view/game-view.js";
import { formatValue } from "../common/format.js";
import { Controls } from "./controls.js";

const RETRY_MS = 1500;
const LOCKSTEP_PACE_MS = 33;
/** After these errors, the page joins as a spectator instead. */
const NO_SEAT_ERRORS = ["room_full", "not_joinable"];
/** After these errors the server may soon be back, so the page retries. */
const TRANSIENT_ERRORS = ["unreachable", "shutdown", "draining"];
/** The game plays on after these, and the header shows the level that is left. */
const PREDICTION_ERRORS = ["no_predictor", "desync", "cannot_predict", "too_slow_to_predict"];

/** Above this, handling one message for each collision costs a browser more than drawing. */
const MAX_ENTITIES_WITH_COLLISIONS = 2000;
const ALL_BUT_COLLISIONS: ClientOptions["events"] = [
  "state",
  "score",
  "spawn",
  "despawn",
  "join",
  "leave",
  "disconnect",
  "reconnect",
  "custom",
  "script_error",
];

function optionsFrom(query: URLSearchParams): ClientOptions {
  const text = (name: string) => query.get(name) ?? undefined;
  // A token may come after the #, which browsers send to no server and so to no log.
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? text("token");
  const spectate = !["0", "false", undefined].includes(text("spectate"));
  const join = { room: text("room"), game: text("game"), name: text("name"), token, spectate };
  return { ...join, snapshots: "motion", predict: true, reconnectMs: Infinity };
}

/** One client and its view, from the join to the close. */
class Session {
  readonly client: Client;
  private view: GameView | undefined;
  private controls: Controls | undefined;
  private listeners = new AbortController();
  private result: unknown;

  constructor(options: ClientOptions) {
    const client = (this.client = new Client(options));
    client.on("welcome", this.onWelcome.bind(this));
    client.on("status", this.showStatus.bind(this));
    byId("no-collisions").hidden = true;
    const stopCounting = client.on("state", ({ entities }) => {
      if (entities.size <= MAX_ENTITIES_WITH_COLLISIONS) return;
      stopCounting();
      client.subscribe(ALL_BUT_COLLISIONS);
      byId("no-collisions").hidden = false;
    });
    client.on("event", (event) => {
      this.view?.queueEvent(event);
      if (event.type === "script_error") showNotice(`Error in ${event.where}`, event.message);
      if (event.type === "end") this.result = event.result;
    });
    client.on("predicted", (event) => this.view?.foreseeEvent(event));
    client.on("cancelled", (event) => this.view?.cancelEvent(event));
    client.on("error", ({ code, message }) => {
      if (PREDICTION_ERRORS.includes(code)) console.warn(message);
      else if (code !== "reload_failed") showNotice(code.replaceAll("_", " "), message);
      else showNotice("The game has an error, so its last good version plays on", message);
    });
  }

  /** Connects, and resolves with the reason when the client closes. */
  run(): Promise<TickboxError> {
    return new Promise((resolve, reject) => {
      this.client.on("close", (reason) => {
        this.controls = undefined;
        if (this.result !== undefined) reason.message += `\n${formatValue(this.result)}`;
        resolve(reason);
      });
      this.client.connect(new URL(".", location.href).href).catch(reject);
    });
  }

  /** Removes the session's DOM listeners. */
  dispose(): void {
    this.listeners.abort();
  }

  draw(now: number): void {
    if (!this.view) return;
    const frame = this.client.frame(now);
    const { roundTripMs, prediction } = this.client;
    const ping = `${Math.round(roundTripMs)} ms`;
    this.view.draw(frame, now, { ping, prediction: prediction ?? "none" });
    this.controls?.aim(frame, now);
  }

  private onWelcome(welcome: Welcome, resumed: boolean): void {
    if (resumed) {
      this.view?.viewport.contacts.clear();
      return;
    }
    hideNotice();
    this.dispose();
    const { signal } = (this.listeners = new AbortController());
    this.view = new GameView(welcome, signal);
    if (welcome.player === null) return;
    this.controls = new Controls(this.client, welcome, this.view.viewport, signal);
    if (welcome.clock === "lockstep") void this.advanceInRealTime(welcome, signal);
  }

  /** Advances a lockstep room in real time. A player who never advanced would block it. */
  private async advanceInRealTime({ tick_rate }: Welcome, signal: AbortSignal): Promise<void> {
    const ticks = Math.max(1, Math.round((LOCKSTEP_PACE_MS * tick_rate) / 1000));
    while (!signal.aborted && this.client.status !== "closed") {
      const advanced = this.client.advance(this.client.state.tick + ticks);
      await Promise.allSettled([advanced, sleep((1000 * ticks) / tick_rate)]);
    }
  }

  private showStatus(): void {
    const { client } = this;
    if (client.status !== "connected") showStatus(client.status, false);
    else showStatus(client.welcome.player === null ? "watching" : "connected", true);
  }
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export async function startLive(query: URLSearchParams): Promise<void> {
  let options = optionsFrom(query);
  let session = new Session(options);
  setUpRoomsPanel(options.room ?? "main");
  startRenderLoop((now) => session.draw(now));
  addEventListener("pagehide", () => session.client.leave());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  for (;;) {
    const { code, message } = await session.run();
    if (NO_SEAT_ERRORS.includes(code) && !options.spectate) {
      options = { ...options, spectate: true };
    } else if (TRANSIENT_ERRORS.includes(code)) {
      showNotice("Waiting for the server", message);
      await sleep(RETRY_MS);
    } else {
      if (code !== "left") showNotice("Not in the room. Reload the page to join again", message);
      return;
    }
    session.dispose();
    session = new Session(options);
  }
}
