import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, World } from "tickbox-client";
import { testClient } from "./client-suite.js";
import { eventsOf, joinRoom, LOCKSTEP, RANGE, serve, YARD, atLevel } from "./support.js";

testClient();

test("without prediction each event is a cue, and each body's key is its id", async (t) => {
  const client = await joinRoom(t, await serve(t, YARD, ...LOCKSTEP));
  const [events, cues] = [eventsOf(client), eventsOf(client, "cue")];
  await client.advance(60);
  assert.ok(events.length > 5);
  assert.deepEqual(cues, events);
  assert.equal(client.prediction, null);
  assert.deepEqual(
    client.frame().bodies.map(({ key, predicted }) => [key, predicted]),
    [...client.state.entities.keys()].map((id) => [id, false]),
  );
});

test("with no module, or one that has no client, it says so and asks for snapshots", async (t) => {
  const server = await serve(t, atLevel(YARD, "world"), ...LOCKSTEP);
  const emptyModule = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  for (const predictor of [Uint8Array.of(1, 2, 3), emptyModule]) {
    const client = new Client({ predict: true, predictor, room: `of${predictor.length}` });
    const errors: string[] = [];
    client.on("error", ({ code }) => errors.push(code));
    t.after(() => client.leave());
    await client.connect(server.url);
    assert.equal((await client.advance(5)).players.length, 1);
    assert.deepEqual(errors, ["no_predictor"]);
    assert.deepEqual([client.welcome.prediction, client.prediction], [undefined, null]);
  }
});

test("an input that is scripted for a lockstep tick is not rewound", async (t) => {
  const ann = await joinRoom(t, await serve(t, RANGE, ...LOCKSTEP));
  const events = eventsOf(ann);
  ann.input({ fire: true }, { tick: 60 });
  await ann.advance(70);
  const seen = events.flatMap((event) => (event.type === "custom" ? [event.data] : []));
  assert.deepEqual(seen, [60]);
});

test("an input says which tick the player was looking at", async (t) => {
  const server = await serve(t, RANGE, ...LOCKSTEP);
  const ann = await joinRoom(t, server);
  const events = eventsOf(ann);
  const fire = async (to: number, seen?: number) => {
    ann.input({ fire: true }, { seen });
    ann.input({ fire: false }, { seen });
    await ann.advance(to);
  };
  await ann.advance(10);
  await fire(20); // It draws nothing, so it sees the state.
  ann.frame(Infinity); // This frame never grows old.
  await ann.advance(30);
  await fire(40);
  await fire(50, 33);
  ann.frame(performance.now() - 1000);
  await ann.advance(60);
  await fire(70);
  const seen = events.flatMap((event) => (event.type === "custom" ? [event.data] : []));
  assert.deepEqual(seen, [10, 20, 33, 60]);
  assert.deepEqual(
    ann.state.players.map(({ team, bot }) => [team, bot]),
    [
      ["flesh", undefined],
      ["tin", true],
    ],
  );
});

test("a state keeps the tiles that rules have changed, until they are reset", () => {
  const world = new World("delta", 60);
  const apply = (cells: [number, number, number, number][], more = {}) => {
    const tiles = [{ map: "a.tmx", layer: "Rock", cells }];
    return world.apply({ type: "snapshot", tick: 1, hash: "", entities: [], tiles, ...more });
  };
  const states = [
    apply([[3, 7, 2, 0]], { keyframe: true }),
    apply([[4, 7, 1, 9]]),
    apply([[5, 7, 1, 2]], { tiles_reset: true }),
  ];
  assert.deepEqual(
    states.map(({ tiles }) => tiles.map(({ rows }) => Object.fromEntries(rows.get(7) ?? []))),
    [[{ 3: 0, 4: 0 }], [{ 3: 0, 4: 9 }], [{ 5: 2 }]],
  );
});
