// What `Client` asks of the two things that can run its connection, and what they tell it.

import type { TickboxError } from "./errors.js";
import type { InputMessage, NumberedInput } from "./inputs.js";
import type { Frame } from "./interpolation.js";
import type { Ack, GameEvent, Join, Json, Prediction, Welcome } from "./protocol.js";
import type { OpenSocket } from "./socket.js";
import type { State } from "./world.js";

export type Status = "connecting" | "connected" | "reconnecting" | "closed";

/** By how much news from the server moved the predicted entity. */
export interface Correction {
  tick: number;
  /** In the game's units. */
  distance: number;
}

export interface Destination {
  url: string;
  openSocket: OpenSocket;
  join: Join;
  /** How long to keep trying to reconnect. */
  reconnectMs: number;
}

export type Request =
  { type: "message"; name: string; data?: Json } | { type: "advance"; to: number };

export type Notice =
  | { type: "welcome"; welcome: Welcome; state: State }
  | { type: "state"; state: State }
  | { type: "status"; status: Status }
  | { type: "prediction"; level: Prediction | null }
  | { type: "event" | "predicted" | "cancelled"; event: GameEvent }
  | Ack
  | { type: "advanced"; tick: number }
  | { type: "pong"; round_trip_ms: number }
  | ({ type: "correction" } & Correction)
  /** After a `crash` the driver has stopped, but the seat can be resumed. */
  | { type: "error" | "close" | "crash"; error: TickboxError };

export interface Driver {
  /** Returns the input as it was sent, with its defaults, or nothing if it was refused. */
  input(message: NumberedInput): NumberedInput | undefined;
  request(request: Request): void;
  /** Follows each welcome, with what the server has not had. */
  resend(backlog: readonly (InputMessage | Request)[]): void;
  /** Nothing while it has no states to draw from. */
  frame(now: number): Frame | undefined;
  subscribe(events: Join["events"]): void;
  leave(reason: TickboxError): void;
}
