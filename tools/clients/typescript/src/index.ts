export { Client, type ClientOptions, type ClientSignals, connect, type Status } from "./client.js";
export { TickboxError } from "./errors.js";
export { type Frame, frameAt, type Placed, type Pose } from "./interpolation.js";
export { activeStates, isSimulating } from "./machines.js";
export type { Correction } from "./prediction.js";
export * from "./protocol.js";
export {
  type Command,
  type GameFiles,
  type Mark,
  type Poses,
  type LogLine,
  type Refusal,
  Simulation,
  type SimulationOptions,
} from "./simulation.js";
export type { OpenSocket, Socket } from "./socket.js";
export type { ChangedLayer } from "./tiles.js";
export { entityOf, type State, World } from "./world.js";
