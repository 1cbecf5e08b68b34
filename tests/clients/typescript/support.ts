import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import {
  type Client,
  type ClientOptions,
  connect,
  type GameEvent,
  type Prediction,
} from "tickbox-client";
import { LagProxy } from "../../../tools/clients/harness/lag-proxy.js";
import {
  ROOT,
  scratchFolder,
  type ServerProcess,
  start,
} from "../../../tools/clients/harness/tickbox.js";

export const LARGE_VARS = join(ROOT, "tests/clients/large_vars.json");
export const YARD = join(ROOT, "tests/clients/yard.json");
export const RANGE = join(ROOT, "tests/clients/range.json");
export const LOCKSTEP = ["--clock", "lockstep", "--grace", "600", "--lockstep-timeout", "600"];

/** A copy of a game of one file, with a level of prediction. */
export function atLevel(game: string, level: Prediction = "controller"): string {
  const path = join(scratchFolder(), "game.json");
  writeFileSync(path, readFileSync(game, "utf8").replace("{", `{"prediction": "${level}",`));
  return path;
}

export function assertNear(actual: number | undefined, expected: number, tolerance: number): void {
  assert.ok(Math.abs((actual ?? NaN) - expected) <= tolerance, `${actual} is not ${expected}`);
}

// Each of these cleans up when its test ends.

export async function serve(t: TestContext, ...args: string[]): Promise<ServerProcess> {
  const server = await start("serve", ...args);
  t.after(() => server.stop("SIGKILL"));
  return server;
}

export async function proxyTo(
  t: TestContext,
  server: ServerProcess,
  delayMs = 0,
): Promise<LagProxy> {
  const proxy = await LagProxy.open(server.port, () => delayMs);
  t.after(() => proxy.close());
  return proxy;
}

export async function joinRoom(t: TestContext, { url }: { url: string }, options?: ClientOptions) {
  const client = await connect(url, options);
  t.after(() => client.leave());
  return client;
}

/** Returns an array to which the client's events are appended as they arrive. */
export function eventsOf(
  client: Client,
  signal: "event" | "predicted" | "cancelled" | "cue" = "event",
): GameEvent[] {
  const events: GameEvent[] = [];
  client.on(signal, (event) => events.push(event));
  return events;
}
