import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, type State, type TickboxError, World } from "tickbox-client";
import { scratchFolder, until, writeGame } from "../../../tools/clients/harness/tickbox.js";
import {
  eventsOf,
  joinRoom,
  LARGE_VARS,
  LOCKSTEP,
  proxyTo,
  RANGE,
  serve,
  YARD,
} from "./support.js";

function assertNear(actual: number | undefined, expected: number, tolerance: number): void {
  assert.ok(Math.abs((actual ?? NaN) - expected) <= tolerance, `${actual} is not ${expected}`);
}

test("two players step a room, and see the same world and events", async (t) => {
  const server = await serve(t, YARD, ...LOCKSTEP);
  const ann = await joinRoom(t, server, { name: "ann" });
  const bob = await joinRoom(t, server, { name: "bob" });
  const seen = [ann, bob].map(eventsOf);
  ann.input({ move: [1, 0] });
  bob.message("echo", { text: "hi" });
  const [annSees, bobSees] = await Promise.all([ann.advance(60), bob.advance(60)]);

  assert.equal(annSees.tick, 60);
  assert.deepEqual(annSees, bobSees);
  assertNear(ann.entity?.position[0], 6, 0.001);
  assert.deepEqual(seen[0], seen[1]);
  assert.deepEqual(
    seen[0]?.filter(({ type }) => type === "custom"),
    [{ type: "custom", tick: 1, name: "echo", data: { text: "hi" } }],
  );
});

test("a large var is kept until it changes", async (t) => {
  const server = await serve(t, LARGE_VARS, ...LOCKSTEP);
  for (const snapshots of ["full", "delta", "motion"] as const) {
    const client = await joinRoom(t, server, { room: snapshots, snapshots });
    for (const turn of [10, 15, 25]) {
      const { match, players, entities } = await client.advance(turn);
      const vars = { turn, board: String(Math.floor(turn / 20)).repeat(2000) };
      assert.deepEqual(match, { score: 0, vars });
      assert.deepEqual([players[0]?.vars, entities.get(1)?.vars], [vars, vars]);
    }
  }
});

test("every form of snapshot rebuilds what a keyframe of that tick says", async (t) => {
  const server = await serve(t, YARD, ...LOCKSTEP);
  const withoutMotion = ({ entities, ...rest }: State) => ({
    ...rest,
    entities: [...entities.values()].map((entity) => {
      return { ...entity, position: 0, angle: 0, velocity: 0, angular_velocity: 0 };
    }),
  });
  for (const snapshots of ["full", "delta", "motion"] as const) {
    const client = await joinRoom(t, server, { room: snapshots, snapshots });
    client.input({ move: [1, 1] });
    for (let tick = 13; tick < 200; tick += 13) {
      const state = await client.advance(tick);
      const witness = await joinRoom(t, server, { room: snapshots, spectate: true });
      assert.deepEqual(withoutMotion(state), withoutMotion(witness.state));
      for (const [id, { position, angle }] of witness.state.entities) {
        const rebuilt = state.entities.get(id);
        const [meters, radians] = snapshots === "motion" ? [0.011, 0.021] : [0, 0];
        assertNear(rebuilt?.position[0], position[0], meters);
        assertNear(rebuilt?.position[1], position[1], meters);
        assertNear(Math.sin((rebuilt?.angle ?? NaN) - angle), 0, radians);
      }
      witness.leave();
    }
  }
});

test("a dropped player resumes, with each press counted once and its keys still held", async (t) => {
  const server = await serve(t, YARD, ...LOCKSTEP);
  const proxy = await proxyTo(t, server);
  const client = await joinRoom(t, proxy, { snapshots: "delta" });
  const witness = await joinRoom(t, server, { spectate: true });
  const tap = () => [true, false].map((fire) => client.input({ fire }));
  client.input({ move: [1, 0] });
  await client.advance(30);

  proxy.discards.down = true;
  tap();
  const unheardOf = client.advance(60);
  await until(() => witness.state.tick === 60);
  proxy.discards.up = true;
  tap();
  const neverSent = client.advance(90);
  proxy.cut();

  await Promise.all([unheardOf, neverSent]);
  assert.equal(client.welcome.player, 1);
  assert.equal(client.state.players[0]?.score, 2);
  assertNear(client.entity?.position[0], 9, 0.001);
});

test("a player resumes in a server that crashed and was started again", async (t) => {
  const args = [YARD, ...LOCKSTEP, "--record", scratchFolder()];
  const crashed = await serve(t, ...args);
  const client = await joinRoom(t, crashed);
  client.input({ move: [1, 0] });
  await client.advance(30);
  await crashed.stop("SIGKILL");
  await serve(t, ...args, "--port", String(crashed.port));
  await client.advance(60);
  assert.equal(client.state.players.length, 1);
  assertNear(client.entity?.position[0], 6, 0.001);
});

test("a player whose seat is gone joins as a new one", async (t) => {
  const first = await serve(t, YARD);
  const client = await joinRoom(t, first, { room: "den" });
  const welcomed = new Promise((resolve) => client.on("welcome", (_, resumed) => resolve(resumed)));
  await first.stop("SIGKILL");
  await serve(t, YARD, "--port", String(first.port));
  assert.equal(await welcomed, false);
  assert.equal(client.welcome.room, "den");
});

test("a refusal, a kick and the match's end each close the client, and say why", async (t) => {
  const server = await serve(t, YARD, ...LOCKSTEP);
  await assert.rejects(connect(server.url, { game: "chess" }), { code: "unknown_game" });
  for (const [name, code] of Object.entries({ kick: "kicked", finish: "finished" })) {
    const client = await joinRoom(t, server, { room: name });
    client.message(name);
    await assert.rejects(client.advance(60), { code });
    assert.equal(client.status, "closed");
    assert.throws(() => client.input({ fire: true }), { code });
  }
  await server.stop();
  await assert.rejects(connect(server.url), { code: "unreachable" });
  await assert.rejects(connect("ftp://127.0.0.1"), { code: "bad_address" });
});

test("a player changes the events that it gets, and keeps its seat", async (t) => {
  const client = await joinRoom(t, await serve(t, YARD, ...LOCKSTEP));
  await client.advance(5);
  const events = eventsOf(client);
  client.subscribe(["state"]);
  await client.advance(60);
  assert.deepEqual(events, [{ type: "state", tick: 42, from: "day", to: "night" }]);
  assert.equal(client.welcome.player, 1);
});

test("a wrong input is reported, and the next one works", async (t) => {
  const client = await joinRoom(t, await serve(t, YARD, ...LOCKSTEP));
  const errors: TickboxError[] = [];
  client.on("error", (error) => errors.push(error));
  client.input({ mvoe: [1, 0] });
  client.input({ fire: true });
  assert.equal((await client.advance(5)).players[0]?.score, 1);
  assert.match(errors[0]?.message ?? "", /mvoe/);
});

test("frames move evenly between the snapshots of a real clock", async (t) => {
  const drifter = { body: "kinematic", velocity: [3, 0], colliders: [{ circle: 1 }] };
  const server = await serve(t, writeGame({ snapshot_rate: 5, entities: [drifter] }));
  const client = await joinRoom(t, server, { snapshots: "motion" });
  await assert.rejects(client.advance(1), { code: "not_lockstep" });
  const frame = await until(() => [client.frame()].find(({ tick }) => tick % 1 > 0));
  assertNear(frame.bodies[0]?.x, frame.tick / 20, 0.011);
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
