// The client as a host of the WebAssembly module.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Client, connect, type OpenSocket, type Socket } from "tickbox-client";
import { WebSocket } from "ws";
import { until, writeGame } from "../../../tools/clients/harness/tickbox.js";
import { testClient } from "./client-suite.js";
import { assertNear, eventsOf, joinRoom, LOCKSTEP, serve, atLevel, YARD } from "./support.js";

testClient("controller");
testClient("world");

type Call = (...numbers: number[]) => number;

/** The test's modules call what is put in the result instead of their own exports. */
function interceptExports(t: TestContext) {
  const overrides: Record<string, ((own: Call, ...numbers: number[]) => number) | undefined> = {};
  const instantiate = async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
    const entries = Object.entries(new WebAssembly.Instance(module, imports).exports);
    const wrapped = entries.map(([name, own]) => {
      const call: Call = (...numbers) =>
        overrides[name] ? overrides[name](own as Call, ...numbers) : (own as Call)(...numbers);
      return [name, typeof own === "function" ? call : own] as const;
    });
    return Promise.resolve({ exports: Object.fromEntries(wrapped) });
  };
  t.mock.method(WebAssembly, "instantiate", instantiate);
  return overrides;
}

function trap(): never {
  throw new WebAssembly.RuntimeError("unreachable");
}

function errorsOf(client: Client): string[] {
  const errors: string[] = [];
  client.on("error", ({ code, message }) => errors.push(`${code}: ${message}`));
  return errors;
}

for (const level of ["controller", "world"] as const) {
  test(`${level}: states share what has not changed, and never change`, async (t) => {
    const entities = [
      { name: "post", colliders: [{ box: [1, 1] }] },
      { body: "kinematic", position: [5, 0], velocity: [1, 0], colliders: [{ circle: 1 }] },
      { colliders: [{ box: [9, 1] }] },
    ];
    const server = await serve(t, writeGame({ prediction: level, entities }), ...LOCKSTEP);
    const client = await joinRoom(t, server, { predict: true });
    const first = await client.advance(10);
    const copy = structuredClone(first);
    const second = await client.advance(20);
    assert.deepEqual(first, copy);
    for (const part of ["scenery", "match", "players", "tiles"] as const) {
      assert.equal(second[part], first[part]);
    }
    assert.equal(second.entities.get(1), first.entities.get(1));
    assert.equal(second.entities.get(2)?.colliders, first.entities.get(2)?.colliders);
    assertNear(second.entities.get(2)?.position[0], 5 + 20 / 60, 1e-4);
    assert.deepEqual(client.frame().state, second);
    assert.equal(client.frame().state, client.frame().state);
  });

  test(`${level}: each of several advances resolves with its own tick`, async (t) => {
    const client = await joinRoom(t, await serve(t, atLevel(YARD, level), ...LOCKSTEP), {
      predict: true,
    });
    const states = await Promise.all([4, 5, 17].map((tick) => client.advance(tick)));
    assert.deepEqual(
      states.map(({ tick }) => tick),
      [4, 5, 17],
    );
  });

  for (const where of ["received", "update", "request", "view", "text"]) {
    test(`${level}: after a trap in ${where}, the player plays on in its seat`, async (t) => {
      const overrides = interceptExports(t);
      const server = await serve(t, atLevel(YARD, level), ...LOCKSTEP);
      const client = await joinRoom(t, server, { predict: true });
      const [errors, events] = [errorsOf(client), eventsOf(client)];
      client.input({ move: [1, 0] });
      await client.advance(30);

      overrides[`tickbox_client_${where}`] = trap;
      for (const fire of [true, false]) client.input({ fire });
      assert.ok(client.frame().own);
      await client.advance(60);
      client.message("echo");
      await client.advance(90);
      assert.match(errors.join("\n"), /^cannot_predict: .*crashed.*$/);
      assert.deepEqual([client.welcome.player, client.prediction], [1, null]);
      assert.equal(client.state.players[0]?.score, 1);
      assert.equal(events.filter(({ type }) => type === "custom").length, 1);
      assertNear(client.frame().own?.x, 9, 0.001);
    });
  }
}

test("when the module runs out of memory, what it has predicted is cancelled", async (t) => {
  const overrides = interceptExports(t);
  const match = { machine: { rules: [{ do: "world.emit('beat', time)" }] } };
  const server = await serve(t, writeGame({ prediction: "world", match }));
  const client = await joinRoom(t, server, { predict: true });
  const errors = errorsOf(client);
  const [predicted, events] = [eventsOf(client, "predicted"), eventsOf(client)];
  const cancelled = eventsOf(client, "cancelled");
  await until(() => predicted.length > 10);
  Object.assign(overrides, { tickbox_client_update: trap, ran_out_of_memory: () => 1 });
  await until(() => errors.length > 0 && client.status === "connected");
  assert.match(errors.join("\n"), /^cannot_predict: .*out of memory$/);
  assert.ok(cancelled.length > 0);
  const settled = [...events, ...cancelled].map((event) => event.predicted);
  assert.deepEqual(
    predicted.filter((event) => !settled.includes(event.predicted)),
    [],
  );
});

test("a client whose calls take most of its time falls back, on the same connection", async (t) => {
  const overrides = interceptExports(t);
  const client = await joinRoom(t, await serve(t, atLevel(YARD, "world")), { predict: true });
  const [errors, events] = [errorsOf(client), eventsOf(client)];
  const realNow = performance.now.bind(performance);
  let stalledMs = 0;
  t.mock.method(performance, "now", () => realNow() + stalledMs);
  overrides.tickbox_client_update = (own, ...numbers) => {
    if (errors.length === 0) stalledMs += 2000;
    return own(...numbers);
  };
  assert.equal(await new Promise((resolve) => client.on("prediction", resolve)), "controller");
  assert.match(errors.join("\n"), /^too_slow_to_predict/);
  assert.ok(!events.some(({ type }) => type === "reconnect"));
});

test("a burst of messages makes one state, and needs neither frames nor timers", async (t) => {
  const server = await serve(t, atLevel(YARD, "world"), ...LOCKSTEP);
  let held: string[] | undefined;
  let socket: Socket | undefined;
  const openSocket: OpenSocket = (url) => {
    const real = new WebSocket(url);
    real.on("open", () => socket?.onopen?.());
    real.on("message", (bytes: Buffer) =>
      held ? held.push(String(bytes)) : socket?.onmessage?.({ data: String(bytes) }),
    );
    const handlers = { onopen: null, onmessage: null, onclose: null, onerror: null };
    return (socket = { ...handlers, send: (text) => real.send(text), close: () => real.close() });
  };
  t.mock.method(globalThis, "setInterval", () => undefined);
  const watcher = await joinRoom(t, server, { predict: true, spectate: true, openSocket });
  assert.equal(watcher.prediction, "world");
  const ticks: number[] = [];
  watcher.on("state", ({ tick }) => ticks.push(tick));

  const burst = (held = [] as string[]);
  const { hash } = await (await joinRoom(t, server)).advance(50);
  await until(() => burst.some((line) => line.includes('"tick":50,"hash"')));
  for (const data of burst) socket?.onmessage?.({ data });
  await nextTurn();
  assert.deepEqual([ticks, watcher.state.hash], [[50], hash]);
});

test("a client may ask for less than the game's level", async (t) => {
  const client = await joinRoom(t, await serve(t, atLevel(YARD, "world")), {
    predict: "controller",
  });
  assert.deepEqual([client.welcome.prediction, client.prediction], [undefined, "controller"]);
});

test("a listener may call the client, and a spectator's input is an error", async (t) => {
  const server = await serve(t, atLevel(YARD, "world"), ...LOCKSTEP);
  const watcher = await joinRoom(t, server, { predict: true, spectate: true });
  watcher.input({ fire: true });
  await new Promise((resolve) =>
    watcher.on("error", ({ code }) => code === "spectator" && resolve(0)),
  );

  const client = await joinRoom(t, server, { predict: true });
  const told: string[] = [];
  client.on("event", ({ type }) => {
    told.push(type);
    client.frame();
    client.leave();
  });
  await assert.rejects(client.advance(60), { code: "left" });
  assert.deepEqual(told, ["join"]);
  assert.equal(client.frame().state, client.state);
  await assert.rejects(connect(server.url, { predict: true, events: ["nope" as "end"] }), {
    code: "bad_message",
  });
});
