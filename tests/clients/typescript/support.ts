import { join } from "node:path";
import type { TestContext } from "node:test";
import { type Client, type ClientOptions, connect, type GameEvent } from "tickbox-client";
import { Relay } from "../../../tools/clients/harness/relay.js";
import { type Listening, ROOT, start } from "../../../tools/clients/harness/tickbox.js";

export const YARD = join(ROOT, "tests/clients/yard.json");
export const LOCKSTEP = ["--clock", "lockstep", "--grace", "600", "--lockstep-timeout", "600"];

// Each of these cleans up when its test ends.

export async function serve(t: TestContext, ...args: string[]): Promise<Listening> {
  const server = await start("serve", ...args);
  t.after(() => server.stop("SIGKILL"));
  return server;
}

export async function relayTo(t: TestContext, server: Listening, delayMs = 0): Promise<Relay> {
  const relay = await Relay.open(server.port, () => delayMs);
  t.after(() => relay.close());
  return relay;
}

export async function enter(t: TestContext, { url }: { url: string }, options?: ClientOptions) {
  const client = await connect(url, options);
  t.after(() => client.leave());
  return client;
}

/** A list that grows as events come. */
export function eventsOf(client: Client): GameEvent[] {
  const events: GameEvent[] = [];
  client.on("event", (event) => events.push(event));
  return events;
}
