export { Client, type ClientOptions, type ClientSignals, connect } from "./client.js";
export type { Correction, Status } from "./driver.js";
export { TickboxError } from "./errors.js";
export { type Frame, frameAt, type Placed, type Pose } from "./interpolation.js";
export { activeStates, isSimulating } from "./machines.js";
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
